#include "core/analysis/compare/difftable.h"
#include "core/present/comparisontext.h"
#include "core/present/showntables.h"
#include "core/support/containers.h"
#include "core/support/text.h"
#include "core/table/query.h"
#include "ui/style/text.h"
#include "ui/views/panelview.h"
#include "ui/views/viewkind.h"

#include <QComboBox>
#include <QLineEdit>
#include <QToolBar>

namespace layerscope {

namespace {

/// The choices of "Which rows", in their order.
enum class Only : uint8_t { All, PrecisionChanged, TacticChanged, FusionChanged, OneSide };

bool hasChange(const Comparison &comparison, size_t row, Change change)
{
    const Value changes = comparison.table.value(col::changes, row);
    return changes.names() && hasElement(*changes.names(), nameOf(change));
}

bool passes(const Comparison &comparison, size_t row, Only only)
{
    switch (only) {
    case Only::PrecisionChanged:
        return hasChange(comparison, row, Change::Precision);
    case Only::TacticChanged:
        return hasChange(comparison, row, Change::Tactic);
    case Only::FusionChanged:
        return hasChange(comparison, row, Change::Fusion);
    case Only::OneSide:
        return comparison.sets[row].match == Match::BaseOnly || comparison.sets[row].match == Match::NewOnly;
    case Only::All:
        break;
    }
    return true;
}

class DiffTableView : public PanelView
{
public:
    explicit DiffTableView(Session &session) : PanelView(session)
    {
        QToolBar *bar = addToolBar();
        m_kind =
            addChooser(bar, u"What is matched"_s,
                       {u"Automatic"_s, u"Blocks"_s, u"Layers"_s, u"Operators"_s, u"Device items"_s}, [this] {
                           constexpr std::array<std::optional<TableId>, 5> choices = {
                               std::nullopt, tables::blocks, tables::layers, tables::operators, tables::deviceItems};
                           this->session().comparer.setTable(choices[m_kind->currentIndex()]);
                       });
        m_only = addChooser(
            bar, u"Which rows"_s,
            {u"All rows"_s, u"Precision changed"_s, u"Tactic changed"_s, u"Fusion changed"_s, u"Only in one run"_s},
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
            return panel().setContent({.whyEmpty = session().comparer.status()});
        // What was chosen for other runs could hide all the rows of these.
        const Sides<RunId> runs = {comparison->runs[baseSide]->profile().id, comparison->runs[newSide]->profile().id};
        if (!std::ranges::is_permutation(std::exchange(m_runs, runs), runs)) {
            panel().filterBox()->clear();
            m_only->setCurrentIndex(0);
        }
        const auto only = static_cast<Only>(m_only->currentIndex());
        Table table = withShortNames(*comparison).select(filterRows(comparison->table, [&](size_t row) {
            return passes(*comparison, row, only);
        }));
        table.dropEmptyColumns();
        panel().setContent(
            {.source = {.owner = comparison, .colours = document().state().colours, .table = std::move(table)},
             .key = u"diff"_s,
             .totalOf = comparison->rowsOf == tables::blocks ? ColumnId() : col::delta.id,
             .caption = plain(withCaveat(*comparison, join(headlinesOf(*comparison), ". "))),
             .whyEmpty = u"No row has such a change."_s});
    }

    QComboBox *m_kind;
    QComboBox *m_only;
    Sides<RunId> m_runs = {};
};

} // namespace

ViewKind diffTableView()
{
    return {.id = u"diff-table"_s,
            .title = u"Matches"_s,
            .workspace = Workspace::Compare,
            .place = DockPlace::Centre,
            .create = createView<DiffTableView>,
            .applies = isComparing};
}

} // namespace layerscope
