#include "core/report/query.h"
#include "core/support/containers.h"
#include "core/support/text.h"
#include "ui/text.h"
#include "ui/views/view.h"
#include "ui/widgets/tablepanel.h"

#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QToolBar>

namespace layerscope {

namespace {

class DiffTableView : public View
{
public:
    explicit DiffTableView(Session &session) : View(session), m_panel(new TablePanel)
    {
        QToolBar *bar = addToolBar();
        m_kind = addChooser(bar, u"What is matched"_s, {u"Automatic"_s, u"Layers"_s, u"Operators"_s, u"Device items"_s},
                            [this] {
                                constexpr std::array<std::optional<TableId>, 4> tables = {
                                    std::nullopt, TableId::Layers, TableId::Operators, TableId::DeviceItems};
                                this->session().comparer.setTable(tables[m_kind->currentIndex()]);
                            });
        m_only = addChooser(
            bar, u"Which rows"_s,
            {u"All rows"_s, u"Precision changed"_s, u"Tactic changed"_s, u"Fusion changed"_s, u"On one side only"_s},
            [this] { showRun(false); });
        m_panel->filterBox()->setPlaceholderText(u"Filter: words, or speedup<1"_s);
        bar->addWidget(m_panel->filterBox());
        m_save = bar->addAction(u"Save as CSV…"_s, this, [this] {
            this->session().saveAs(this, u"diff.csv"_s, u"CSV (*.csv)"_s,
                                   [this](const QString &) { return m_panel->csv(); });
        });
        m_save->setIconText(u"CSV"_s);
        addRow(m_panel, 1);
        connect(m_panel, &TablePanel::arranged, this, [this] { showSelection(true); });
        connect(m_panel, &TablePanel::rowsChosen, this, [this](const Rows &rows) {
            Refs refs;
            for (const uint32_t row : rows)
                appendAll(refs, m_panel->table().subjectsOf(row));
            select(refs);
        });
        followComparison();
    }

private:
    void showRun(bool) override
    {
        const ComparisonPtr &comparison = session().comparer.comparison();
        if (!comparison)
            return m_panel->setContent({.source = {}, .key = {}, .whyEmpty = session().comparer.status()});
        constexpr std::array tests = {"match~.", "changes~precision", "changes~tactic", "changes~fusion", "match~only"};
        Table table = comparison->table.select(
            filterRows(comparison->table, parseTest(comparison->table, tests[m_only->currentIndex()])));
        table.dropEmptyColumns();
        m_panel->setContent({{comparison, document().state().colours, std::move(table)},
                             u"diff"_s,
                             "row",
                             std::string(col::delta.id),
                             plain(join(comparison->headlines(), ". ")),
                             u"No row has such a change."_s});
    }

    void showSelection(bool reveal) override
    {
        if (reveal)
            m_panel->markRows([isSelected = selectionTest()](const Table &table,
                                                             size_t row) { return isSelected(table.subjectsOf(row)); },
                              true);
    }

    void addOwnActions(QMenu &menu) override
    {
        menu.addAction(u"Copy Rows"_s, m_panel, &TablePanel::copy);
        menu.addAction(m_save);
    }

    TablePanel *m_panel;
    QComboBox *m_kind;
    QComboBox *m_only;
    QAction *m_save;
};

} // namespace

ViewKind diffTableView()
{
    return {u"diff-table"_s,
            u"Matched layers"_s,
            Workspace::Compare,
            ViewKind::Place::Centre,
            [](Session &session) { return new DiffTableView(session); },
            isComparing};
}

} // namespace layerscope
