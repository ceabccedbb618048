#include "core/readers/common/calltreebuilder.h"

#include "core/support/errors.h"

#include <algorithm>

namespace layerscope {

namespace {

/// Rounded timestamps can make the children longer than their parent.
Nanos lessChildren(Nanos length, Nanos inChildren)
{
    return std::max<Nanos>(0, length - inChildren);
}

} // namespace

void CallTreeBuilder::reserveOperatorCalls(size_t count)
{
    m_calls.operators.reserve(count);
    m_operatorParents.reserve(count);
    m_isPhase.reserve(count);
}

LayerCallId CallTreeBuilder::addLayerCall(EventId event, LayerId layer, LayerCallId parent, LayerCost cost)
{
    LAYERSCOPE_ASSERT(!parent || m_layerParents.has(parent));
    const NodeId above = parent ? m_events.node[m_calls.layers[parent.index()].event] : NodeId();
    const NodeId node = m_nodes.layer(above, layer);
    m_events.node[event] = node ? node : above;
    m_calls.layers.push_back({.event = event, .layer = layer, .node = node});
    m_layerCosts.push_back(cost);
    return m_layerParents.add(parent);
}

OperatorCallId CallTreeBuilder::addOperatorCall(const NewOperatorCall &call)
{
    LAYERSCOPE_ASSERT(!call.parent || m_operatorParents.has(call.parent));
    m_calls.operators.push_back({.event = call.event, .name = call.name, .node = call.node, .shapes = call.shapes});
    m_isPhase.push_back(call.isPhase);
    return m_operatorParents.add(call.parent);
}

void CallTreeBuilder::addItem(const NewItem &item)
{
    const Nanos length = m_events.duration[item.event];
    m_calls.items.push_back({.event = item.event, .launch = item.launch});
    if (item.layer) {
        LayerCall &call = m_calls.layers[item.layer.index()];
        addTime(call.deviceSelf, length);
        addTime(call.deviceTotal, length);
    }
    if (item.owner) {
        OperatorCall &call = m_calls.operators[item.owner.index()];
        addTime(call.deviceSelf, length);
        addTime(call.deviceTotal, length);
        if (m_events.role[item.event] == Role::Kernel)
            addTime(call.kernelTotal, length);
    }
}

NodeId CallTreeBuilder::placeOperator(EventId event, StringId name, NodeId above)
{
    const NodeId node = m_nodes.child(above, NodeKind::Operator, name);
    m_events.node[event] = node ? node : above;
    return node;
}

void CallTreeBuilder::placeItem(EventId item, NodeId above)
{
    m_events.node[item] = m_nodes.child(above, NodeKind::DeviceItem, m_events.name[item]);
}

void CallTreeBuilder::addOperatorOfLayer(LayerCallId call, StringId name, StringId shapes)
{
    // The two lists run in step, so a layer call's index is its operator call's too.
    LAYERSCOPE_ASSERT(call.index() == m_calls.operators.size());
    const EventId event = m_calls.layers[call.index()].event;
    addOperatorCall({.event = event,
                     .name = name,
                     .shapes = shapes,
                     .parent = OperatorCallId(m_layerParents[call].index()),
                     .node = m_nodes.child(m_events.node[event], NodeKind::Operator, name)});
}

void CallTreeBuilder::addItemOfLayer(EventId item, LayerCallId call)
{
    const OperatorCallId owner(call.index());
    addItem({.event = item, .launch = (*this)[owner].event, .owner = owner, .layer = call});
    placeItem(item, (*this)[owner].node);
}

void CallTreeBuilder::finish()
{
    rollUpLayers();
    rollUpOperators();
}

// Both go backwards, so that a call is complete when it is added to its parent. Until a call is reached, its `hostSelf`
// gathers the time of its children, which spares a second list as long as the calls.

void CallTreeBuilder::rollUpLayers()
{
    for (size_t remaining = m_calls.layers.size(); remaining > 0; --remaining) {
        const size_t i = remaining - 1;
        const LayerCallId id(i);
        LayerCall &call = m_calls.layers[i];
        const Nanos length = m_events.duration[call.event];
        call.hostSelf = lessChildren(length, call.hostSelf);
        call.cost = m_layerCosts[id] == LayerCost::HostTime ? call.hostSelf : call.deviceSelf;
        if (!m_layerParents[id])
            continue;
        LayerCall &parent = m_calls.layers[m_layerParents[id].index()];
        addTime(parent.hostSelf, length);
        addTime(parent.deviceTotal, call.deviceTotal);
    }
}

void CallTreeBuilder::rollUpOperators()
{
    for (size_t remaining = m_calls.operators.size(); remaining > 0; --remaining) {
        const size_t i = remaining - 1;
        const OperatorCallId id(i);
        OperatorCall &call = m_calls.operators[i];
        const Nanos length = m_events.duration[call.event];
        const Nanos inChildren = call.hostSelf;
        call.hostSelf = lessChildren(length, inChildren);
        if (!m_operatorParents[id])
            continue;
        OperatorCall &parent = m_calls.operators[m_operatorParents[id].index()];
        addTime(parent.deviceTotal, call.deviceTotal);
        addTime(parent.kernelTotal, call.kernelTotal);
        if (m_isPhase[id]) {
            addTime(parent.hostSelf, inChildren);
            addTime(parent.deviceSelf, call.deviceSelf);
        } else {
            addTime(parent.hostSelf, length);
        }
    }
}

} // namespace layerscope
