#include "core/present/charts/rollup.h"

#include "core/analysis/ranking.h"
#include "core/support/errors.h"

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
    const Table &table = analysis.table(id);
    const Ranking ranking = rankingOf(analysis, id);
    const Column *column = key.empty() ? ranking.column : table.findByKey(key);
    // A run without the figure, such as an engine that was not timed, can still be counted.
    if (key == countMeasure || !column || !table.hasNumbers(column->spec))
        return {.spec = rowCount.labelled(analysis.kindOf(id).title), .value = [](size_t) { return 1; }};

    // The chart is one of sums, so it adds up whichever column the user names.
    Column measure{.spec = column->spec.aggregatedAs(Aggregation::Sum), .value = column->value};
    if (key.empty())
        measure.spec.label = ranking.label;
    return measure;
}

std::map<std::string, Rows> rowsByText(const Table &table, const Rows &rows, ColumnId column)
{
    std::map<std::string, Rows> byText;
    for (const uint32_t row : rows)
        byText[table.text(column, row)].push_back(row);
    return byText;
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

std::vector<ColumnSpec> categoryColumns(const Analysis &analysis)
{
    const Table &table = analysis.table(analysis.mainTable());
    std::vector<ColumnSpec> found;
    for (const Column &column : table.columns) {
        const bool namesTheRow = &column == &table.columns.front();
        if (column.spec.unit != Unit::Text || namesTheRow || column.spec.id == col::origins.id)
            continue;
        std::map<std::string, Rows> values = rowsByText(table, table.allRows(), column.spec);
        values.erase("");
        const bool hasOwnChart = column.spec.id == col::type.id || column.spec.id == col::precision.id;
        const bool divides = values.size() > 1 && values.size() <= table.rowCount / 2;
        if (divides || (hasOwnChart && !values.empty()))
            found.push_back(column.spec);
    }
    return found;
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
    const Number whole = aggregate(measure, table.allRows()).number();
    std::vector<Group> groups = groupsOf(table, category, measure);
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
        data.subtitle += ", in all " + formatQuantity(whole, data.unit);

    for (const Group &group : groups) {
        const std::string note = fmt::format("{}, {} of all", counted(group.rows.size(), noun),
                                             formatQuantity(percentOf(group.total, whole), Unit::Percent));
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
