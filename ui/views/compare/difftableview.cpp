#include "core/analysis/compare/difftable.h"
#include "core/present/comparisontext.h"
#include "core/present/multitext.h"
#include "core/present/showntables.h"
#include "core/support/containers.h"
#include "core/support/text.h"
#include "core/table/query.h"
#include "ui/style/text.h"
#include "ui/views/compare/pairingdialog.h"
#include "ui/views/panelview.h"
#include "ui/views/viewkind.h"

#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QToolBar>
#include <set>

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

/// Those that hold a set that passes, in any run against the base.
Rows rowsThatPass(const MultiComparison &comparison, const Table &table, Only only)
{
    if (only == Only::All)
        return table.allRows();
    std::set<Ref> passed;
    for (const ComparisonPtr &pair : comparison.pairs) {
        for (size_t set = 0; set < pair->sets.size(); ++set) {
            if (passes(*pair, set, only))
                passed.insert(pair->table.subjectsOf(set).front());
        }
    }
    return filterRows(table, [&](size_t row) {
        return std::ranges::any_of(table.subjectsOf(row), [&](Ref subject) { return passed.contains(subject); });
    });
}

constexpr std::array<std::optional<TableId>, 5> matchedTables = {std::nullopt, tables::blocks, tables::layers,
                                                                 tables::operators, tables::deviceItems};

class DiffTableView : public PanelView
{
public:
    explicit DiffTableView(Session &session) : PanelView(session)
    {
        QToolBar *bar = addToolBar();
        m_kind = addChooser(bar, u"What is matched"_s,
                            {u"Automatic"_s, u"Blocks"_s, u"Layers"_s, u"Operators"_s, u"Device items"_s},
                            [this] { this->session().comparer.setTable(matchedTables[m_kind->currentIndex()]); });
        m_only = addChooser(
            bar, u"Which rows"_s,
            {u"All rows"_s, u"Precision changed"_s, u"Tactic changed"_s, u"Fusion changed"_s, u"Only in one run"_s},
            [this] { showRun(false); });
        m_correct = bar->addAction(u"Pair…"_s, this, [this] { showPairingDialog(this->session(), this); });
        m_correct->setToolTip(u"Correct a pairing: say which rows of two runs do the same work"_s);
        panel().filterBox()->setPlaceholderText(u"Filter"_s);
        addPanel(bar);
        followComparison();
    }

private:
    QString csvName() const override { return u"diff"_s; }

    void addOwnActions(QMenu &menu) override
    {
        menu.addAction(u"Correct the Pairing…"_s, m_correct, &QAction::trigger)->setEnabled(m_correct->isEnabled());
        menu.addAction(u"Forget My Pairings"_s, &session().runs, &RunList::clearCorrections)
            ->setEnabled(!session().runs.project().corrections.empty());
        PanelView::addOwnActions(menu);
    }

    Fields controls() const override
    {
        const std::optional<TableId> table = session().comparer.table();
        return {{.name = "rows", .value = std::to_string(m_only->currentIndex())},
                {.name = "filter", .value = panel().filterBox()->text().toStdString()},
                {.name = "table", .value = std::string(table.value_or(TableId()).key())}};
    }

    void setControl(const Field &control) override
    {
        const auto isNamed = [&](const std::optional<TableId> &table) {
            return table && table->key() == control.value;
        };
        if (control.name == "filter") {
            panel().filterBox()->setText(QString::fromStdString(control.value));
        } else if (control.name == "rows") {
            m_only->setCurrentIndex(
                static_cast<int>(std::clamp<int64_t>(parseInteger(control.value).value_or(0), 0, m_only->count() - 1)));
            showRun(false);
        } else if (const auto *table = std::ranges::find_if(matchedTables, isNamed); table != matchedTables.end()) {
            // Later, because the other views are being told of the comparison that this replaces.
            QMetaObject::invokeMethod(
                this, [this, table] { session().comparer.setTable(*table); }, Qt::QueuedConnection);
        }
    }

    void showRun(bool) override
    {
        const Comparer &comparer = session().comparer;
        const MultiComparisonPtr &comparison = comparer.all();
        m_kind->setCurrentIndex(
            static_cast<int>(std::ranges::find(matchedTables, comparer.table()) - matchedTables.begin()));
        m_correct->setEnabled(comparison && !comparison->lender);
        if (!comparison)
            return panel().setContent({.whyEmpty = comparer.status()});
        // What was chosen for other runs could hide all the rows of these.
        if (!std::ranges::is_permutation(std::exchange(m_runs, comparer.entries()), comparer.entries())) {
            panel().filterBox()->clear();
            m_only->setCurrentIndex(0);
        }
        // A pair has room for more: the difference, the speed-up, and what changed.
        const Comparison &pair = *comparison->pairs.front();
        const bool isPair = comparison->runCount() == 2 && !comparison->lender;
        const Table all = isPair ? withShortNames(pair) : shownCostsTable(*comparison, Room::Narrow);
        Table table = all.select(rowsThatPass(*comparison, all, static_cast<Only>(m_only->currentIndex())));
        table.dropEmptyColumns();
        panel().setContent(
            {.source = {.owner = comparison, .colours = comparer.colours(), .table = std::move(table)},
             .key = isPair ? u"diff"_s : u"compare"_s,
             .totalOf = comparison->rowsOf() == tables::blocks ? ColumnId() : col::delta.id,
             .caption = plain(isPair ? withCaveat(pair, join(headlinesOf(pair), ". ")) : captionOfCosts(*comparison)),
             .whyEmpty = u"No row has such a change."_s});
    }

    QComboBox *m_kind;
    QComboBox *m_only;
    QAction *m_correct;
    std::vector<EntryId> m_runs;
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
