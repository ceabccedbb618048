#include "core/present/charts/heatmap.h"

#include "core/present/showntables.h"
#include "core/present/whytext.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

ColumnSpec chosenColumn(const Analysis &analysis, std::string_view measure)
{
    const std::vector<ColumnSpec> columns = perCoreColumns(analysis);
    if (columns.empty())
        throw NothingToDraw("No layer has a figure for each core. An NPU's counters give those.");
    Names keys;
    for (const ColumnSpec &spec : columns) {
        if (measure.empty() || measure == spec.id.key() || measure == spec.perCoreOf.key())
            return spec;
        keys.emplace_back(spec.perCoreOf.key());
    }
    throw NothingToDraw(fmt::format("No layer has “{}” for each core. They have: {}", measure, join(keys, ", ")));
}

double greatestOf(const HeatmapData::Row &row)
{
    return std::ranges::max(row.values).value_or(0);
}

double meanOf(const HeatmapData::Row &row)
{
    Number sum;
    for (const Number &value : row.values)
        accumulate(sum, value);
    return sum.value_or(0) / static_cast<double>(row.values.size());
}

} // namespace

std::vector<ColumnSpec> perCoreColumns(const Analysis &analysis)
{
    std::vector<ColumnSpec> found;
    for (const Column &column : analysis.layerCosts().columns) {
        if (column.spec.perCoreOf && analysis.layerCosts().hasNumbers(column.spec.perCoreOf))
            found.push_back(column.spec);
    }
    return found;
}

HeatmapData coreHeatmap(const Analysis &analysis, std::string_view measure, size_t maxRows)
{
    const ColumnSpec spec = chosenColumn(analysis, measure);
    const Table &layers = analysis.layerCosts();
    HeatmapData data{.title = std::string(spec.label), .subtitle = {}, .unit = spec.unit, .remarkHeading = "Evenness"};
    double allGreatest = 0;
    double allMeans = 0;
    for (size_t i = 0; i < layers.rowCount; ++i) {
        const Value value = layers.value(spec, i);
        if (!value.numbers() || value.numbers()->empty())
            continue;
        HeatmapData::Row row{.label = labelOfRow(analysis, layers, i),
                             .subjects = layers.subjectsOf(i),
                             .values = {value.numbers()->begin(), value.numbers()->end()},
                             .remark = {}};
        row.remark = formatQuantity(percentOf(meanOf(row), greatestOf(row)), Unit::Percent);
        allGreatest += greatestOf(row);
        allMeans += meanOf(row);
        while (data.columns.size() < row.values.size())
            data.columns.push_back(fmt::format("Core {}", data.columns.size()));
        data.rows.push_back(std::move(row));
    }
    std::ranges::stable_sort(data.rows, std::greater(), greatestOf);
    const size_t measured = data.rows.size();
    data.rows.resize(std::min(measured, maxRows));

    data.subtitle = data.rows.size() < measured
                        ? fmt::format("The greatest {} of {}", data.rows.size(), counted(measured, "layer"))
                        : "All " + counted(measured, "layer");
    if (measured < layers.rowCount)
        data.subtitle += fmt::format("; {} more without a figure", layers.rowCount - measured);
    data.subtitle += fmt::format(". Evenness is the average core against the busiest: {} over all layers. ",
                                 formatQuantity(percentOf(allMeans, allGreatest), Unit::Percent));
    data.subtitle += verdictOnWork(analysis);
    return data;
}

} // namespace layerscope
