#include "core/analysis/comparison.h"

#include "core/analysis/names.h"
#include "core/analysis/statistics.h"
#include "core/readers/folderscan.h"
#include "core/report/quantities.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <fmt/core.h>
#include <unordered_set>

namespace layerscope {

namespace {

constexpr ColumnSpec baseCost{"base", "Base", Unit::Micros, Sums::Amount, Shown::Main};
constexpr ColumnSpec newCost{"new", "New", Unit::Micros, Sums::Amount, Shown::Main};
constexpr ColumnSpec deltaPercent{"delta_percent", "Delta %", Unit::Percent, Sums::No, Shown::Main};
constexpr ColumnSpec speedUp{"speedup", "Speed-up", Unit::Ratio, Sums::No, Shown::Main};

ColumnSpec inUnit(ColumnSpec spec, Unit unit)
{
    spec.unit = unit;
    return spec;
}

TableId suitableTable(const Sides<AnalysisPtr> &runs)
{
    const auto bothHave = [&](TableId id) { return runs[0]->offers(id) && runs[1]->offers(id); };
    if (bothHave(TableId::Layers) && !runs[0]->profile().layersArePartial && !runs[1]->profile().layersArePartial)
        return TableId::Layers;
    return bothHave(TableId::DeviceItems) ? TableId::DeviceItems : TableId::Operators;
}

Number costOf(const StepCosts &costs, const Rows &rows)
{
    Number sum;
    for (const uint32_t row : rows)
        accumulate(sum, costs.cost[row]);
    return sum;
}

Number deltaOf(Number base, Number next)
{
    return base || next ? Number(next.value_or(0) - base.value_or(0)) : std::nullopt;
}

/// The median distance of a step from the median, scaled to match a standard deviation. One warm-up step does not move
/// it.
Number spreadOf(const StepCosts &costs, const Rows &rows)
{
    Value sum;
    for (const uint32_t row : costs.perStep.empty() ? Rows() : rows)
        accumulate(sum, Value(costs.perStep[row]));
    Numbers steps = sum.numbers() ? *sum.numbers() : Numbers();
    const Number middle = median(steps);
    for (double &step : steps)
        step = std::abs(step - *middle);
    return steps.size() < 3 ? Number() : scaled(median(steps), 1.4826);
}

void setCosts(Sheet &sheet, Unit unit, Number base, Number next)
{
    sheet.set(inUnit(baseCost, unit), base)
        .set(inUnit(newCost, unit), next)
        .set(inUnit(col::delta, unit), deltaOf(base, next));
    sheet.set(deltaPercent, percentOf(deltaOf(base, next), base)).set(speedUp, quotient(base, next));
}

void addRow(Sheet &sheet, const Comparison &comparison, const MatchedSet &set)
{
    Refs subjects;
    Names origins;
    Sides<Names> names;
    Sides<std::map<std::string_view, Names>> traits;
    std::unordered_set<std::string_view> known;
    for (const size_t side : {0, 1}) {
        const Profile &profile = comparison.runs[side]->profile();
        const Table &table = comparison.runs[side]->table(comparison.rowsOf);
        for (const uint32_t row : set.rows[side]) {
            const LayerId layer = subjects.emplace_back(table.subjectsOf(row).front()).layer();
            names[side].push_back(table.text(col::name, row));
            if (!layer)
                continue;
            for (const ColumnSpec &spec : {col::type, col::precision, col::tactic})
                traits[side][spec.id].push_back(table.text(spec, row));
            traits[side]["fusion"].push_back(std::to_string(profile.layers[layer].origins.size()));
            for (const OriginId origin : profile.layers[layer].origins) {
                if (known.insert(profile.origins[origin].name).second)
                    origins.push_back(profile.origins[origin].name);
            }
        }
        for (auto &[trait, values] : traits[side]) {
            std::erase(values, "");
            if (trait == "fusion")
                std::ranges::sort(values);
            else
                sortUnique(values);
        }
    }
    Names changes;
    for (const char *trait : {"precision", "tactic", "fusion"}) {
        if (!traits[0][trait].empty() && !traits[1][trait].empty() && traits[0][trait] != traits[1][trait] &&
            (set.match == Match::Origins || trait != std::string_view("fusion")))
            changes.emplace_back(trait);
    }
    const std::string label =
        set.match == Match::Origins
            ? origins.front() + (origins.size() > 1 ? fmt::format(" +{}", origins.size() - 1) : "")
            : shortName(names[names[0].empty()].front());
    const Sides<Number> costs = {costOf(comparison.costs[0], set.rows[0]), costOf(comparison.costs[1], set.rows[1])};
    const Sides<Number> spreads = {spreadOf(comparison.costs[0], set.rows[0]),
                                   spreadOf(comparison.costs[1], set.rows[1])};
    sheet.addRow(subjects).set(col::name, set.match == Match::Origins || comparison.rowsOf == TableId::Layers
                                              ? label
                                              : names[names[0].empty()].front());
    setCosts(sheet, comparison.unit, costs[0], costs[1]);
    sheet.set(col::match, nameOf(set.match))
        .set(col::changes, comparison.rowsOf == TableId::Layers ? Value(changes) : Value());
    sheet.set(col::withinNoise, spreads[0] && spreads[1]
                                    ? Value(std::abs(*deltaOf(costs[0], costs[1])) <= *spreads[0] + *spreads[1])
                                    : Value());
    sheet.set(col::type.onRequest(), Value::unlessEmpty(join(traits[names[1].empty() ? 0 : 1]["type"], " + ")));
    sheet.set({"base_precision", "Base precision"}, Value::unlessEmpty(join(traits[0]["precision"], ", ")))
        .set({"new_precision", "New precision"}, Value::unlessEmpty(join(traits[1]["precision"], ", ")));
    sheet.set(col::origins.onRequest(), origins)
        .set({"base_layers", "Base layers"}, names[0])
        .set({"new_layers", "New layers"}, names[1]);
}

void addWarnings(Comparison &comparison)
{
    const auto &[base, next] = comparison.runs;
    if (comparison.rowsOf == TableId::Layers &&
        std::ranges::none_of(comparison.sets, [](const MatchedSet &set) { return set.match == Match::Origins; }) &&
        std::ranges::any_of(comparison.sets, [](const MatchedSet &set) { return set.match != Match::Name; }))
        comparison.diagnostics.warn(
            {}, "The runs share no origins, so layers were matched by name and shape. The models may differ.");
    if (!base->profile().averagesOnly && !next->profile().averagesOnly &&
        base->profile().steps.empty() != next->profile().steps.empty())
        comparison.diagnostics.warn(
            {}, "Only one run marks steps, so one step of it is set against the whole of the other.");
    for (const size_t side : {0, 1}) {
        const Profile &profile = comparison.runs[side]->profile();
        if (const double outside = comparison.costs[side].percentOutside; outside >= 1)
            comparison.diagnostics.warn(
                {}, fmt::format("{} of the cost of “{}” lies outside its steps, and is not compared.",
                                formatQuantity(outside, Unit::Percent), profile.name));
        if (const auto count = std::ranges::count_if(profile.layers, &Layer::unmeasured))
            comparison.diagnostics.warn({}, fmt::format("“{}” has {} without a cost, which no total includes.",
                                                        profile.name, counted(static_cast<size_t>(count), "layer")));
    }
}

std::string changeText(std::string_view what, const Sides<Number> &values, Unit unit)
{
    const Number percent = percentOf(deltaOf(values[0], values[1]), values[0]);
    return fmt::format("{}: {} → {}{}", what, formatValue(values[0], unit), formatValue(values[1], unit),
                       percent ? fmt::format(" ({})", formatChange(*percent, Unit::Percent)) : "");
}

} // namespace

std::string Comparison::nameOfSide(size_t side) const
{
    const Profile &profile = runs[side]->profile();
    return profile.name == runs[1 - side]->profile().name
               ? validUtf8(folderName(owningFolder(profile.files.front()))) + "/" + profile.name
               : profile.name;
}

Names Comparison::headlines() const
{
    Names lines;
    if (latencies[0] && latencies[1])
        lines.push_back(changeText("Median latency, as recorded", latencies, Unit::Micros));
    lines.push_back(changeText(fmt::format("Sum of {}s in one step", nameOf(rowsOf).noun), totals, unit));
    return lines;
}

Table Comparison::totalsRow() const
{
    Sheet sheet;
    sheet.addRow()
        .set({"base_run", ""}, runs[0]->profile().name)
        .set({"new_run", ""}, runs[1]->profile().name)
        .set({"rows_of", ""}, nameOf(rowsOf).key);
    setCosts(sheet, unit, totals[0], totals[1]);
    return sheet.set({"base_latency_us", "", Unit::Micros}, latencies[0])
        .set({"new_latency_us", "", Unit::Micros}, latencies[1])
        .finish();
}

ComparisonPtr compare(const AnalysisPtr &base, const AnalysisPtr &next, std::optional<TableId> table)
{
    Comparison result{{base, next}, table ? *table : suitableTable({base, next})};
    for (const size_t side : {0, 1}) {
        const Analysis &run = *result.runs[side];
        result.costs[side] = stepCostsOf(run, result.rowsOf);
        result.totals[side] = costOf(result.costs[side], run.table(result.rowsOf).allRows());
        if (!result.totals[side])
            throw FileError(run.profile().files.front(),
                            fmt::format("it has no {}s with a cost to compare.", nameOf(result.rowsOf).noun));
        const Table &summary = run.table(TableId::Summary);
        result.latencies[side] = summary.number(col::latencyMedian, 0) ? summary.number(col::latencyMedian, 0)
                                                                       : summary.number(col::stepMedian, 0);
    }
    result.unit = result.costs[0].unit;
    if (result.unit != result.costs[1].unit)
        throw FileError(result.runs[result.unit == Unit::Micros]->profile().files.front(),
                        "it holds cycles and no clock rate, so it cannot be compared with times.");
    result.sets = matchRows(result.runs, result.rowsOf);
    std::ranges::stable_sort(result.sets, std::greater(), [&](const MatchedSet &set) {
        return std::abs(
            deltaOf(costOf(result.costs[0], set.rows[0]), costOf(result.costs[1], set.rows[1])).value_or(0));
    });
    Sheet sheet;
    for (const MatchedSet &set : result.sets)
        addRow(sheet, result, set);
    result.table = sheet.finish();
    result.table.columns.front().brief = [read = result.table.columns.front().value](size_t row) {
        return shortName(*read(row).text());
    };
    addWarnings(result);
    return shared(std::move(result));
}

} // namespace layerscope
