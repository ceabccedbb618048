#pragma once

#include "core/readers/common/calltreebuilder.h"
#include "core/readers/common/nesting.h"
#include "core/readers/pytorch/layerindex.h"
#include "core/readers/pytorch/recording.h"

namespace layerscope::pytorch {

/// Adds a trace's host calls to its profile, and then says what lies around any of them.
///
/// There are three kinds of host slice, each of which nests on its own: layers, operators with the user's annotations,
/// and calls of the device's runtime. They are joined by time. A module's annotation and a compiled graph's call site
/// are of the first two kinds at once.
class HostCalls
{
public:
    /// What lies around a call of the device's runtime.
    struct Surroundings {
        /// The operator or annotation that is charged with what it launches.
        OperatorCallId owner;
        LayerCallId layer;
        /// The nearest operator, unless the layer lies inside that.
        OperatorCallId operatorInLayer;
        /// That of the inner of those two.
        NodeId node;
    };

    HostCalls(Recording &recording, Profile &profile, SiteFinder &sites, const Task &task);

    Surroundings around(EventId runtimeCall) { return around(runtimeCall, m_layerCursors); }
    /// The same for several threads at once.
    Surroundings around(EventId runtimeCall, Nesting::Cursors &cursors) const;
    /// For an operator or annotation that launches work itself.
    Surroundings within(OperatorCallId call) const;
    LayerCallId layerCallAt(Recording::Moment moment);
    OperatorCallId operatorCallAt(Recording::Moment moment);
    /// The innermost layer call that an operator or annotation is, or lies in.
    LayerCallId layerCallOf(OperatorCallId call) const { return m_contexts[call].layer; }
    /// The call itself; or for an annotation, the nearest operator around it.
    OperatorCallId nearestOperatorOf(OperatorCallId call) const;
    /// The runtime's calls, less those that it makes of its driver.
    std::vector<EventId> outerRuntimeCalls() const;

    CallTreeBuilder &builder() { return m_builder; }
    LayerIndex &layers() { return m_layerIndex; }

private:
    /// Where an operator or annotation stands.
    struct Context {
        OperatorCallId nearestOperator;
        LayerCallId layer;
        NodeId node;
    };

    OperatorCallId operatorCallOf(EventId event) const { return event ? m_operatorCalls[event] : OperatorCallId(); }
    LayerCallId layerCallOf(EventId event) const { return event ? m_layerCalls[event] : LayerCallId(); }
    LayerCallId layerCallAround(EventId event, Nesting::Cursors &cursors) const;
    OperatorCallId operatorIn(LayerCallId layer, OperatorCallId around) const;
    NodeId nodeAbove(OperatorCallId around, LayerCallId layer) const;
    OperatorCallId ownerOf(EventId runtimeCall) const;

    void addLayers(const std::map<EventId, SiteRef> &sites);
    void addOperators();
    void addOperator(EventId event, StringId name);
    void noteLayersWithinOperators();
    void addRuntimeCalls();

    Recording &m_recording;
    Profile &m_profile;
    Events &m_events;
    CallTreeBuilder m_builder;
    LayerIndex m_layerIndex;
    StringId m_noShapes;

    /// Operators and runtime calls share this.
    Parents m_parents;
    Nesting m_operators;
    Nesting m_runtimeCalls;
    IdVector<EventId, OperatorCallId> m_operatorCalls;
    IdVector<OperatorCallId, Context> m_contexts;
    /// For each runtime call. They follow the operators in the profile's list.
    std::vector<OperatorCallId> m_owners;

    // These stay empty in a trace without layers.
    Parents m_layerParents;
    std::optional<Nesting> m_layers;
    Nesting::Cursors m_layerCursors;
    IdVector<EventId, LayerCallId> m_layerCalls;
};

} // namespace layerscope::pytorch
