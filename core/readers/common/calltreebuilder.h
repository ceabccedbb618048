#pragma once

#include "core/model/builders.h"
#include "core/support/errors.h"

namespace layerscope {

/// Writes a profile's calls and its merged tree. The reader says what lies inside what, and who launched each device
/// item; finish() then works out every self and total time, in the same way for all formats.
///
///     conv  100 µs on the host            host self 30, device total 50, device self 10
///       relu  70 µs, launches 40 µs       host self 70, device total 40, device self 40
///       (conv itself launches 10 µs)
///
/// A parent must be added before its children. All of it is linear in the number of calls.
class CallTreeBuilder
{
public:
    /// Which of a layer's self times is its cost.
    enum class LayerCost : uint8_t { HostTime, DeviceTime };

    struct NewOperatorCall {
        EventId event;
        /// None for a call that no table lists.
        StringId name;
        StringId shapes = {};
        OperatorCallId parent = {};
        /// From placeOperator(), if the tree shows it.
        NodeId node = {};
        /// As in CallNesting.
        bool isPhase = false;
    };

    explicit CallTreeBuilder(Profile &profile)
        : m_profile(profile), m_calls(profile.calls), m_events(profile.timeline.events), m_nodes(profile)
    {}

    void reserveLayerCalls(size_t count);
    void reserveOperatorCalls(size_t count);

    /// Places it in the tree too, under its parent.
    LayerCallId addLayerCall(EventId event, LayerId layer, LayerCallId parent, LayerCost cost);
    /// For a call that has its `node` from placeLayer().
    LayerCallId addPlacedLayerCall(EventId event, LayerId layer, NodeId node, LayerCallId parent, LayerCost cost);
    OperatorCallId addOperatorCall(const NewOperatorCall &call);
    /// The layer ran inside this operator, with no other layer between them.
    void noteLayerWithin(OperatorCallId around, LayerCallId layer);
    void addItem(const ItemCall &item) { m_calls.items.push_back(item); }

    /// Gives the event its place in the tree, as a root if there is nothing `above`. Where the tree is too deep for one
    /// more level, the event stands for `above`, and the result is none.
    NodeId placeOperator(EventId event, StringId name, NodeId above);
    NodeId placeLayer(EventId event, LayerId layer, NodeId above);
    void placeItem(EventId item, NodeId above);

    // For runtimes that execute a layer as one operator: each layer call, in order, is then also an operator call.
    void addOperatorOfLayer(LayerCallId call, StringId name, StringId shapes = {});
    /// Charges the item to both, and places it under them.
    void addItemOfLayer(EventId item, LayerCallId call);

    /// Until this has been called, the calls' times mean nothing.
    void finish();

    const OperatorCall &operator[](OperatorCallId id) const { return m_calls.operators[id.index()]; }
    OperatorCallId parentOf(OperatorCallId id) const { return m_calls.nesting.operatorParents[id]; }

private:
    Profile &m_profile;
    CallTree &m_calls;
    Events &m_events;
    NodeMerger m_nodes;
};

// These run once for every call of a trace.

inline OperatorCallId CallTreeBuilder::addOperatorCall(const NewOperatorCall &call)
{
    LAYERSCOPE_ASSERT(!call.parent || m_calls.nesting.operatorParents.has(call.parent));
    m_calls.operators.push_back({.event = call.event, .name = call.name, .node = call.node, .shapes = call.shapes});
    m_calls.nesting.isPhase.push_back(call.isPhase);
    return m_calls.nesting.operatorParents.add(call.parent);
}

inline NodeId CallTreeBuilder::placeOperator(EventId event, StringId name, NodeId above)
{
    const NodeId node = m_nodes.child(above, NodeKind::Operator, name);
    m_events.node[event] = node ? node : above;
    return node;
}

inline void CallTreeBuilder::placeItem(EventId item, NodeId above)
{
    m_events.node[item] = m_nodes.child(above, NodeKind::DeviceItem, m_events.name[item]);
}

} // namespace layerscope
