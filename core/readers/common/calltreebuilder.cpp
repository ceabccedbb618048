#include "core/readers/common/calltreebuilder.h"

#include "core/model/calltimes.h"
#include "core/support/errors.h"
#include "core/support/parts.h"

#include <algorithm>

namespace layerscope {

void CallTreeBuilder::reserveLayerCalls(size_t count)
{
    m_calls.layers.reserve(count);
    m_calls.nesting.layerParents.reserve(count);
}

void CallTreeBuilder::reserveOperatorCalls(size_t count)
{
    reserveTouched(m_calls.operators, count);
    reserveTouched(m_calls.nesting.operatorParents, count);
    m_calls.nesting.isPhase.reserve(count);
}

LayerCallId CallTreeBuilder::addLayerCall(EventId event, LayerId layer, LayerCallId parent, LayerCost cost)
{
    LAYERSCOPE_ASSERT(!parent || m_calls.nesting.layerParents.has(parent));
    const NodeId above = parent ? m_events.node[m_calls.layers[parent.index()].event] : NodeId();
    return addPlacedLayerCall(event, layer, placeLayer(event, layer, above), parent, cost);
}

NodeId CallTreeBuilder::placeLayer(EventId event, LayerId layer, NodeId above)
{
    const NodeId node = m_nodes.layer(above, layer);
    m_events.node[event] = node ? node : above;
    return node;
}

LayerCallId CallTreeBuilder::addPlacedLayerCall(EventId event, LayerId layer, NodeId node, LayerCallId parent,
                                                LayerCost cost)
{
    m_calls.layers.push_back({.event = event, .layer = layer, .node = node});
    m_calls.nesting.costsDeviceTime.push_back(cost == LayerCost::DeviceTime);
    return m_calls.nesting.layerParents.add(parent);
}

void CallTreeBuilder::noteLayerWithin(OperatorCallId around, LayerCallId layer)
{
    m_calls.nesting.layersWithinOperators.emplace_back(layer, (*this)[around].node);
}

void CallTreeBuilder::addOperatorOfLayer(LayerCallId call, StringId name, StringId shapes)
{
    // The two lists run in step, so a layer call's index is its operator call's too.
    LAYERSCOPE_ASSERT(call.index() == m_calls.operators.size());
    const EventId event = m_calls.layers[call.index()].event;
    const OperatorCallId parent(m_calls.nesting.layerParents[call].index());
    if (parent)
        noteLayerWithin(parent, call);
    addOperatorCall({.event = event,
                     .name = name,
                     .shapes = shapes,
                     .parent = parent,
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
    workOutWholeTimes(m_profile);
}

} // namespace layerscope
