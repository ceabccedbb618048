#include "core/analysis/ranking.h"

namespace layerscope {

namespace {

const Column *metricColumn(const Metric &metric, const Table &table)
{
    for (const ColumnId id : metric.own) {
        if (const Column *column = table.find(id))
            return column;
    }
    return nullptr;
}

/// A table is ranked by an inclusive column only where its rows do not nest.
Number totalOfRanked(const Table &table, ColumnId id)
{
    return table.total(id, Overlap::None);
}

Number metricTotal(const Analysis &analysis, const Table &table)
{
    const Column *column = metricColumn(analysis.metric(), table);
    if (!column)
        return std::nullopt;
    return totalOfRanked(table, column->spec);
}

bool isRankedByMetric(const Analysis &analysis, TableId id)
{
    const Metric &metric = analysis.metric();
    if (metricColumn(metric, analysis.table(id)))
        return true;
    // Device time is the device items' own length, under another column's name.
    return id == tables::deviceItems && metric.inclusive && metric.ofItems;
}

} // namespace

const Column *rankColumn(const Analysis &analysis, const Table &table)
{
    if (const Column *column = metricColumn(analysis.metric(), table))
        return column;
    return table.find(table.rankedBy);
}

Number runCost(const Analysis &analysis)
{
    const Metric &metric = analysis.metric();
    const Number inLayers = metricTotal(analysis, analysis.layerCosts());
    if (!metric.inclusive && inLayers)
        return inLayers;
    if (metric.ofItems && !analysis.profile().calls.items.empty())
        return analysis.table(tables::deviceItems).total(metric.ofItems);
    // Modules also span the Python time between operators, so the run's host time is the longer of the two.
    return std::max(inLayers, metricTotal(analysis, analysis.table(tables::operators)));
}

Number layerCoverage(const Analysis &analysis)
{
    return percentOf(metricTotal(analysis, analysis.layerCosts()), runCost(analysis));
}

Ranking rankingOf(const Analysis &analysis, TableId id)
{
    const Table &table = analysis.table(id);
    Ranking ranking;
    ranking.column = rankColumn(analysis, table);
    if (!ranking.column)
        return ranking;

    // Origins share their costs, so the whole is the layers'.
    ranking.whole = totalOfRanked(id == tables::origins ? analysis.layerCosts() : table, ranking.column->spec);
    if (isRankedByMetric(analysis, id)) {
        ranking.label = analysis.metric().label;
        if (analysis.metric().inclusive)
            ranking.percentOfRun = percentOf(ranking.whole, runCost(analysis));
    } else if (id == tables::deviceItems && ranking.unit() == Unit::Micros) {
        ranking.label = Metric::deviceTime().label;
    } else {
        ranking.label = ranking.column->spec.label;
    }
    return ranking;
}

Refs costliest(const Analysis &analysis)
{
    const Table &table = analysis.table(analysis.mainTable());
    if (table.rowCount == 0)
        return {};
    const Column *column = rankColumn(analysis, table);
    return table.subjectsOf(column ? table.greatestRow(column->spec) : 0);
}

Refs chosenOrCostliest(const Analysis &analysis, const Refs &chosen)
{
    return chosen.empty() ? costliest(analysis) : chosen;
}

} // namespace layerscope
