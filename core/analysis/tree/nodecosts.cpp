#include "core/analysis/tree/nodecosts.h"

namespace layerscope {
namespace {

using Costs = IdVector<NodeId, Number>;

const Column *columnOfItems(const Analysis &analysis)
{
    const Column *column = analysis.nodeCosts().find(analysis.metric().ofItems);
    const Column *launched = analysis.nodeCosts().find(col::launched);
    return column && launched ? launched : column;
}

Costs costsIn(const Analysis &analysis, ColumnId ofLayersAndOperators)
{
    const IdVector<NodeId, Node> &nodes = analysis.profile().calls.nodes;
    const Column *ofItems = columnOfItems(analysis);
    const Column *ofOthers = analysis.nodeCosts().find(ofLayersAndOperators);
    Costs costs(nodes.size());
    for (const NodeId id : nodes.ids()) {
        if (const Column *column = nodes[id].kind == NodeKind::DeviceItem ? ofItems : ofOthers)
            costs[id] = column->number(id.index());
    }
    return costs;
}

/// A layer that ran inside an operator stands beside it in the tree. Its cost must not count in both.
void takeOutLayersWithinOperators(const Analysis &analysis, Costs &costs)
{
    const CallTree &calls = analysis.profile().calls;
    const bool onDevice = analysis.metric().inclusive == col::deviceTotal.id;
    for (const auto &[id, around] : calls.nesting.layersWithinOperators) {
        const LayerCall *call = analysis.counted().layers.find(id.index());
        if (!call)
            continue;
        const double micros = toMicros(onDevice ? call->deviceTotal : analysis.filter().lengthOf(call->event));
        for (NodeId at = around; at && calls.nodes[at].kind == NodeKind::Operator; at = calls.nodes[at].parent) {
            if (costs[at])
                costs[at] = std::max(0.0, *costs[at] - micros);
        }
    }
}

/// Calls that overlap, or whose times were rounded, can add up to more than the call around them.
void widenToHoldChildren(const IdVector<NodeId, Node> &nodes, Costs &costs)
{
    Costs inChildren(nodes.size());
    for (size_t i = nodes.size(); i-- > 0;) {
        const NodeId id(i);
        costs[id] = std::max(costs[id], inChildren[id]);
        if (nodes[id].parent)
            accumulate(inChildren[nodes[id].parent], costs[id]);
    }
}

/// For a metric that each layer has for itself alone.
Costs rolledUpLayers(const Analysis &analysis)
{
    const IdVector<NodeId, Node> &nodes = analysis.profile().calls.nodes;
    Costs costs = costsIn(analysis, analysis.metric().own.front());
    // Where cost belongs to layers, a layer's operator is that same execution.
    for (const NodeId id : nodes.ids()) {
        if (!costs[id] && nodes[id].kind == NodeKind::Operator && nodes[id].parent)
            costs[id] = costs[nodes[id].parent];
    }
    // Children come after their parents, so going backwards adds each layer when it is complete.
    for (size_t i = nodes.size(); i-- > 0;) {
        const Node &node = nodes[NodeId(i)];
        if (node.kind == NodeKind::Layer && node.parent)
            accumulate(costs[node.parent], costs[NodeId(i)]);
    }
    return costs;
}

} // namespace

Costs inclusiveCosts(const Analysis &analysis)
{
    const Metric &metric = analysis.metric();
    if (!metric.inclusive)
        return rolledUpLayers(analysis);
    // Where a nested operator is a root of its own, its time is in its caller's total too, but not in its self time.
    const bool bySelfTime = analysis.profile().costModel.rootsOverlap();
    Costs costs = costsIn(analysis, bySelfTime ? metric.own.front() : metric.inclusive);
    takeOutLayersWithinOperators(analysis, costs);
    widenToHoldChildren(analysis.profile().calls.nodes, costs);
    return costs;
}

} // namespace layerscope
