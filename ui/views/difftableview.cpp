#include "core/report/query.h"
#include "core/support/containers.h"
#include "core/support/text.h"
#include "ui/text.h"
#include "ui/views/panelview.h"

#include <QComboBox>
#include <QLineEdit>
#include <QToolBar>

namespace layerscope {

namespace {

class DiffTableView : public PanelView
{
public:
    explicit DiffTableView(Session &session) : PanelView(session)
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
        panel().filterBox()->setPlaceholderText(u"Filter: words, or speedup<1"_s);
        addPanel(bar);
        followComparison();
    }

private:
    QString csvName() const override { return u"diff"_s; }

    void showRun(bool) override
    {
        const ComparisonPtr &comparison = session().comparer.comparison();
        if (!comparison)
            return panel().setContent({.source = {}, .key = {}, .whyEmpty = session().comparer.status()});
        constexpr std::array tests = {"match~.", "changes~precision", "changes~tactic", "changes~fusion", "match~only"};
        Table table = comparison->table.select(
            filterRows(comparison->table, parseTest(comparison->table, tests[m_only->currentIndex()])));
        table.dropEmptyColumns();
        panel().setContent({{comparison, document().state().colours, std::move(table)},
                            u"diff"_s,
                            "row",
                            std::string(col::delta.id),
                            plain(join(comparison->headlines(), ". ")),
                            u"No row has such a change."_s});
    }

    QComboBox *m_kind;
    QComboBox *m_only;
};

} // namespace

ViewKind diffTableView()
{
    return {u"diff-table"_s,
            u"Matches"_s,
            Workspace::Compare,
            ViewKind::Place::Centre,
            [](Session &session) { return new DiffTableView(session); },
            isComparing};
}

} // namespace layerscope
