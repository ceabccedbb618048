#include "core/analysis/ranking.h"

#include "core/report/quantities.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <fmt/core.h>

namespace layerscope {
namespace {

const Column *metricColumn(const Metric &metric, const Table &table)
{
    for (const std::string_view id : metric.own) {
        if (const Column *column = table.find(id))
            return column;
    }
    return nullptr;
}

Number metricSum(const Analysis &analysis, const Table &table)
{
    const Column *column = metricColumn(analysis.metric(), table);
    return column ? table.sum(column->spec.id) : std::nullopt;
}

} // namespace

const Column *rankColumn(const Analysis &analysis, const Table &table)
{
    const Column *column = metricColumn(analysis.metric(), table);
    return column ? column : table.find(table.rankedBy);
}

Number runCost(const Analysis &analysis)
{
    const Metric &metric = analysis.metric();
    const Number inLayers = metricSum(analysis, analysis.layerCosts());
    if (metric.inclusive.empty() && inLayers)
        return inLayers;
    if (!metric.ofItems.empty() && !analysis.profile().itemCalls.empty())
        return analysis.table(TableId::DeviceItems).sum(metric.ofItems);
    // Modules also span the Python time between operators, so the run's host time is the longer of the two.
    return std::max(inLayers, metricSum(analysis, analysis.table(TableId::Operators)));
}

Number layerCoverage(const Analysis &analysis)
{
    return percentOf(metricSum(analysis, analysis.layerCosts()), runCost(analysis));
}

Ranking rankingOf(const Analysis &analysis, TableId id)
{
    const Table &table = analysis.table(id);
    Ranking ranking;
    ranking.column = rankColumn(analysis, table);
    if (!ranking.column)
        return ranking;
    const Metric &metric = analysis.metric();
    const bool byMetric = metricColumn(metric, table) ||
                          (id == TableId::DeviceItems && !metric.inclusive.empty() && !metric.ofItems.empty());
    ranking.label = byMetric                                                       ? metric.label
                    : id == TableId::DeviceItems && ranking.unit() == Unit::Micros ? "Device time"
                                                                                   : ranking.column->spec.label;
    ranking.whole = (id == TableId::Origins ? analysis.layerCosts() : table).sum(ranking.column->spec.id);
    if (!ranking.whole)
        return ranking;
    ranking.caption =
        fmt::format("Shares are of {} {}", formatQuantity(*ranking.whole, ranking.unit()), inSentence(ranking.label));
    const Number inside =
        byMetric && !metric.inclusive.empty() ? percentOf(ranking.whole, runCost(analysis)) : std::nullopt;
    if (id == TableId::Origins)
        ranking.caption += "; fused origins each show the cost that they share";
    else if (inside && *inside < 99.5)
        ranking.caption += fmt::format("; {} of the run's lies outside any {}",
                                       formatQuantity(100 - *inside, Unit::Percent), nameOf(id).noun);
    return ranking;
}

Table withShares(const Analysis &analysis, TableId id)
{
    Table table = analysis.table(id);
    table.dropEmptyColumns();
    const Ranking ranking = rankingOf(analysis, id);
    Column *ranked = ranking.column ? table.find(ranking.column->spec.id) : nullptr;
    if (!ranked || !ranking.whole)
        return table;
    if (Column *percent = table.find(col::percent.id))
        percent->spec.shown = Shown::OnRequest;
    const Column cost{ranked->spec.main(), ranked->value};
    const Column share{
        id == TableId::Origins ? col::share.unsummed() : col::share,
        [read = cost.value, whole = ranking.whole](size_t row) { return percentOf(read(row).number(), whole); }};
    // The figure that ranks comes first among the numbers, so that it shows in a narrow dock.
    table.remove(cost.spec.id);
    const auto firstNumber = std::ranges::find_if(table.columns, [](const Column &column) {
        return column.spec.unit != Unit::Text && column.spec.unit != Unit::Label;
    });
    table.columns.insert(firstNumber, {cost, share});
    return table;
}

Table unmeasuredFirst(const Analysis &analysis, const Table &table, const Ranking &ranking)
{
    const Profile &profile = analysis.profile();
    if (std::ranges::none_of(profile.layers, &Layer::unmeasured))
        return table;
    Rows rows = table.allRows();
    std::ranges::stable_partition(rows, [&](uint32_t row) {
        const LayerId layer = table.subjectsOf(row).front().layer();
        return layer ? profile.layers[layer].unmeasured : !ranking.cost(row);
    });
    return table.select(std::move(rows));
}

Refs costliest(const Analysis &analysis)
{
    const Table &table = analysis.table(analysis.profile().defaultTable());
    const Column *column = rankColumn(analysis, table);
    if (table.rowCount == 0)
        return {};
    return table.subjectsOf(
        column ? std::ranges::max(table.allRows(), {}, [&](uint32_t row) { return column->number(row); }) : 0);
}

Refs chosenOrCostliest(const Analysis &analysis, const Refs &chosen)
{
    return chosen.empty() ? costliest(analysis) : chosen;
}

std::string inSentence(std::string_view label)
{
    const bool isAcronym = label.size() > 1 && toLower(label[1]) != label[1];
    return isAcronym ? std::string(label) : lowerCase(label);
}

} // namespace layerscope
