#include "core/analysis/ranking.h"
#include "core/support/containers.h"
#include "ui/views/panelview.h"

#include <QComboBox>
#include <QLineEdit>
#include <QToolBar>

namespace layerscope {
namespace {

TablePanel::Content contentOf(const AnalysisPtr &analysis, std::shared_ptr<const Colours> colours, TableId id)
{
    const Ranking ranking = rankingOf(*analysis, id);
    Table table = withShares(*analysis, id);
    if (id == TableId::Layers || id == TableId::DeviceItems)
        table = unmeasuredFirst(*analysis, table, ranking);
    double fullBar = 1e-9;
    for (size_t row = 0; ranking.column && row < table.rowCount; ++row)
        fullBar = std::max(fullBar, table.number(col::share, row).value_or(0));
    return {{analysis, std::move(colours), std::move(table), fullBar},
            plain(analysis->profile().format) + u'/' + plain(nameOf(id).key),
            std::string(nameOf(id).noun),
            std::string(ranking.column ? ranking.column->spec.id : ""),
            plain(ranking.caption),
            plain(analysis->whyEmpty(id))};
}

class TableView : public PanelView
{
public:
    explicit TableView(Session &session) : PanelView(session)
    {
        QToolBar *bar = addToolBar();
        m_kind = addChooser(bar, u"What the rows are"_s, {}, [this] { showTable(true); });
        addPanel(bar);
    }

private:
    QString csvName() const override { return plain(nameOf(tableId()).key); }
    TableId tableId() const { return static_cast<TableId>(m_kind->currentData().toInt()); }

    void forgetRun() override
    {
        m_job.cancel();
        panel().setContent({});
    }

    void showRun(bool isNewRun) override
    {
        if (isNewRun) {
            const TableId first = document().profile().defaultTable();
            m_kind->clear();
            for (const TableName &name : tableNames()) {
                const bool hasOwnView =
                    name.id == TableId::Summary || name.id == TableId::Findings || name.id == TableId::Tree;
                if (name.id == first || (!hasOwnView && analysis()->offers(name.id)))
                    m_kind->addItem(plain(name.title), static_cast<int>(name.id));
            }
            m_kind->setCurrentIndex(m_kind->findData(static_cast<int>(first)));
            if (!analysis()->offers(first) && m_kind->count() > 1)
                m_kind->setCurrentIndex(m_kind->currentIndex() + 1);
            panel().filterBox()->clear();
        }
        showTable(isNewRun);
    }

    void showTable(bool isOtherKind)
    {
        const TableId id = tableId();
        setWindowTitle(plain(nameOf(id).title));
        if (isOtherKind) {
            // Layers, steps and events have an order of their own; names have none worth keeping.
            const bool ordered = holds(std::array{TableId::Layers, TableId::Origins, TableId::Steps, TableId::Stages,
                                                  TableId::Events, TableId::Modules},
                                       id);
            panel().columns().setSort(ordered ? QString() : plain(col::share.id), true);
        }
        const Profile &profile = document().profile();
        const bool isLazy = id == TableId::Events || id == TableId::OperatorsByShape;
        m_job.start([analysis = analysis(), colours = document().state().colours,
                     id](const Task &) { return contentOf(analysis, colours, id); },
                    [this](TablePanel::Content content) { panel().setContent(std::move(content)); },
                    Job::forRows(isLazy ? profile.events.size() : analysis()->table(id).rowCount));
    }

    QComboBox *m_kind;

    Job m_job;
};

} // namespace

ViewKind tableView()
{
    return {u"table"_s, u"Table"_s, Workspace::Inspect, ViewKind::Place::Centre,
            [](Session &session) { return new TableView(session); }};
}

} // namespace layerscope
