#include "core/analysis/compare/comparison.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/compare/difftable.h"
#include "core/analysis/deviceactivity.h"
#include "core/support/containers.h"
#include "core/support/errors.h"

#include <filesystem>
#include <fmt/format.h>

namespace layerscope {

namespace {

Number latencyOf(const Analysis &run)
{
    if (run.scope().range)
        return std::nullopt;
    const Table &summary = run.table(tables::summary);
    if (const Number recorded = summary.number(col::latencyMedian, 0))
        return recorded;
    return summary.number(col::stepMedian, 0);
}

enum class TimedOn : uint8_t {
    Host,
    Device,
    /// The runtime timed each layer's whole work, wherever it ran, so it compares with both.
    Either,
};

TimedOn whereTimed(const Analysis &run)
{
    const Profile &profile = run.profile();
    if (profile.costModel.callsAreLaidEndToEnd)
        return TimedOn::Either;
    if (profile.costModel.figures != CostModel::Figures::StepAverages)
        return run.offers(tables::deviceItems) ? TimedOn::Device : TimedOn::Host;
    // An engine's or an NPU's own figures are the device's, though they come without items.
    const auto &layers = profile.network.layers;
    const bool isAllOnCpu =
        std::cmp_equal(std::ranges::count(layers, Processor::Cpu, &Layer::processor), layers.size());
    return isAllOnCpu ? TimedOn::Either : TimedOn::Device;
}

/// Those that lie in no other, and so add up to the whole.
Rows outermostRows(const Analysis &run, TableId id)
{
    const Table &table = run.table(id);
    Rows rows = table.allRows();
    if (id == tables::blocks)
        std::erase_if(rows, [&](uint32_t row) {
            return bool(run.blockMap().blocks[table.subjectsOf(row).front().block()].parent);
        });
    return rows;
}

void measureSide(Comparison &comparison, size_t side, Measure measure)
{
    const Analysis &run = *comparison.runs[side];
    comparison.costs[side] = stepCostsOf(run, comparison.rowsOf, measure);
    comparison.totals[side] = comparison.costs[side].costOf(outermostRows(run, comparison.rowsOf));
    if (!comparison.totals[side])
        throw FileError(run.profile().info.files.front(),
                        fmt::format("it has no {}s with a cost to compare.", comparison.noun()));
    comparison.latencies[side] = latencyOf(run);
}

/// A block whose work was all fused with that of others has no cost to compare, and certainly not 0.
void leaveOutFusedBlocks(Comparison &comparison)
{
    const size_t count = std::erase_if(comparison.sets, [&](const MatchedSet &set) {
        const Sides<Number> costs = comparison.costsOf(set);
        return (!set.rows[baseSide].empty() && !costs[baseSide]) || (!set.rows[newSide].empty() && !costs[newSide]);
    });
    if (count > 0)
        comparison.diagnostics.note({}, fmt::format("Not listed: {} whose work, in either run, was all fused with that "
                                                    "of others. It counts in the blocks around.",
                                                    counted(count, "block")));
}

bool areRanksOfOneJob(const Sides<AnalysisPtr> &runs)
{
    const RunInfo &base = runs[baseSide]->profile().info;
    const RunInfo &next = runs[newSide]->profile().info;
    return base.rank && next.rank && base.rank != next.rank &&
           std::filesystem::path(base.files.front()).parent_path() ==
               std::filesystem::path(next.files.front()).parent_path();
}

/// A host that waits for a collective does so in the step's own time.
bool holdsWaiting(const Table &table, TableId id, size_t row)
{
    const std::string name = table.text(col::name, row);
    if (id == tables::deviceItems)
        return isCollective(name);
    return id == tables::operators && startsWithAny(name, {"gloo:", "nccl:", "c10d::", "ProfilerStep"});
}

void measureOwnWork(Comparison &comparison)
{
    const TableId id = suitableTable({comparison.runs[baseSide], comparison.runs[newSide]}, Measure::OfTable);
    for (const size_t side : {baseSide, newSide}) {
        const Table &table = comparison.runs[side]->table(id);
        Rows rows = table.allRows();
        std::erase_if(rows, [&](uint32_t row) { return holdsWaiting(table, id, row); });
        comparison.ownWork[side] = stepCostsOf(*comparison.runs[side], id, Measure::OfTable).costOf(rows);
    }
    comparison.diagnostics.note({},
                                "These are ranks of one job. The one that comes late waits less, so it shows less time "
                                "in collectives and in the step itself. That is no gain: look at what grew.");
}

Unit commonUnit(const Comparison &comparison)
{
    const Unit unit = comparison.costs[baseSide].measure.unit;
    if (unit == comparison.costs[newSide].measure.unit)
        return unit;
    const size_t inCycles = unit == Unit::Micros ? newSide : baseSide;
    throw FileError(comparison.runs[inCycles]->profile().info.files.front(),
                    "it holds cycles and no clock rate, so it cannot be compared with times.");
}

/// Work that one run traces to a block and the other does not looks like a change of cost.
void warnIfUnevenlyPlaced(Comparison &comparison)
{
    constexpr double leastDifference = 15;
    Sides<Number> placed;
    for (const size_t side : {baseSide, newSide})
        placed[side] = percentOf(comparison.runs[side]->blockCosts().inBlocks, comparison.runs[side]->runCost());
    if (placed[baseSide] && placed[newSide] && std::abs(*placed[baseSide] - *placed[newSide]) >= leastDifference)
        comparison.diagnostics.warn(
            {}, fmt::format("{} of the base's cost could be traced to a block, and {} of the other's. A block may "
                            "seem to change only because its work is unplaced: compare the layers too.",
                            formatQuantity(placed[baseSide], Unit::Percent),
                            formatQuantity(placed[newSide], Unit::Percent)));
}

void addWarnings(Comparison &comparison)
{
    const auto matchedBy = [&](Match match) {
        return static_cast<size_t>(std::ranges::count(comparison.sets, match, &MatchedSet::match));
    };
    comparison.modelsMayDiffer = comparison.rowsOf == tables::layers && matchedBy(Match::Origins) == 0 &&
                                 matchedBy(Match::Name) < comparison.sets.size();
    if (comparison.modelsMayDiffer)
        comparison.diagnostics.warn(
            {}, fmt::format("No origins connect the runs, so layers were matched by name, shape and position. {}",
                            modelsMayDifferText));
    if (comparison.rowsOf == tables::blocks && matchedBy(Match::Name) * 2 < comparison.sets.size())
        comparison.diagnostics.warn(
            {}, "Most blocks are in only one of the runs: they were recorded in different ways, or the models differ.");
    if (comparison.rowsOf == tables::blocks)
        warnIfUnevenlyPlaced(comparison);
    if (sideWithoutDeviceTime(comparison.runs))
        comparison.diagnostics.warn(
            {},
            "Only one run has device time. The other's costs are the host's, which may be only those of launching.");
    if (comparison.costs[baseSide].period != comparison.costs[newSide].period)
        comparison.diagnostics.warn({}, "A frame of one run is set against a step of the other.");
    if (comparison.costs[baseSide].period == StepCosts::Period::Frame)
        comparison.diagnostics.note({}, "The number of frames is estimated, as the median of the calculators' calls.");
    const bool isOfRange = comparison.costs[baseSide].period == StepCosts::Period::Range;
    if (isOfRange)
        comparison.diagnostics.warn(
            {}, "The range is counted from each run's own start, and may hold different work in the two.");

    const Profile &base = comparison.runs[baseSide]->profile();
    const Profile &next = comparison.runs[newSide]->profile();
    if (!isOfRange && !base.costModel.lacksCalls() && !next.costModel.lacksCalls() &&
        base.timeline.steps.empty() != next.timeline.steps.empty())
        comparison.diagnostics.warn(
            {}, "Only one run marks steps, so one step of it is set against the whole of the other.");

    for (const size_t side : {baseSide, newSide}) {
        const Profile &profile = comparison.runs[side]->profile();
        const std::string &name = comparison.labels[side].empty() ? profile.info.name : comparison.labels[side];
        if (const double outside = comparison.costs[side].percentOutside; outside >= 1)
            comparison.diagnostics.warn(
                {}, fmt::format("{} of the cost of “{}” lies outside its steps, and is not compared.",
                                formatQuantity(outside, Unit::Percent), name));
        if (const auto count = std::ranges::count_if(profile.network.layers, &Layer::unmeasured))
            comparison.diagnostics.warn({}, fmt::format("“{}” has {} without a cost, which no total includes.", name,
                                                        counted(static_cast<size_t>(count), "layer")));
    }
}

} // namespace

TableId suitableTable(const std::vector<AnalysisPtr> &runs, Measure measure)
{
    const auto hasLayers = [](const AnalysisPtr &run) { return run->offers(tables::layers) && comparesByLayer(*run); };
    if (std::ranges::all_of(runs, hasLayers))
        return tables::layers;
    const bool itemsHaveMeasure = measure == Measure::OfTable || runs.front()->metric().ofItems;
    if (itemsHaveMeasure &&
        std::ranges::all_of(runs, [](const AnalysisPtr &run) { return run->offers(tables::deviceItems); }))
        return tables::deviceItems;
    return tables::operators;
}

bool comparesByLayer(const Analysis &run)
{
    return !run.profile().network.layers.empty() && !run.profile().costModel.layersAreModules();
}

std::optional<size_t> sideWithoutDeviceTime(const Sides<AnalysisPtr> &runs)
{
    const Sides<TimedOn> places = {whereTimed(*runs[baseSide]), whereTimed(*runs[newSide])};
    if (!hasElement(places, TimedOn::Device) || !hasElement(places, TimedOn::Host))
        return std::nullopt;
    return places[baseSide] == TimedOn::Host ? baseSide : newSide;
}

Number deltaOf(const Sides<Number> &costs)
{
    if (!costs[baseSide] && !costs[newSide])
        return std::nullopt;
    return costs[newSide].value_or(0) - costs[baseSide].value_or(0);
}

Sides<Number> Comparison::costsOf(const MatchedSet &set) const
{
    return {costs[baseSide].costOf(set.rows[baseSide]), costs[newSide].costOf(set.rows[newSide])};
}

bool Comparison::isWaiting(const MatchedSet &set) const
{
    const size_t side = set.rows[baseSide].empty() ? newSide : baseSide;
    return ownWork[side] && holdsWaiting(runs[side]->table(rowsOf), rowsOf, set.rows[side].front());
}

ComparisonPtr compare(const AnalysisPtr &base, const AnalysisPtr &next, std::optional<TableId> table, Measure measure,
                      const Task &task, const UsersInput &input)
{
    Comparison result{.runs = Sides<AnalysisPtr>{base, next},
                      .labels = input.labels,
                      .rowsOf = table ? *table : suitableTable({base, next}, measure)};
    for (const size_t side : {baseSide, newSide}) {
        task.check();
        measureSide(result, side, measure);
    }
    result.unit = commonUnit(result);
    if (areRanksOfOneJob(result.runs))
        measureOwnWork(result);
    result.sets = matchRows(result.runs, result.rowsOf, task);
    applyPairings(input.pairings, result.runs, result.rowsOf, result.sets, result.diagnostics);
    if (result.rowsOf == tables::blocks)
        leaveOutFusedBlocks(result);
    std::ranges::stable_sort(result.sets, std::greater(),
                             [&](const MatchedSet &set) { return std::abs(deltaOf(result.costsOf(set)).value_or(0)); });
    result.table = diffTable(result, task);
    addWarnings(result);
    return shared(std::move(result));
}

} // namespace layerscope
