#include "core/analysis/comparison.h"
#include "core/report/quantities.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <fmt/core.h>
#include <set>
#include <unordered_map>

namespace layerscope {

namespace {

std::string sidesText(const Comparison &comparison)
{
    return join(comparison.headlines(), ". ");
}

} // namespace

Table summariesSideBySide(const Comparison &comparison)
{
    Sheet sheet;
    const auto addRow = [&](std::string_view name, const Sides<Value> &values, Unit unit) {
        if (values[0].isNull() && values[1].isNull())
            return;
        const Number ratio = quotient(values[1].number(), values[0].number());
        sheet.addRow()
            .set(col::name.labelled("Figure"), name)
            .set({"base", "Base", Unit::Text, Sums::No, Shown::Main}, formatValue(values[0], unit));
        sheet.set({"new", "New", Unit::Text, Sums::No, Shown::Main}, formatValue(values[1], unit));
        sheet.set({"change", "Change", Unit::Text, Sums::No, Shown::Main},
                  ratio && *ratio != 1 ? formatChange(100 * (*ratio - 1), Unit::Percent) : "");
    };
    const auto &[base, next] = comparison.runs;
    addRow("Median latency", {comparison.latencies[0], comparison.latencies[1]}, Unit::Micros);
    addRow("Steps a second", {quotient(1e6, comparison.latencies[0]), quotient(1e6, comparison.latencies[1])},
           Unit::PerSecond);
    addRow(fmt::format("Sum of {}s", nameOf(comparison.rowsOf).noun), {comparison.totals[0], comparison.totals[1]},
           comparison.unit);
    std::set<std::string_view> shown = {col::latencyMedian.id, col::stepMedian.id};
    for (const AnalysisPtr &run : comparison.runs) {
        for (const Column &column : run->table(TableId::Summary).columns) {
            if (shown.insert(column.spec.id).second)
                addRow(column.spec.label,
                       {base->table(TableId::Summary).value(column.spec, 0),
                        next->table(TableId::Summary).value(column.spec, 0)},
                       column.spec.unit);
        }
    }
    return sheet.finish();
}

BarData changeBars(const Comparison &comparison, size_t maxBars)
{
    const Table &table = comparison.table;
    const size_t count = std::min(maxBars, table.rowCount);
    BarData data{"Greatest changes",
                 fmt::format("{} of {}. {}", count, counted(table.rowCount, "row"), sidesText(comparison)),
                 "New less base, in one step", comparison.unit};
    data.series = {{"Faster", {}}, {"Slower", {}}};
    data.colourBy = ColourBy::Verdict;
    for (size_t row = 0; row < count; ++row) {
        const Number delta = table.number(col::delta, row);
        const auto cell = [&](std::string_view id) { return formatValue(table.value({id, ""}, row), comparison.unit); };
        data.categories.push_back(
            {*table.columns.front().shown(row).text(), table.subjectsOf(row),
             fmt::format("{} → {}; matched by {}", cell("base"), cell("new"), table.text(col::match, row))});
        data.set(table.value(col::withinNoise, row) == Value(true) ? "Within noise"
                 : delta > 0.0                                     ? "Slower"
                                                                   : "Faster",
                 delta);
    }
    return data;
}

BarData rollUpBoth(const Comparison &comparison, const ColumnSpec &category, size_t maxBars)
{
    struct Group {
        Sides<Number> costs;
        Sides<size_t> counts = {};
        Refs subjects;
    };
    std::map<std::string, Group> byName;
    for (const size_t side : {0, 1}) {
        const Table &table = comparison.runs[side]->table(comparison.rowsOf);
        for (size_t row = 0; row < table.rowCount; ++row) {
            Group &group = byName[table.text(category, row)];
            accumulate(group.costs[side], comparison.costs[side].cost[row]);
            ++group.counts[side];
            appendAll(group.subjects, table.subjectsOf(row));
        }
    }
    if (byName.size() == byName.count(""))
        throw NothingToDraw(
            fmt::format("These runs do not say which {} any {} has.", category.id, nameOf(comparison.rowsOf).noun));
    std::vector<std::pair<std::string, Group>> groups(byName.begin(), byName.end());
    std::ranges::stable_sort(groups, std::greater(),
                             [](const auto &entry) { return std::max(entry.second.costs[0], entry.second.costs[1]); });
    BarData data{fmt::format("Cost by {}", category.id),
                 groups.size() > maxBars ? fmt::format("The greatest {} of {}", maxBars, groups.size())
                                         : sidesText(comparison),
                 "Cost of one step", comparison.unit};
    data.layout = BarData::Layout::RowsSideBySide;
    groups.resize(std::min(groups.size(), maxBars));
    for (const auto &[name, group] : groups) {
        data.categories.push_back({name.empty() ? "unknown" : name, group.subjects,
                                   fmt::format("{} → {} layers; speed-up {}", group.counts[0], group.counts[1],
                                               formatValue(quotient(group.costs[0], group.costs[1]), Unit::Ratio))});
        data.set("Base: " + comparison.nameOfSide(0), group.costs[0]);
        data.set("New: " + comparison.nameOfSide(1), group.costs[1]);
    }
    return data;
}

FusionMap fusionMapOf(const Comparison &comparison, size_t set)
{
    FusionMap map{{{{"Base"}, {"Origins"}, {"New"}}},
                  comparison.table.text(col::name, set),
                  "These runs are compared by name, so there are no layers to draw."};
    if (comparison.rowsOf != TableId::Layers)
        return map;
    map.note = fmt::format("Matched by {}. Costs are of one step.", nameOf(comparison.sets[set].match));
    std::unordered_map<std::string_view, size_t> originCards;
    for (const size_t side : {0, 1}) {
        const Analysis &run = *comparison.runs[side];
        std::vector<FusionMap::Card> &cards = map.columns[2 * side].cards;
        for (const uint32_t row : comparison.sets[set].rows[side]) {
            const LayerId id = run.table(TableId::Layers).subjectsOf(row).front().layer();
            const Layer &layer = run.profile().layers[id];
            for (const OriginId origin : layer.origins) {
                const auto [card, isNew] =
                    originCards.try_emplace(run.profile().origins[origin].name, map.columns[1].cards.size());
                if (isNew)
                    map.columns[1].cards.push_back(originCard(run.profile(), origin));
                map.columns[side].links.push_back(
                    {side == 0 ? cards.size() : card->second, side == 0 ? card->second : cards.size(), layer.evidence});
            }
            cards.push_back(layerCard(run, id));
            cards.back().cost = formatValue(comparison.costs[side].cost[row], comparison.unit);
        }
    }
    return map;
}

} // namespace layerscope
