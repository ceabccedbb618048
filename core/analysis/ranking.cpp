#include "core/analysis/ranking.h"

namespace layerscope {

namespace {

const Column *metricColumn(const Metric &metric, const Table &table)
{
    if (const Column *ofItems = metric.inclusive ? nullptr : table.find(metric.ofItems))
        return ofItems;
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

Number metricTotal(const Metric &metric, const Table &table)
{
    const Column *column = metricColumn(metric, table);
    if (!column)
        return std::nullopt;
    return totalOfRanked(table, column->spec);
}

bool isRankedByMetric(const Analysis &analysis, TableId id)
{
    const Metric &metric = analysis.metric();
    // Device time is the items' own length, under another column's name. No other time is sure to include them all.
    if (id == tables::deviceItems && !analysis.profile().calls.items.empty())
        return metric.inclusive && metric.ofItems;
    return metricColumn(metric, analysis.table(id)) && !analysis.kindOf(id).exceedsRunCost;
}

template <class Call, class CallId>
void addOutermost(const Profile &profile, const std::vector<Call> &calls, const IdVector<CallId, CallId> &parents,
                  std::map<TrackId, Spans> &byThread)
{
    const Events &events = profile.timeline.events;
    for (const CallId id : parents.ids()) {
        const EventId event = calls[id.index()].event;
        if (!parents[id])
            byThread[events.track[event]].push_back(events.span(event));
    }
}

/// The host time in scope that lies in a module but in no operator: Python's, between the calls.
double microsOnlyInModules(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const auto lengthInScope = [&](const std::map<TrackId, Spans> &byThread) {
        Nanos length = 0;
        for (const auto &[track, spans] : byThread)
            addTime(length, overlapOf(merged(spans), analysis.filter().hostSpans()));
        return length;
    };
    std::map<TrackId, Spans> covered;
    addOutermost(profile, profile.calls.operators, profile.calls.nesting.operatorParents, covered);
    const Nanos inOperators = lengthInScope(covered);
    addOutermost(profile, profile.calls.layers, profile.calls.nesting.layerParents, covered);
    return toMicros(lengthInScope(covered) - inOperators);
}

/// The self time of the layers that nest among the operators, which no row of theirs has.
double microsOfLayersAmongOperators(const Analysis &analysis)
{
    Nanos sum = 0;
    for (const OperatorCall &call : analysis.counted().operators) {
        if (!call.name && analysis.profile().timeline.events.role[call.event] == Role::Layer)
            addTime(sum, call.hostSelf);
    }
    return toMicros(sum);
}

} // namespace

const Column *rankColumn(const Analysis &analysis, const Table &table)
{
    if (const Column *column = metricColumn(analysis.metric(), table))
        return column;
    return table.find(table.rankedBy);
}

const Column *layerTimeColumn(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    // Where layers run on both host and device, only their own time can set them beside each other.
    if (!profile.calls.layers.empty() && !profile.costModel.layersAreModules())
        return &analysis.layerCosts().at(col::total);
    const Metric &first = analysis.run()->metrics.front();
    return first.unit == analysis.timeUnit() ? metricColumn(first, analysis.layerCosts()) : nullptr;
}

Number findRunCost(const Analysis &analysis, const Metric &metric)
{
    const Profile &profile = analysis.profile();
    const Number inLayers = metricTotal(metric, analysis.layerCosts());
    if (!metric.inclusive)
        return inLayers;
    if (metric.ofItems && !profile.calls.items.empty()) {
        const Table &items = analysis.table(tables::deviceItems);
        return items.total(items.rankedBy);
    }
    Number cost = metricTotal(metric, analysis.table(tables::operators));
    if (const double inLayersAlone = microsOfLayersAmongOperators(analysis); inLayersAlone > 0)
        accumulate(cost, inLayersAlone);
    if (inLayers && profile.costModel.layersAreModules())
        accumulate(cost, microsOnlyInModules(analysis));
    return cost ? cost : inLayers;
}

Number layerCoverage(const Analysis &analysis)
{
    return percentOf(metricTotal(analysis.metric(), analysis.layerCosts()), analysis.runCost());
}

Ranking rankingOf(const Analysis &analysis, TableId id)
{
    const Table &table = analysis.table(id);
    Ranking ranking;
    ranking.column = rankColumn(analysis, table);
    if (!ranking.column)
        return ranking;

    if (analysis.kindOf(id).dividesRunCost) {
        ranking.label = analysis.metric().label;
        ranking.whole = analysis.runCost();
        ranking.isOfRun = true;
        ranking.percentInRows = 100;
        return ranking;
    }

    // Origins share their costs, so the whole is the layers'.
    const Number inRows = totalOfRanked(id == tables::origins ? analysis.layerCosts() : table, ranking.column->spec);
    ranking.isOfRun = isRankedByMetric(analysis, id);
    ranking.whole = ranking.isOfRun ? analysis.runCost() : inRows;
    ranking.percentInRows = percentOf(inRows, ranking.whole);
    if (ranking.isOfRun) {
        ranking.label = analysis.metric().label;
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
