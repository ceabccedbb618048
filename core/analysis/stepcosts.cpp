#include "core/analysis/stepcosts.h"

#include "core/analysis/statistics.h"
#include "core/analysis/tables.h"
#include "core/support/containers.h"

#include <unordered_map>

namespace layerscope {

namespace {

StepCosts fromColumns(const Analysis &analysis, TableId id)
{
    const Table &table = analysis.table(id);
    const size_t steps = analysis.profile().averagesOnly ? 0 : analysis.table(TableId::Steps).rowCount;
    const std::vector<ColumnSpec> choices = id == TableId::Layers
                                                ? std::vector{steps ? col::median : col::avg, col::cycles}
                                            : id == TableId::Operators ? std::vector{col::hostSelf, col::hostTotal}
                                                                       : std::vector{col::total, col::cycles};
    const auto found =
        std::ranges::find_if(choices, [&](const ColumnSpec &spec) { return table.sum(spec.id).has_value(); });
    const ColumnSpec spec = found == choices.end() ? choices.front() : *found;
    StepCosts costs{{},
                    {},
                    spec.unit,
                    spec.unit == Unit::Micros &&
                        (steps == 1 || table.sum(col::calls.id) == static_cast<double>(table.rowCount))};
    const double divisor = spec.id == col::total.id && steps ? static_cast<double>(steps) : 1;
    for (size_t row = 0; row < table.rowCount; ++row)
        costs.cost.push_back(quotient(table.number(spec, row), divisor));
    return costs;
}

} // namespace

StepCosts stepCostsOf(const Analysis &analysis, TableId id)
{
    const Profile &profile = analysis.profile();
    if (id == TableId::Layers      ? profile.layerCalls.empty()
        : id == TableId::Operators ? profile.operatorCalls.empty()
                                   : profile.itemCalls.empty())
        return fromColumns(analysis, id);
    const Table &table = analysis.table(id);
    std::unordered_map<size_t, size_t> rows;
    for (size_t row = 0; row < table.rowCount; ++row) {
        const Ref subject = table.subjectsOf(row).front();
        rows.try_emplace(id == TableId::Layers ? subject.layer().index() : subject.name().index(), row);
    }
    std::unordered_map<size_t, size_t> columns;
    for (size_t step = 0; step < profile.steps.size(); ++step) {
        if (isStepShown(analysis, step))
            columns.emplace(step, columns.size());
    }
    StepCosts costs{{},
                    std::vector(table.rowCount, Numbers(std::max<size_t>(1, columns.size()))),
                    Unit::Micros,
                    columns.size() < 2};
    double all = 0;
    double outside = 0;
    const auto add = [&](size_t key, Nanos time, Nanos cost) {
        const auto row = analysis.counts(time) ? lookUp(rows, key) : std::nullopt;
        if (!row)
            return;
        const auto column =
            columns.empty() ? std::optional<size_t>(0) : lookUp(columns, stepAt(profile, time).value_or(SIZE_MAX));
        (column ? costs.perStep[*row][*column] : outside) += toMicros(cost);
        all += toMicros(cost);
    };
    if (id == TableId::Layers) {
        for (const LayerCall &call : profile.layerCalls)
            add(call.layer.index(), profile.events.start[call.event], call.cost);
    } else if (id == TableId::Operators) {
        for (const OperatorCall &call : profile.operatorCalls)
            add(call.name.index(), profile.events.start[call.event], call.hostSelf);
    } else {
        for (const ItemCall &item : profile.itemCalls)
            add(profile.events.name[item.event].index(), profile.launchTime(item), profile.events.duration[item.event]);
    }
    for (const Numbers &steps : costs.perStep)
        costs.cost.push_back(median(steps));
    costs.percentOutside = percentOf(outside, all).value_or(0);
    return costs;
}

} // namespace layerscope
