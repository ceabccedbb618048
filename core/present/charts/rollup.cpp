#include "core/present/charts/rollup.h"

#include "core/analysis/ranking.h"
#include "core/support/errors.h"
#include "core/table/query.h"

#include <fmt/format.h>

#include <set>

namespace layerscope {

namespace {

/// Each row counts as one.
constexpr ColumnSpec rowCount{"count", "Count", Unit::Count, Aggregation::Sum};

/// One bar.
struct Group {
    std::string name;
    Rows rows = {};
    Number total = {};
};

/// What the bars add up, under its heading.
Column measureOf(const Analysis &analysis, std::string_view key)
{
    const TableId id = analysis.mainTable();
    const Ranking ranking = rankingOf(analysis, id);
    // A run without any cost, such as an engine that was not timed, can still be counted.
    if (key == countMeasure || (key.empty() && !ranking.whole))
        return {.spec = rowCount.labelled(analysis.kindOf(id).title), .value = [](size_t) { return 1; }};
    if (key.empty())
        return {.spec = ranking.column->spec.aggregatedAs(Aggregation::Sum), .value = ranking.column->value};

    const Column &column = measureCalled(analysis, id, key);
    if (canBeAddedUp(analysis, column.spec))
        return {.spec = column.spec.aggregatedAs(Aggregation::Sum), .value = column.value};
    if (column.spec.aggregation == Aggregation::Inclusive)
        throw NothingToDraw(fmt::format(
            "“{}” includes what is nested inside, so a sum would count that twice. Choose a self time.", key));
    throw NothingToDraw(fmt::format("“{}” cannot be added up. The chart `layers` draws it for each {}.", key,
                                    analysis.kindOf(id).noun));
}

/// The greatest first.
std::vector<Group> groupsOf(const Table &table, ColumnId category, const Column &measure)
{
    std::vector<Group> groups;
    for (auto &[name, rows] : rowsByText(table, table.allRows(), category)) {
        const Number total = aggregate(measure, rows).number();
        groups.push_back({.name = name.empty() ? "unknown" : name, .rows = std::move(rows), .total = total});
    }
    std::ranges::stable_sort(groups, std::greater(), &Group::total);
    return groups;
}

/// The groups that do not fit share the last bar.
void gatherOthers(std::vector<Group> &groups, size_t maxBars, const Column &measure)
{
    LAYERSCOPE_ASSERT(maxBars > 0);
    if (groups.size() <= maxBars)
        return;
    Group &others = groups[maxBars - 1];
    others.name = fmt::format("{} others", groups.size() - maxBars + 1);
    for (size_t i = maxBars; i < groups.size(); ++i)
        appendAll(others.rows, groups[i].rows);
    others.total = aggregate(measure, others.rows).number();
    groups.resize(maxBars);
}

bool mixesPrecisions(const Network &network)
{
    std::set<std::string_view> precisions;
    for (const Layer &layer : network.layers) {
        if (!layer.precision.empty())
            precisions.insert(layer.precision);
    }
    return precisions.size() > 1;
}

/// What divides each bar into parts; none where that would tell nothing.
std::optional<ColourBy> stackingOf(const Network &network, ColumnId category)
{
    if (category == col::precision.id || category == col::outputPrecision.id)
        return ColourBy::Type;
    if (mixesPrecisions(network))
        return ColourBy::Precision;
    return std::nullopt;
}

Refs subjectsOf(const Table &table, const Rows &rows)
{
    Refs subjects;
    for (const uint32_t row : rows)
        appendAll(subjects, table.subjectsOf(row));
    return subjects;
}

} // namespace

bool canBeAddedUp(const Analysis &analysis, const ColumnSpec &measure)
{
    if (measure.aggregation != Aggregation::Inclusive)
        return measure.aggregation != Aggregation::None;
    const CallNesting &nesting = analysis.profile().calls.nesting;
    const auto isSet = [](auto parent) { return bool(parent); };
    if (analysis.mainTable() == tables::layers)
        return std::ranges::none_of(nesting.layerParents, isSet);
    return std::ranges::none_of(nesting.operatorParents, isSet);
}

bool hasCategory(const Analysis &analysis, ColumnId category)
{
    const Table &table = analysis.table(analysis.mainTable());
    return std::ranges::any_of(table.allRows(), [&](uint32_t row) { return !table.text(category, row).empty(); });
}

BarData rollUp(const Analysis &analysis, ColumnId category, const BarOptions &options)
{
    const Table &table = analysis.table(analysis.mainTable());
    const std::string_view noun = analysis.kindOf(analysis.mainTable()).noun;
    if (!hasCategory(analysis, category))
        throw NothingToDraw(fmt::format("This run does not say which {} any {} has.", category.key(), noun));

    const Column measure = measureOf(analysis, options.measure);
    const Number inRows = aggregate(measure, table.allRows()).number();
    const Ranking ranking = rankingOf(analysis, analysis.mainTable());
    const bool isRanked = ranking.column && measure.spec.id == ranking.column->spec.id;
    const Number whole = isRanked ? ranking.whole : inRows;
    std::vector<Group> groups = groupsOf(table, category, measure);
    // Bars of no length would only crowd the others.
    if (groups.front().total > 0.0)
        std::erase_if(groups, [](const Group &group) { return group.total == 0.0; });
    gatherOthers(groups, options.maxBars, measure);

    const std::optional<ColourBy> stacking = stackingOf(analysis.profile().network, category);
    const bool barsAreTypes = category == col::type.id;
    BarData data{.title = fmt::format("{} by {}", measure.spec.label, lowerCase(table.at(category).spec.label)),
                 .subtitle = counted(table.rowCount, noun),
                 .valueLabel = std::string(measure.spec.label),
                 .unit = measure.spec.unit,
                 .colourBy = stacking.value_or(barsAreTypes ? ColourBy::Type : ColourBy::Series),
                 .hasLegend = stacking.has_value()};
    if (measure.spec.id != rowCount.id)
        data.subtitle += ", in all " + formatAmount(inRows, data.unit);
    if (formatQuantity(whole, data.unit) != formatQuantity(inRows, data.unit))
        data.subtitle += " of the run's " + formatQuantity(whole, data.unit);

    for (const Group &group : groups) {
        const std::string note =
            fmt::format("{}, {} of {}", counted(group.rows.size(), noun),
                        formatQuantity(percentOf(group.total, whole), Unit::Percent), formatQuantity(whole, data.unit));
        data.categories.push_back({.label = group.name, .subjects = subjectsOf(table, group.rows), .note = note});
        if (!stacking) {
            data.set(barsAreTypes ? group.name : "", group.total);
            continue;
        }
        for (const auto &[part, rows] : rowsByText(table, group.rows, colourColumn(*stacking)))
            data.set(part, aggregate(measure, rows).number());
    }
    return data;
}

} // namespace layerscope
