#pragma once

#include "core/readers/common/nesting.h"
#include "core/readers/nsight/engine.h"
#include "core/readers/nsight/recording.h"

namespace layerscope::nsight {

/// How the ranges and calls of each thread nest, and which layer range holds each.
class Threads
{
public:
    /// Settles the ranges' kinds and roles, and gives an engine's layers the names that its layer file has.
    Threads(Recording &recording, const Engine &engine, Profile &profile);
    Threads(const Threads &) = delete;
    Threads &operator=(const Threads &) = delete;

    /// The ranges and calls, by thread and start. Parents come before their children.
    const std::vector<EventId> &order() const { return m_all.order(); }
    /// The layer ranges among them.
    const std::vector<EventId> &layerRanges() const { return m_layerRanges; }
    EventId parentOf(EventId event) const { return m_parents[event]; }
    /// The nearest range above it.
    EventId rangeAbove(EventId event) const;
    /// The nearest layer range above it on its own thread.
    EventId layerAbove(EventId event) const;
    /// The same; but on a backward thread, failing that, the one that the main thread is in.
    EventId layerHolding(EventId event);
    EventId layerAt(Recording::Moment moment) { return m_layers->innermostAt(moment.thread, moment.time); }
    /// Whether the nodes of a graph were created in it. Then its work did not run.
    bool isCaptured(EventId range) const;

private:
    void classifyLibraryRanges(const Engine &engine, StringPool &strings);
    void giveRoles();
    /// The range or call, which may be the event itself.
    EventId outermostAround(EventId event) const;

    Recording &m_recording;
    Events &m_events;
    Parents m_parents;
    Nesting m_all;
    std::vector<EventId> m_layerRanges;
    /// For each range, the nearest layer range above it.
    Parents m_layersAbove;
    /// The layer ranges by themselves, to find the one at a moment.
    Parents m_layerParents;
    std::optional<Nesting> m_layers;
    /// For each range, as outermostAround().
    Parents m_outermost;
};

} // namespace layerscope::nsight
