#include "core/readers/nsight/threads.h"

#include "core/support/containers.h"
#include "core/support/parts.h"

namespace layerscope::nsight {

namespace {

std::vector<EventId> slicesOf(const Recording &recording)
{
    return idsWhere<EventId>(recording.hostEventCount(), [&](EventId event) {
        return !recording.isRange(event) || recording.ranges[event].kind != RangeKind::TimelineOnly;
    });
}

bool isLayerOfRuntime(RangeKind kind)
{
    return kind == RangeKind::EngineLayer || kind == RangeKind::Module || kind == RangeKind::OnnxNode;
}

} // namespace

Threads::Threads(Recording &recording, const Engine &engine, Profile &profile)
    : m_recording(recording), m_events(profile.timeline.events), m_parents(recording.hostEventCount()),
      m_all(m_events, slicesOf(recording), m_parents), m_layersAbove(recording.ranges.size()),
      m_layerParents(recording.ranges.size()), m_outermost(recording.ranges.size())
{
    classifyLibraryRanges(engine, profile.strings);
    giveRoles();
    for (const EventId event : order()) {
        if (!recording.isRange(event))
            continue;
        m_layersAbove[event] = layerAbove(event);
        m_outermost[event] = outermostAround(event);
        if (m_events.role[event] == Role::Layer)
            m_layerRanges.push_back(event);
    }
    std::vector<EventId> byId = m_layerRanges;
    std::ranges::sort(byId);
    m_layers.emplace(m_events, std::move(byId), m_layerParents);
}

void Threads::classifyLibraryRanges(const Engine &engine, StringPool &strings)
{
    IdVector<EventId, bool> isInInference(m_recording.ranges.size());
    for (const EventId event : order()) {
        if (!m_recording.isRange(event))
            continue;
        Range &range = m_recording.ranges[event];
        const EventId above = rangeAbove(event);
        isInInference[event] =
            above && (isInInference[above] || m_recording.ranges[above].kind == RangeKind::Inference);
        if (range.kind != RangeKind::Library)
            continue;
        range.kind = kindInDomain(strings[range.detail], strings[range.name], isInInference[event]);
        if (const auto *entry = range.kind == RangeKind::EngineLayer ? engine.entryOf(strings[range.name]) : nullptr) {
            range.name = strings.intern(entry->name);
            m_events.name[event] = range.name;
        }
    }
}

void Threads::giveRoles()
{
    // The user's own ranges are the layers only for lack of any others.
    const bool takesOwn = std::ranges::none_of(m_recording.ranges, isLayerOfRuntime, &Range::kind);
    for (const EventId event : m_recording.ranges.ids()) {
        const RangeKind kind = m_recording.ranges[event].kind;
        Role &role = m_events.role[event];
        if (isLayerOfRuntime(kind) || (kind == RangeKind::Own && takesOwn))
            role = Role::Layer;
        else if (kind == RangeKind::Operator)
            role = Role::Operator;
        else if (kind == RangeKind::Step)
            role = Role::Step;
        else if (kind != RangeKind::TimelineOnly)
            role = Role::Annotation;
    }
}

EventId Threads::rangeAbove(EventId event) const
{
    EventId above = m_parents[event];
    while (above && !m_recording.isRange(above))
        above = m_parents[above];
    return above;
}

EventId Threads::layerAbove(EventId event) const
{
    const EventId above = rangeAbove(event);
    return !above || m_events.role[above] == Role::Layer ? above : m_layersAbove[above];
}

EventId Threads::outermostAround(EventId event) const
{
    if (const EventId above = rangeAbove(event))
        return m_outermost[above];
    while (m_parents[event])
        event = m_parents[event];
    return event;
}

EventId Threads::layerHolding(EventId event)
{
    if (const EventId own = layerAbove(event))
        return own;
    const TrackId *main = pointerTo(m_recording.mainThreads, m_events.track[event]);
    return main ? layerAt({.thread = *main, .time = m_events.start[outermostAround(event)]}) : EventId();
}

bool Threads::isCaptured(EventId range) const
{
    const TrackId thread = m_events.track[range];
    const auto next = std::ranges::lower_bound(m_recording.captures,
                                               Recording::Moment{.thread = thread, .time = m_events.start[range]});
    return next != m_recording.captures.end() && next->thread == thread && next->time < m_events.end(range);
}

} // namespace layerscope::nsight
