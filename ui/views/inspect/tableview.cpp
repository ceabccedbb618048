#include "core/analysis/ranking.h"
#include "core/present/showntables.h"
#include "core/present/whytext.h"
#include "ui/session/settings.h"
#include "ui/style/text.h"
#include "ui/views/panelview.h"
#include "ui/views/viewkind.h"

#include <QComboBox>
#include <QLineEdit>
#include <QToolBar>

namespace layerscope {
namespace {

/// Under which its columns and its sort are remembered.
QString keyOf(const Analysis &analysis, const TableKind &kind)
{
    return plain(analysis.profile().info.format) + u'/' + plain(kind.key());
}

/// Layers have a column for their order, so they too can start with the costliest.
Settings::Sort usualSortOf(const TableKind &kind)
{
    return {.column = kind.isOrdered && kind.id != tables::layers ? QString() : plain(col::share.id.key())};
}

TablePanel::Content contentOf(const AnalysisPtr &analysis, std::shared_ptr<const Colours> colours, TableId id)
{
    const Ranking ranking = rankingOf(*analysis, id);
    Table table = withShares(*analysis, id);

    // The first cell of some columns takes a pass over the run, which must not fall to the GUI thread.
    if (id == tables::events && table.rowCount > 0) {
        for (const Column &column : table.columns)
            column.value(0);
    }

    double fullBar = 1e-9;
    for (const double share : table.numbers(col::share))
        fullBar = std::max(fullBar, share);
    const TableKind &kind = analysis->kindOf(id);
    return {
        .source =
            TableSource{
                .owner = analysis, .colours = std::move(colours), .table = std::move(table), .fullBar = fullBar},
        .key = keyOf(*analysis, kind),
        .noun = std::string(kind.noun),
        .totalOf = ranking.column ? ranking.column->spec.id : ColumnId(),
        .caption = plain(joinNonEmpty(
            {shareCaption(*analysis, id), analysis->depth() == Depth::Full ? noteOnMethod(*analysis, id) : ""}, ". ")),
        .whyEmpty = plain(whyEmpty(*analysis, kind))};
}

class TableView : public PanelView
{
public:
    explicit TableView(Session &session) : PanelView(session)
    {
        QToolBar *bar = addToolBar();
        m_kind = addChooser(bar, u"What the rows are"_s, {}, [this] { showTable(true); });
        addPanel(bar);
        connect(&panel().columns(), &ColumnControl::sortChanged, this, [this] {
            const ColumnControl &columns = panel().columns();
            if (document().isOpen())
                Settings().setSort(keyOf(*analysis(), chosenKind()),
                                   {.column = columns.sortColumn(), .descending = columns.descending()});
        });
    }

private:
    QString csvName() const override { return plain(chosenKind().key()); }
    const TableKind &chosenKind() const { return analysis()->run()->tables[m_kind->currentData().toInt()]; }

    Fields controls() const override
    {
        if (!document().isOpen() || m_kind->currentIndex() < 0)
            return {};
        return {{.name = "table", .value = std::string(chosenKind().id.key())},
                {.name = "filter", .value = panel().filterBox()->text().toStdString()}};
    }

    void setControl(const Field &control) override
    {
        if (control.name == "filter")
            return panel().filterBox()->setText(QString::fromStdString(control.value));
        for (int i = 0; i < m_kind->count(); ++i) {
            if (analysis()->run()->tables[m_kind->itemData(i).toInt()].id.key() == control.value) {
                m_kind->setCurrentIndex(i);
                showTable(true);
            }
        }
    }

    void forgetRun() override
    {
        m_job.cancel();
        PanelView::forgetRun();
    }

    void showRun(bool isNewRun) override
    {
        if (isNewRun) {
            offerTables();
            panel().filterBox()->clear();
        }
        // Whoever ranks by something else wants to see the rows by that.
        const bool hasOtherMetric = std::exchange(m_metric, analysis()->scope().metric) != analysis()->scope().metric;
        if (hasOtherMetric && !isNewRun)
            Settings().setSort(keyOf(*analysis(), chosenKind()), usualSortOf(chosenKind()));
        showTable(isNewRun || hasOtherMetric);
    }

    void offerTables()
    {
        const std::vector<TableKind> &kinds = analysis()->run()->tables;
        const TableId main = analysis()->mainTable();
        int mainEntry = 0;
        m_kind->clear();
        for (int i = 0; i < std::ssize(kinds); ++i) {
            if (kinds[i].id == main)
                mainEntry = m_kind->count();
            if (kinds[i].id == main || (!kinds[i].hasOwnDock && analysis()->offers(kinds[i].id)))
                m_kind->addItem(plain(kinds[i].title), i);
        }
        // An empty main table stays in the list, to say what would fill it, but the next one is shown.
        const bool showsNext = !analysis()->offers(main) && mainEntry + 1 < m_kind->count();
        m_kind->setCurrentIndex(showsNext ? mainEntry + 1 : mainEntry);
    }

    void showTable(bool restoresSort)
    {
        const TableKind &kind = chosenKind();
        setWindowTitle(plain(kind.title));
        if (restoresSort) {
            const Settings::Sort sort = Settings().sortOf(keyOf(*analysis(), kind)).value_or(usualSortOf(kind));
            panel().columns().setSort(sort.column, sort.descending);
        }
        const size_t size =
            kind.isLarge() ? document().profile().timeline.events.size() : analysis()->table(kind.id).rowCount;
        m_job.start([analysis = analysis(), colours = document().state().colours,
                     id = kind.id](const Task &) { return contentOf(analysis, colours, id); },
                    [this](TablePanel::Content content) { panel().setContent(std::move(content)); },
                    Job::forRows(size));
    }

    QComboBox *m_kind;
    size_t m_metric = 0;
    Job m_job;
};

} // namespace

ViewKind tableView()
{
    return {.id = u"table"_s,
            .title = u"Table"_s,
            .workspace = Workspace::Inspect,
            .place = DockPlace::Centre,
            .create = createView<TableView>};
}

} // namespace layerscope
