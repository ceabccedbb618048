#include "core/analysis/compare/stepcosts.h"

#include "core/analysis/blocks/charges.h"
#include "core/support/containers.h"
#include "core/support/errors.h"

#include <fmt/format.h>

#include <unordered_map>

namespace layerscope {

namespace {

bool hasCallsFor(const CallTree &calls, TableId id)
{
    if (id == tables::layers)
        return !calls.layers.empty();
    if (id == tables::operators)
        return !calls.operators.empty();
    return !calls.items.empty();
}

Metric usualMeasure(const Analysis &analysis, TableId id)
{
    const Table &table = analysis.table(id);
    if (id == tables::operators)
        return table.rankedBy == col::deviceSelf.id ? Metric::deviceTime() : Metric::hostTime();
    const bool hasTimes = table.hasNumbers(col::total) || table.hasNumbers(col::avg);
    if (!hasTimes && table.hasNumbers(col::cycles))
        return Metric::of("cycles", table.at(col::cycles).spec.label, col::cycles);
    return id == tables::layers ? Metric::layerTime() : Metric::deviceTime();
}

/// The column to read where a run gives its figures ready-made.
ColumnId costColumn(const Table &table, TableId id, const Metric &measure, bool hasSteps)
{
    if (measure.unit != Unit::Micros)
        return measure.own.front();
    if (id == tables::layers)
        return hasSteps ? col::median : col::avg;
    if (id == tables::operators)
        return table.hasNumbers(col::hostSelf) ? col::hostSelf : col::hostTotal;
    return table.find(col::perInference) ? col::perInference : col::total;
}

StepCosts fromColumns(const Analysis &analysis, TableId id, const Metric &measure)
{
    const Table &table = analysis.table(id);
    const size_t steps = analysis.profile().costModel.lacksCalls() ? 0 : analysis.table(tables::steps).rowCount;
    const ColumnId column = costColumn(table, id, measure, steps > 0);
    const bool eachRanOnce = std::cmp_equal(std::ranges::count(table.numbers(col::calls), 1.0), table.rowCount);

    StepCosts costs;
    costs.measure = measure;
    costs.isSingleSample = measure.unit == Unit::Micros && (steps == 1 || eachRanOnce); // Counts do not vary.
    double periods = 1;
    if (column == col::total.id && steps > 0)
        periods = static_cast<double>(steps);
    if (const Number frames = analysis.format().frameCount()) {
        periods = *frames;
        costs.period = StepCosts::Period::Frame;
    }
    for (size_t row = 0; row < table.rowCount; ++row)
        costs.cost.push_back(quotient(table.number(column, row), periods));
    return costs;
}

size_t keyOf(Ref subject)
{
    if (subject.block())
        return subject.block().index();
    return subject.layer() ? subject.layer().index() : subject.name().index();
}

std::unordered_map<size_t, size_t> rowsByKey(const Table &table)
{
    std::unordered_map<size_t, size_t> rows;
    for (size_t row = 0; row < table.rowCount; ++row)
        rows.try_emplace(keyOf(table.subjectsOf(row).front()), row);
    return rows;
}

/// The rows that a cost counts in: its own, and for a block those around it.
Rows rowsHolding(const Analysis &analysis, TableId id, const std::unordered_map<size_t, size_t> &rowOfKey, size_t key)
{
    Rows rows;
    while (const auto row = lookUp(rowOfKey, key)) {
        rows.push_back(static_cast<uint32_t>(*row));
        if (id != tables::blocks)
            break;
        key = analysis.blockMap().blocks[BlockId(key)].parent.index();
    }
    return rows;
}

/// Calls visit(key, step, cost) for each call behind the table. The key is the index of its block, layer or name.
template <class Visit>
void forEachCall(const Analysis &analysis, TableId id, const Metric &measure, Visit visit)
{
    const StepFinder &steps = analysis.filter().steps();
    const bool onDevice = measure.inclusive == col::deviceTotal.id && !analysis.profile().costModel.callsRunOnDevice;
    if (id == tables::blocks) {
        forEachCharge(analysis, [&](const Charge &charge) {
            visit(analysis.blockMap().places[charge.place].folded.index(),
                  charge.item ? steps.stepOf(*charge.item) : steps.stepOf(charge.call),
                  std::llround(charge.cost * 1000));
        });
    } else if (id == tables::layers) {
        for (const LayerCall &call : analysis.counted().layers) {
            const Nanos self = onDevice ? call.deviceSelf : call.hostSelf;
            visit(call.layer.index(), steps.stepOf(call.event), measure.inclusive ? self : call.cost);
        }
    } else if (id == tables::operators) {
        for (const OperatorCall &call : analysis.counted().operators)
            visit(call.name.index(), steps.stepOf(call.event), onDevice ? call.deviceSelf : call.hostSelf);
    } else {
        for (const ItemCall &item : analysis.counted().items) {
            if (!item.isEarlier)
                visit(analysis.profile().timeline.events.name[item.event].index(), steps.stepOf(item),
                      analysis.filter().partOf(item).length());
        }
    }
}

/// A median would lose what runs in only some steps, however long it takes there.
Number costOfOneStep(const StepCosts::Samples &samples, size_t stepCount)
{
    Numbers costs;
    for (const auto &[step, cost] : samples)
        costs.push_back(cost);
    if (costs.size() < stepCount)
        return sumOf(costs).value_or(0) / static_cast<double>(stepCount);
    return median(std::move(costs));
}

void addSamples(StepCosts::Samples &sum, const StepCosts::Samples &more)
{
    for (const auto &[step, cost] : more)
        sum[step] += cost;
}

StepCosts fromCalls(const Analysis &analysis, TableId id, const Metric &measure)
{
    const Profile &profile = analysis.profile();
    const Table &table = analysis.table(id);
    const std::unordered_map<size_t, size_t> rowOfKey = rowsByKey(table);
    std::unordered_map<size_t, Rows> rowsOfKey;
    for (const auto &[key, row] : rowOfKey)
        rowsOfKey[key] = rowsHolding(analysis, id, rowOfKey, key);
    std::unordered_map<size_t, size_t> placeOfStep;
    for (size_t step = 0; step < profile.timeline.steps.size(); ++step) {
        if (analysis.showsStep(step) && !analysis.scope().range)
            placeOfStep.emplace(step, placeOfStep.size());
    }
    const auto placeOf = [&](std::optional<size_t> step) -> std::optional<size_t> {
        if (placeOfStep.empty())
            return 0; // A run that marks no steps is one step.
        return lookUp(placeOfStep, step.value_or(SIZE_MAX));
    };

    const size_t places = std::max<size_t>(1, placeOfStep.size());
    StepCosts costs;
    costs.measure = measure;
    costs.perStep.resize(table.rowCount);
    costs.stepCount = places;
    costs.isSingleSample = places < 2;
    if (analysis.scope().range)
        costs.period = StepCosts::Period::Range;

    double all = 0;
    double outside = 0;
    forEachCall(analysis, id, measure, [&](size_t key, std::optional<size_t> step, Nanos cost) {
        const Rows *rows = pointerTo(rowsOfKey, key);
        if (!rows)
            return;
        all += toMicros(cost);
        const std::optional<size_t> place = placeOf(step);
        if (!place) {
            outside += toMicros(cost);
            return;
        }
        for (const uint32_t row : *rows) {
            // Calls mostly come in order of time, so their step is the last one or a new one.
            StepCosts::Samples &samples = costs.perStep[row];
            samples.try_emplace(samples.end(), static_cast<uint32_t>(*place))->second += toMicros(cost);
        }
    });
    for (size_t row = 0; row < table.rowCount; ++row)
        costs.cost.push_back(costOfOneStep(costs.perStep[row], places));
    costs.percentOutside = percentOf(outside, all).value_or(0);
    return costs;
}

/// Throws UsageError where the table's rows have no such figure.
Metric chosenMeasure(const Analysis &analysis, TableId id)
{
    const Metric &metric = analysis.metric();
    const Table &table = analysis.table(id);
    const bool hasColumn =
        std::ranges::any_of(metric.own, [&](ColumnId column) { return table.find(column) != nullptr; });
    if (!hasColumn && !(id == tables::deviceItems && metric.ofItems && metric.unit == Unit::Micros))
        throw UsageError(fmt::format("{} have no {}", lowerCase(analysis.kindOf(id).title), inSentence(metric.label)));
    return metric;
}

/// Where layers are placed as a whole, a block costs what they do, so its totals are those of the layers.
StepCosts blocksFromLayers(const Analysis &analysis, Measure measure)
{
    const StepCosts ofLayers = stepCostsOf(analysis, tables::layers, measure);
    const Table &layers = analysis.table(tables::layers);
    const Table &blocks = analysis.table(tables::blocks);
    const BlockMap &map = analysis.blockMap();
    const std::unordered_map<size_t, size_t> rowOfKey = rowsByKey(blocks);
    StepCosts costs = ofLayers;
    costs.cost.assign(blocks.rowCount, {});
    if (!ofLayers.perStep.empty())
        costs.perStep.assign(blocks.rowCount, {});
    for (size_t layer = 0; layer < layers.rowCount; ++layer) {
        const BlockId block = map.places[map.ofLayers[layers.subjectsOf(layer).front().layer()]].folded;
        for (const uint32_t row : rowsHolding(analysis, tables::blocks, rowOfKey, block.index())) {
            accumulate(costs.cost[row], ofLayers.cost[layer]);
            if (!costs.perStep.empty())
                addSamples(costs.perStep[row], ofLayers.perStep[layer]);
        }
    }
    return costs;
}

StepCosts blocksOfTrace(const Analysis &analysis)
{
    StepCosts costs = fromCalls(analysis, tables::blocks, analysis.metric());
    const Table &blocks = analysis.table(tables::blocks);
    for (size_t row = 0; row < blocks.rowCount; ++row) {
        if (!blocks.number(blocks.rankedBy, row))
            costs.cost[row] = std::nullopt; // All its work was fused with that of others.
    }
    return costs;
}

} // namespace

std::string_view nameOf(StepCosts::Period period)
{
    constexpr std::array names = {"step", "frame", "range"};
    return names[static_cast<size_t>(period)];
}

StepCosts stepCostsOf(const Analysis &analysis, TableId id, Measure measure)
{
    if (id == tables::blocks)
        return analysis.blockMap().isOfTrace ? blocksOfTrace(analysis) : blocksFromLayers(analysis, measure);
    LAYERSCOPE_ASSERT(id == tables::layers || id == tables::operators || id == tables::deviceItems);
    const Metric metric = measure == Measure::Chosen ? chosenMeasure(analysis, id) : usualMeasure(analysis, id);
    if (hasCallsFor(analysis.profile().calls, id))
        return fromCalls(analysis, id, metric);
    return fromColumns(analysis, id, metric);
}

Number StepCosts::costOf(const Rows &rows) const
{
    Number sum;
    for (const uint32_t row : rows)
        accumulate(sum, cost[row]);
    return sum;
}

Number StepCosts::spreadOf(const Rows &rows) const
{
    constexpr size_t leastSteps = 3;
    constexpr double toStandardDeviation = 1.4826;
    if (rows.empty() || stepCount < leastSteps)
        return std::nullopt;
    Samples samples;
    for (const uint32_t row : rows)
        addSamples(samples, perStep[row]);
    // What comes only now and then has a median and a spread of 0, and any change in it counts.
    if (samples.size() * 2 < stepCount)
        return 0;
    Numbers steps(stepCount);
    for (const auto &[step, sample] : samples)
        steps[step] = sample;
    const double middle = median(steps).value_or(0);
    for (double &step : steps)
        step = std::abs(step - middle);
    return scaled(median(steps), toStandardDeviation);
}

} // namespace layerscope
