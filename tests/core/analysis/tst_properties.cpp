// What must hold for every run, in every scope and by every measure. LAYERSCOPE_SEED chooses other scopes, and
// LAYERSCOPE_CASES names a folder whose subfolders are checked in place of the fixtures.

#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/compare/difftable.h"
#include "core/analysis/ranking.h"
#include "core/model/calltimes.h"
#include "core/present/captions.h"
#include "core/present/charts/rollup.h"
#include "core/present/showntables.h"
#include "core/readers/discovery.h"
#include "core/readers/openedrun.h"
#include "core/support/errors.h"
#include "tests/support/support.h"

#include <QRandomGenerator>
#include <fmt/format.h>

#include <filesystem>
#include <set>

namespace layerscope::test {
namespace {

constexpr int scopesOfEachKind = 4;

void addRunRows()
{
    const std::string folder = qgetenv("LAYERSCOPE_CASES").toStdString();
    if (folder.empty()) {
        addCaseRows();
        return;
    }
    QTest::addColumn<std::string>("path");
    for (const auto &entry : std::filesystem::directory_iterator(folder)) {
        if (entry.is_directory())
            addRow(entry.path().filename().c_str(), entry.path().string());
    }
}

RunPtr runOfRow()
{
    QFETCH(std::string, path);
    return openRun(discoverRuns(Names{path})).run;
}

/// Draws the scopes that a run allows.
class ScopeDice
{
public:
    explicit ScopeDice(const Profile &profile)
        : m_profile(profile), m_random(static_cast<quint32>(qEnvironmentVariableIntValue("LAYERSCOPE_SEED")))
    {}

    bool allowsRanges() const
    {
        return !m_profile.costModel.lacksCalls() && std::ranges::any_of(m_profile.timeline.axes, &Axis::recorded);
    }
    bool allowsSteps() const { return !m_profile.costModel.lacksCalls() && !m_profile.timeline.steps.empty(); }

    size_t below(size_t count) { return m_random.generate64() % count; }

    /// Within some event, since most of a recording may be empty.
    Nanos time()
    {
        const Events &events = m_profile.timeline.events;
        const EventId event(below(events.size()));
        return events.start[event] + static_cast<Nanos>(below(static_cast<size_t>(events.duration[event]) + 1));
    }

    Span range()
    {
        const Nanos a = time();
        const Nanos b = time();
        return {.start = std::min(a, b), .end = std::max(a, b) + 2};
    }

    StepRange steps()
    {
        const size_t count = m_profile.timeline.steps.size();
        const size_t first = below(count);
        return {.first = first, .last = first + below(count - first)};
    }

    std::vector<Scope> scopes()
    {
        std::vector<Scope> all = {Scope()};
        for (int i = 0; i < scopesOfEachKind; ++i) {
            if (allowsRanges())
                all.push_back({.range = range()});
            if (allowsSteps())
                all.push_back({.steps = steps()});
            if (allowsRanges() && allowsSteps())
                all.push_back({.steps = steps(), .range = range()});
        }
        return all;
    }

private:
    const Profile &m_profile;
    QRandomGenerator m_random;
};

/// Gathers what does not hold, each with the options that show it in `layerscope report`.
class Faults
{
public:
    void enter(const Analysis &analysis)
    {
        const Scope &scope = analysis.scope();
        m_options = fmt::format("--by {}", analysis.metric().key);
        if (scope.steps)
            m_options += fmt::format(" --steps {}-{}", scope.steps->first, scope.steps->last);
        if (scope.range)
            m_options += fmt::format(" --range {}-{}", toMicros(scope.range->start), toMicros(scope.range->end));
    }

    void equal(Number a, Number b, const std::string &what)
    {
        atMost(a, b, what);
        atMost(b, a, what);
    }

    void atMost(Number a, Number b, const std::string &what)
    {
        const double slack = 1e-6 + 1e-9 * std::abs(b.value_or(0));
        require(a.value_or(0) <= b.value_or(0) + slack,
                fmt::format("{}: {} against {}", what, a.value_or(0), b.value_or(0)));
    }

    void require(bool holds, const std::string &what)
    {
        ++m_checks;
        if (!holds && m_found.size() < 5)
            m_found.push_back(fmt::format("{} ({})", what, m_options));
    }

    QString text() const { return QString::fromStdString(m_checks > 0 ? join(m_found, "\n") : "nothing was checked"); }

private:
    std::string m_options;
    Names m_found;
    size_t m_checks = 0;
};

#define CHECK_NO_FAULTS(faults) QVERIFY2((faults).text().isEmpty(), qPrintable((faults).text()))

void checkEveryAnalysis(void (*check)(const Analysis &, Faults &))
{
    const RunPtr run = runOfRow();
    Faults faults;
    for (Scope scope : ScopeDice(run->profile).scopes()) {
        for (scope.metric = 0; scope.metric < run->metrics.size(); ++scope.metric) {
            const AnalysisPtr analysis = analyse(run, scope);
            faults.enter(*analysis);
            check(*analysis, faults);
        }
    }
    CHECK_NO_FAULTS(faults);
}

Number costOf(const Tree &tree, const Rows &entries, std::optional<NodeKind> onlyOfKind = {})
{
    Number sum;
    for (const uint32_t entry : entries) {
        if (!onlyOfKind || tree[entry].kind == onlyOfKind)
            accumulate(sum, tree[entry].cost);
    }
    return sum;
}

void checkParents(const Analysis &analysis, Faults &faults)
{
    const Metric &metric = analysis.metric();
    for (const Grouping grouping : {Grouping::None, Grouping::Scope, Grouping::Type}) {
        const Tree tree = buildTree(analysis, {.grouping = grouping});
        faults.atMost(tree.percentInLayers, 100, "the outermost layers");
        for (uint32_t row = 0; row < tree.entries->size(); ++row) {
            const Tree::Entry &entry = tree[row];
            const Number inChildren = costOf(tree, entry.children);
            if (entry.kind == NodeKind::Group)
                faults.equal(entry.cost, inChildren, "the group " + entry.name);
            else if (entry.cost)
                faults.atMost(inChildren, entry.cost, "the children of " + entry.name);
            // A layer's own cost is all that is not in its inner layers.
            if (entry.kind == NodeKind::Layer) {
                Number whole = tree.table.number(metric.own.front(), row);
                accumulate(whole, costOf(tree, entry.children, NodeKind::Layer));
                faults.equal(entry.cost, whole, "the layer " + entry.name);
            }
        }
    }
}

Number totalOf(const BarData &bars)
{
    Number sum;
    for (const BarData::Series &series : bars.series) {
        for (const Number value : series.values)
            accumulate(sum, value);
    }
    return sum;
}

/// Most formats give an item a place in the tree only if they know who launched it.
double microsOutsideTree(const Analysis &analysis)
{
    Nanos outside = 0;
    for (const ItemCall &item : analysis.profile().calls.items) {
        if (!analysis.profile().timeline.events.node[item.event])
            outside += analysis.filter().partOf(item).length();
    }
    return toMicros(outside);
}

void checkViewsAgree(const Analysis &analysis, Faults &faults)
{
    const Number whole = analysis.runCost();
    const Ranking ranking = rankingOf(analysis, analysis.mainTable());
    const Tree topDown = buildTree(analysis, {});
    faults.equal(topDown.whole, whole, "the tree's whole");
    faults.equal(ranking.whole, whole, "the table's whole");
    if (whole <= 0.0)
        return;

    const std::string wholeText = formatQuantity(whole, analysis.metric().unit);
    for (const std::string &text : {join(headlineOf(analysis), ", "), shareCaption(analysis, topDown),
                                    shareCaption(analysis, analysis.mainTable())})
        faults.require(contains(text, wholeText), fmt::format("“{}” gives {}", text, wholeText));

    const Number bottomUp = [&] {
        const Tree tree = buildTree(analysis, {.layout = TreeLayout::BottomUp});
        return costOf(tree, tree.roots);
    }();
    faults.atMost(bottomUp, whole, "the bottom-up tree");
    faults.equal(bottomUp, costOf(topDown, topDown.roots), "both ways up");
    if (analysis.metric().key == Metric::deviceTime().key)
        faults.equal(bottomUp.value_or(0) + microsOutsideTree(analysis), whole, "the device items");

    const Table table = withShares(analysis, analysis.mainTable());
    const Number inRows = table.total(ranking.column->spec, Overlap::None);
    faults.equal(table.total(col::share), percentOf(inRows, whole), "the table's shares");
    if (!inRows)
        return;
    faults.equal(totalOf(layerBars(analysis, {.maxBars = SIZE_MAX})), inRows, "the chart of layers");
    if (hasCategory(analysis, col::type))
        faults.equal(totalOf(rollUp(analysis, col::type, {.maxBars = 3})), inRows, "the chart of types");
}

/// The outermost blocks, and the passes, each hold the whole cost; and a block holds what the tree shows inside it.
void checkBlocks(const Analysis &analysis, Faults &faults)
{
    const BlockCosts &costs = analysis.blockCosts();
    for (const Folding folding : {Folding::Folded, Folding::Unfolded}) {
        double inRoots = 0;
        for (const BlockId root : analysis.blockMap().blocks.roots(folding))
            inRoots += costs[root].total.value_or(0);
        faults.equal(inRoots, analysis.runCost().value_or(0), "the outermost blocks and the run");
    }
    if (analysis.offers(tables::passes)) {
        const Table &passes = analysis.table(tables::passes);
        faults.equal(passes.total(passes.rankedBy).value_or(0), analysis.runCost(), "the passes and the run");
    }
    const Tree tree = buildTree(analysis, {.layout = TreeLayout::Blocks, .forWindow = true});
    for (const Tree::Entry &entry : *tree.entries) {
        double inside = 0;
        for (const uint32_t child : entry.children)
            inside += tree[child].cost.value_or(0);
        if (entry.block)
            faults.atMost(inside, entry.cost.value_or(0), "what is in the block " + entry.name);
    }
}

void checkShares(const Analysis &analysis, Faults &faults)
{
    const auto checkTable = [&](const Table &table, std::string_view title) {
        for (const Column &column : table.columns) {
            if (column.spec.unit != Unit::Percent)
                continue;
            const std::string what = fmt::format("{} of {}", column.spec.id.key(), title);
            for (const double share : table.numbers(column.spec)) {
                faults.atMost(share, 100, what);
                faults.atMost(0, share, what);
            }
            faults.atMost(table.total(column.spec), 100, "all " + what);
        }
    };
    for (const TableKind &kind : analysis.run()->tables) {
        if (!kind.isLarge())
            checkTable(kind.hasOwnDock ? analysis.table(kind.id) : withShares(analysis, kind.id), kind.title);
    }
    for (const TreeLayout layout : {TreeLayout::TopDown, TreeLayout::BottomUp, TreeLayout::ByShape}) {
        const Tree tree = buildTree(analysis, {.grouping = Grouping::Type, .layout = layout, .forWindow = true});
        checkTable(withShares(tree), "the tree");
    }
}

/// Every time that adds up, by table, row and column.
std::map<std::string, double> timesOf(const Analysis &analysis)
{
    std::map<std::string, double> times = {{"the run's cost", analysis.runCost().value_or(0)}};
    for (const TableId id : {tables::layers, tables::operators, tables::deviceItems}) {
        const Table &table = analysis.table(id);
        for (const ColumnSpec &spec : {col::total, col::hostSelf, col::hostTotal, col::deviceSelf, col::deviceTotal}) {
            for (size_t row = 0; row < table.rowCount; ++row)
                times[fmt::format("{} of {}", spec.id.key(), table.text(col::name, row))] +=
                    table.number(spec, row).value_or(0);
        }
    }
    times["busy"] = analysis.table(tables::summary).number(col::deviceBusy, 0).value_or(0);
    return times;
}

/// What one step or frame costs, by the table of a run that has just one step in scope.
Number costInTable(const Analysis &analysis, TableId id)
{
    const Table &table = analysis.table(id);
    if (analysis.profile().costModel.figures == CostModel::Figures::StepAverages)
        return table.total(table.hasNumbers(col::avg) ? col::avg : col::cycles);
    for (const ColumnSpec &spec : {col::launched, col::total, col::hostSelf, col::hostTotal, col::cycles}) {
        if (table.hasNumbers(spec))
            return quotient(table.total(spec, Overlap::None), analysis.format().frameCount().value_or(1));
    }
    return std::nullopt;
}

/// Pauses the whole recording for a while, just after each of these moments.
void insertPauses(Profile &profile, std::vector<Nanos> moments, Nanos pause)
{
    std::ranges::sort(moments);
    const auto later = [&](Nanos time) {
        return time + pause * (std::ranges::lower_bound(moments, time) - moments.begin());
    };
    Events &events = profile.timeline.events;
    for (const EventId event : events.ids()) {
        const Span span = events.span(event);
        events.start[event] = later(span.start);
        events.duration[event] = later(span.end) - later(span.start);
    }
    for (Step &step : profile.timeline.steps)
        step.span = {.start = later(step.span.start), .end = later(step.span.end)};
    const CountedLengths whole{.ofCall = [&](EventId event) { return events.duration[event]; },
                               .ofItem = [&](const ItemCall &item) { return events.duration[item.event]; }};
    workOutTimes(profile, whole, profile.calls.layers, profile.calls.operators);
}

/// The starts of the calls in steps that have this name. Where a run has device items, only those count.
std::map<StringId, std::vector<Nanos>> startsByName(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const Events &events = profile.timeline.events;
    const StepFinder &steps = analysis.filter().steps();
    std::map<StringId, std::vector<Nanos>> starts;
    std::set<StringId> tooShort;
    const auto add = [&](StringId name, EventId event, bool isInStep) {
        if (events.duration[event] == 0)
            tooShort.insert(name); // No pause fits into it.
        if (isInStep || profile.timeline.steps.empty())
            starts[name].push_back(events.start[event]);
    };
    for (const ItemCall &item : profile.calls.items) {
        if (!item.isEarlier)
            add(events.name[item.event], item.event, steps.stepOf(item).has_value());
    }
    for (const OperatorCall &call : profile.calls.operators) {
        if (profile.calls.items.empty() && call.name)
            add(call.name, call.event, steps.stepOf(call.event).has_value());
    }
    std::erase_if(starts, [&](const auto &entry) { return tooShort.contains(entry.first); });
    return starts;
}

} // namespace

class PropertiesTest : public QObject
{
    Q_OBJECT

private slots:
    void aParentIsItsOwnCostAndItsChildrens_data() { addRunRows(); }
    void aParentIsItsOwnCostAndItsChildrens() { checkEveryAnalysis(checkParents); }

    void treeTableChartsAndStatusLineAgree_data() { addRunRows(); }
    void treeTableChartsAndStatusLineAgree() { checkEveryAnalysis(checkViewsAgree); }

    void blocksDivideTheRunsCost_data() { addRunRows(); }
    void blocksDivideTheRunsCost() { checkEveryAnalysis(checkBlocks); }

    void noSharePassesTheWhole_data() { addRunRows(); }
    void noSharePassesTheWhole() { checkEveryAnalysis(checkShares); }

    void aRangeCutInTwoAddsUp_data() { addRunRows(); }

    void aRangeCutInTwoAddsUp()
    {
        const RunPtr run = runOfRow();
        ScopeDice dice(run->profile);
        if (!dice.allowsRanges()) {
            QVERIFY_THROWS_EXCEPTION(UsageError, checkScope(run->profile, {.range = Span{0, 1}}));
            return;
        }
        Faults faults;
        for (size_t round = 0; round < scopesOfEachKind * run->metrics.size(); ++round) {
            const Span range = dice.range();
            const Nanos middle = range.start + 1 + static_cast<Nanos>(dice.below(size_t(range.length()) - 1));
            const auto within = [&](Span span) {
                return analyse(run, {.range = span, .metric = round % run->metrics.size()});
            };
            std::map<std::string, double> halves = timesOf(*within({range.start, middle}));
            for (const auto &[what, time] : timesOf(*within({middle, range.end})))
                halves[what] += time;
            const AnalysisPtr whole = within(range);
            faults.enter(*whole);
            for (const auto &[what, time] : timesOf(*whole))
                faults.equal(halves[what], time, fmt::format("{}, cut at {}", what, toMicros(middle)));
        }
        CHECK_NO_FAULTS(faults);
    }

    void aSideOfADiffIsWhatItsStepCosts_data() { addRunRows(); }

    void aSideOfADiffIsWhatItsStepCosts()
    {
        const RunPtr run = runOfRow();
        ScopeDice dice(run->profile);
        if (run->profile.costModel.figures == CostModel::Figures::StepAverages &&
            !costInTable(*analyse(run, {}), tables::layers))
            QSKIP("The run was not timed.");
        if (!analyse(run, {})->runCost())
            QSKIP("The run has only a timeline.");
        const auto someStep = [&] {
            if (!dice.allowsSteps())
                return analyse(run, {});
            const size_t step = dice.steps().first;
            return analyse(run, {.steps = StepRange{.first = step, .last = step}});
        };
        Faults faults;
        for (int round = 0; round < scopesOfEachKind; ++round) {
            const ComparisonPtr diff = compare(someStep(), someStep());
            for (const size_t side : {baseSide, newSide}) {
                // The tables are added up by other code than the comparison.
                const Analysis &analysis = *diff->runs[side];
                const Number expected = costInTable(analysis, diff->rowsOf);
                faults.enter(analysis);
                faults.equal(diff->totals[side], expected, "the total");
                faults.equal(diff->table.total(side == baseSide ? col::baseCost : col::newCost), expected, "the rows");
            }
        }
        CHECK_NO_FAULTS(faults);
    }

    void slowingAnyOperatorRaisesTheTotal_data() { addRunRows(); }

    void slowingAnyOperatorRaisesTheTotal()
    {
        const AnalysisPtr base = analyse(runOfRow(), {});
        const auto starts = startsByName(*base);
        if (starts.empty())
            QSKIP("The run lists no calls in its steps, so none can be slowed.");
        const TableId rowsOf = base->profile().calls.items.empty() ? tables::operators : tables::deviceItems;
        ScopeDice dice(base->profile());
        Faults faults;
        for (int round = 0; round < scopesOfEachKind; ++round) {
            const auto &[name, moments] = *std::next(starts.begin(), static_cast<ptrdiff_t>(dice.below(starts.size())));
            const auto slowed = std::const_pointer_cast<Run>(runOfRow());
            insertPauses(slowed->profile, moments, fromMicros(1000));
            const auto [before, after] = compare(base, analyse(slowed, {}), rowsOf)->totals;
            faults.require(after > before, fmt::format("slowing {}", base->profile().strings[name]));
        }
        CHECK_NO_FAULTS(faults);
    }
};

LAYERSCOPE_SUITE("core/analysis/properties", PropertiesTest)

} // namespace layerscope::test

#include "tst_properties.moc"
