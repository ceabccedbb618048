#include "core/present/charts/comparisoncharts.h"

#include "core/analysis/compare/difftable.h"
#include "core/analysis/families.h"
#include "core/present/comparisontext.h"
#include "core/present/showntables.h"
#include "core/table/query.h"

#include <fmt/format.h>

#include <unordered_map>

namespace layerscope {

namespace {

std::string_view verdictOn(const Comparison &comparison, size_t row)
{
    const Table &diff = comparison.table;
    if (comparison.isWaiting(comparison.sets[row]))
        return verdict::waiting;
    if (comparison.sets[row].match == Match::BaseOnly)
        return verdict::removed;
    if (comparison.sets[row].match == Match::NewOnly)
        return verdict::added;
    if (diff.value(col::withinNoise, row) == Value(true))
        return verdict::noise;
    return diff.number(col::delta, row) > 0.0 ? verdict::slower : verdict::faster;
}

struct GroupOfBoth {
    std::string name;
    Sides<Number> costs = {};
    Sides<size_t> counts = {};
    Refs subjects = {};
};

/// The greatest on either side first.
std::vector<GroupOfBoth> groupsOfBoth(const Comparison &comparison, ColumnId category)
{
    std::map<std::string, GroupOfBoth> byName;
    for (const size_t side : {baseSide, newSide}) {
        const Table &table = comparison.runs[side]->table(comparison.rowsOf);
        for (size_t row = 0; row < table.rowCount; ++row) {
            const std::string name = groupOfRow(table, row, category, areOfDifferentFormats(comparison));
            GroupOfBoth &group = byName.try_emplace(name, GroupOfBoth{.name = name}).first->second;
            accumulate(group.costs[side], comparison.costs[side].cost[row]);
            ++group.counts[side];
            appendAll(group.subjects, table.subjectsOf(row));
        }
    }
    std::vector<GroupOfBoth> groups;
    groups.reserve(byName.size());
    for (auto &[name, group] : byName)
        groups.push_back(std::move(group));
    std::ranges::stable_sort(groups, std::greater(),
                             [](const GroupOfBoth &group) { return std::ranges::max(group.costs); });
    return groups;
}

void setComputeAndCommunication(BarData &data, const Table &runs, size_t row)
{
    const Number overlap = runs.number(col::commOverlap, row);
    Number alone = runs.number(col::compute, row);
    if (alone)
        *alone -= overlap.value_or(0);
    data.set("Compute alone", alone);
    data.set("Both", overlap);
    data.set("Communication alone", runs.number(col::commExposed, row));
}

} // namespace

BarData changeBars(const Comparison &comparison, size_t maxBars)
{
    const Table &table = comparison.table;
    const size_t count = std::min(maxBars, table.rowCount);
    BarData data{.title = "Top changes",
                 .subtitle =
                     withCaveat(comparison, fmt::format("Top {} of {}. {}", count, counted(table.rowCount, "row"),
                                                        join(headlinesOf(comparison), ". "))),
                 .valueLabel = "Change in " + inSentence(costLabelOf(comparison)),
                 .unit = comparison.unit,
                 .colourBy = ColourBy::Verdict};

    if (comparison.rowsOf == tables::blocks)
        data.subtitle = "A block includes those inside it. " + data.subtitle;
    for (size_t row = 0; row < count; ++row) {
        const std::string note = fmt::format(
            "{} → {}; match: {}", formatQuantity(table.number(col::baseCost, row), comparison.unit),
            formatQuantity(table.number(col::newCost, row), comparison.unit), labelOfMatch(comparison.sets[row].match));
        data.categories.push_back(
            {.label = labelOfSet(comparison, row), .subjects = table.subjectsOf(row), .note = note});
        data.set(std::string(verdictOn(comparison, row)), table.number(col::delta, row));
    }
    return data;
}

std::string groupOfRow(const Table &table, size_t row, ColumnId category, bool isAcrossRuntimes)
{
    std::string text = table.text(category, row);
    const Family family = isAcrossRuntimes && category == col::type.id ? familyOfOperator(text) : Family::Other;
    if (family == Family::Other)
        return text;
    return std::string(nameOf(family));
}

bool areOfDifferentFormats(const Comparison &comparison)
{
    return comparison.runs[baseSide]->profile().info.format != comparison.runs[newSide]->profile().info.format;
}

BarData rollUpBoth(const Comparison &comparison, ColumnId category, size_t maxBars)
{
    if (comparison.rowsOf == tables::blocks)
        throw NothingToDraw(
            fmt::format("Blocks lie inside one another, so they cannot be added up by {}.", category.key()));
    std::vector<GroupOfBoth> groups = groupsOfBoth(comparison, category);
    if (std::ranges::all_of(groups, &std::string::empty, &GroupOfBoth::name))
        throw NothingToDraw(
            fmt::format("These runs do not say which {} any {} has.", category.key(), comparison.noun()));

    BarData data{.title = fmt::format("Cost by {}", category.key()),
                 .subtitle = join(headlinesOf(comparison), ". "),
                 .valueLabel = costLabelOf(comparison),
                 .unit = comparison.unit,
                 .layout = BarData::Layout::RowsSideBySide};
    if (groups.size() > maxBars) {
        data.subtitle = fmt::format("The greatest {} of {}", maxBars, groups.size());
        groups.resize(maxBars);
    }
    data.subtitle = withCaveat(comparison, data.subtitle);
    for (const GroupOfBoth &group : groups) {
        const std::string note =
            fmt::format("{} → {} layers; speed-up {}", group.counts[baseSide], group.counts[newSide],
                        formatQuantity(quotient(group.costs[baseSide], group.costs[newSide]), Unit::Ratio));
        data.categories.push_back(
            {.label = group.name.empty() ? "unknown" : group.name, .subjects = group.subjects, .note = note});
        data.set("Base: " + nameOfSide(comparison, baseSide), group.costs[baseSide]);
        data.set("New: " + nameOfSide(comparison, newSide), group.costs[newSide]);
    }
    return data;
}

FusionMap fusionMapOf(const Comparison &comparison, size_t set)
{
    FusionMap map{.columns = {{{.title = "Base"}, {.title = "Origins"}, {.title = "New"}}},
                  .title = labelOfSet(comparison, set),
                  .note = "These runs are compared by name, so there are no layers to draw."};
    if (comparison.rowsOf != tables::layers)
        return map;
    map.note =
        withCaveat(comparison, fmt::format("Match: {}. Each cost is the {}.", labelOfMatch(comparison.sets[set].match),
                                           inSentence(costLabelOf(comparison))));

    auto &[baseColumn, originColumn, newColumn] = map.columns;
    std::unordered_map<std::string_view, size_t> originPlaces;
    for (const size_t side : {baseSide, newSide}) {
        const Analysis &run = *comparison.runs[side];
        std::vector<FusionMap::Card> &cards = side == baseSide ? baseColumn.cards : newColumn.cards;
        for (const uint32_t row : comparison.sets[set].rows[side]) {
            const LayerId id = run.table(tables::layers).subjectsOf(row).front().layer();
            const Layer &layer = run.profile().network.layers[id];
            for (const OriginId origin : layer.origins) {
                const auto [place, isNew] =
                    originPlaces.try_emplace(run.profile().network.origins[origin].name, originColumn.cards.size());
                if (isNew)
                    originColumn.cards.push_back(originCard(run.profile(), origin));
                if (side == baseSide)
                    baseColumn.links.push_back(
                        {.left = cards.size(), .right = place->second, .evidence = layer.evidence});
                else
                    originColumn.links.push_back(
                        {.left = place->second, .right = cards.size(), .evidence = layer.evidence});
            }
            FusionMap::Card card = layerCard(run, id);
            card.cost = comparison.costs[side].cost[row];
            card.unit = comparison.unit;
            card.remark = card.cost ? FusionMap::Card::Remark::None : FusionMap::Card::Remark::Absent;
            cards.push_back(std::move(card));
        }
    }
    return map;
}

BarData runBars(const RunSet &runs, std::string_view measure, size_t maxBars)
{
    const Table &table = runs.table();
    const Column *column = measure.empty() ? table.find(col::compute) : table.findByKey(measure);
    if (!column || !isMeasure(column->spec.unit) || !table.hasNumbers(column->spec))
        throw NothingToDraw("No run has such a figure.");

    const std::string label(measure.empty() ? Metric::deviceTime().label : column->spec.label);
    BarData data{.title = label + " by run", .subtitle = "All runs", .valueLabel = label, .unit = column->spec.unit};
    Rows rows = table.allRows();
    if (rows.size() > maxBars) {
        sortRows(rows, column->value, true);
        rows.resize(maxBars);
        data.subtitle = fmt::format("The greatest {} of {}", maxBars, table.rowCount);
    }
    for (const uint32_t row : rows) {
        data.categories.push_back(
            {.label = runs.digests()[row].name + (runs.isStraggler(row) ? " (straggler)" : ""), .subjects = {}});
        if (measure.empty())
            setComputeAndCommunication(data, table, row);
        else
            data.set("", column->number(row));
    }
    return data;
}

} // namespace layerscope
