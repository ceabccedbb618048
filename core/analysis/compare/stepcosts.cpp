#include "core/analysis/compare/stepcosts.h"

#include "core/support/containers.h"
#include "core/support/errors.h"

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

/// The column to read where a run gives its figures ready-made.
ColumnSpec costColumn(const Table &table, TableId id, bool hasSteps)
{
    ColumnSpec usual = col::total;
    ColumnSpec otherwise = col::cycles;
    if (id == tables::layers) {
        usual = hasSteps ? col::median : col::avg;
    } else if (id == tables::operators) {
        usual = col::hostSelf;
        otherwise = col::hostTotal;
    }
    return !table.hasNumbers(usual) && table.hasNumbers(otherwise) ? otherwise : usual;
}

StepCosts fromColumns(const Analysis &analysis, TableId id)
{
    const Table &table = analysis.table(id);
    const size_t steps = analysis.profile().costModel.lacksCalls() ? 0 : analysis.table(tables::steps).rowCount;
    const ColumnSpec column = costColumn(table, id, steps > 0);
    const bool isSumOfSteps = column.id == col::total.id && steps > 0;
    const bool eachRanOnce = std::cmp_equal(std::ranges::count(table.numbers(col::calls), 1.0), table.rowCount);

    StepCosts costs;
    costs.unit = column.unit;
    costs.isSingleSample = column.unit == Unit::Micros && (steps == 1 || eachRanOnce); // Cycle counts do not vary.
    for (size_t row = 0; row < table.rowCount; ++row)
        costs.cost.push_back(quotient(table.number(column, row), isSumOfSteps ? static_cast<double>(steps) : 1));
    return costs;
}

/// Calls visit(key, time, cost) for each call behind the table. The key is the index of the call's layer or name.
template <class Visit>
void forEachCall(const Profile &profile, TableId id, Visit visit)
{
    const Events &events = profile.timeline.events;
    if (id == tables::layers) {
        for (const LayerCall &call : profile.calls.layers)
            visit(call.layer.index(), events.start[call.event], call.cost);
    } else if (id == tables::operators) {
        for (const OperatorCall &call : profile.calls.operators)
            visit(call.name.index(), events.start[call.event], call.hostSelf);
    } else {
        for (const ItemCall &item : profile.calls.items)
            visit(events.name[item.event].index(), profile.launchTime(item), events.duration[item.event]);
    }
}

StepCosts fromCalls(const Analysis &analysis, TableId id)
{
    const Profile &profile = analysis.profile();
    const Table &table = analysis.table(id);
    std::unordered_map<size_t, size_t> rowOfKey;
    for (size_t row = 0; row < table.rowCount; ++row) {
        const Ref subject = table.subjectsOf(row).front();
        rowOfKey.try_emplace(id == tables::layers ? subject.layer().index() : subject.name().index(), row);
    }
    std::unordered_map<size_t, size_t> placeOfStep;
    for (size_t step = 0; step < profile.timeline.steps.size(); ++step) {
        if (analysis.showsStep(step))
            placeOfStep.emplace(step, placeOfStep.size());
    }
    const auto placeAt = [&](Nanos time) -> std::optional<size_t> {
        if (placeOfStep.empty())
            return 0; // A run that marks no steps is one step.
        return lookUp(placeOfStep, stepAt(profile, time).value_or(SIZE_MAX));
    };

    StepCosts costs;
    costs.perStep.assign(table.rowCount, Numbers(std::max<size_t>(1, placeOfStep.size())));
    costs.isSingleSample = placeOfStep.size() < 2;
    double all = 0;
    double outside = 0;
    forEachCall(profile, id, [&](size_t key, Nanos time, Nanos cost) {
        const auto row = lookUp(rowOfKey, key);
        if (!row || !analysis.counts(time))
            return;
        all += toMicros(cost);
        if (const auto place = placeAt(time))
            costs.perStep[*row][*place] += toMicros(cost);
        else
            outside += toMicros(cost);
    });
    for (const Numbers &steps : costs.perStep)
        costs.cost.push_back(median(steps));
    costs.percentOutside = percentOf(outside, all).value_or(0);
    return costs;
}

} // namespace

StepCosts stepCostsOf(const Analysis &analysis, TableId id)
{
    LAYERSCOPE_ASSERT(id == tables::layers || id == tables::operators || id == tables::deviceItems);
    return hasCallsFor(analysis.profile().calls, id) ? fromCalls(analysis, id) : fromColumns(analysis, id);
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
    if (rows.empty() || perStep.empty() || perStep.front().size() < leastSteps)
        return std::nullopt;
    Numbers steps(perStep.front().size());
    for (const uint32_t row : rows)
        std::ranges::transform(steps, perStep[row], steps.begin(), std::plus());
    const double middle = median(steps).value_or(0);
    for (double &step : steps)
        step = std::abs(step - middle);
    return scaled(median(steps), toStandardDeviation);
}

} // namespace layerscope
