#include "core/analysis/host/hostindex.h"

namespace layerscope {

namespace {

template <class IdType>
IdType asId(std::optional<size_t> index)
{
    return index ? IdType(*index) : IdType();
}

} // namespace

void SliceFinder::add(TrackId track, EventId event, size_t value)
{
    std::vector<Slice> &slices = m_tracks[track];
    uint32_t parent = slices.empty() ? noParent : static_cast<uint32_t>(slices.size() - 1);
    while (parent != noParent && m_events.end(slices[parent].event) <= m_events.start[event])
        parent = slices[parent].parent;
    slices.push_back({.event = event, .parent = parent, .value = static_cast<uint32_t>(value)});
}

template <class Test>
std::optional<size_t> SliceFinder::innermost(TrackId track, Nanos time, Test test) const
{
    const std::vector<Slice> &slices = m_tracks[track];
    const auto next =
        std::ranges::upper_bound(slices, time, {}, [this](const Slice &slice) { return m_events.start[slice.event]; });
    uint32_t place = next == slices.begin() ? noParent : static_cast<uint32_t>(next - slices.begin() - 1);
    while (place != noParent && !test(m_events.span(slices[place].event)))
        place = slices[place].parent;
    if (place == noParent)
        return std::nullopt;
    return slices[place].value;
}

std::optional<size_t> SliceFinder::at(TrackId track, Nanos time) const
{
    return innermost(track, time, [time](Span slice) { return slice.contains(time); });
}

std::optional<size_t> SliceFinder::covering(TrackId track, Span span) const
{
    // Whatever covers more than half holds the middle.
    return innermost(track, span.start + span.length() / 2,
                     [span](Span slice) { return cut(slice, span).length() > span.length() / 2; });
}

HostIndex::HostIndex(const Profile &profile)
    : m_profile(profile), m_operators(profile.timeline), m_runtimeCalls(profile.timeline), m_modules(profile.timeline)
{
    const Events &events = profile.timeline.events;
    for (size_t i = 0; i < profile.calls.operators.size(); ++i) {
        const EventId event = profile.calls.operators[i].event;
        if (events.role[event] == Role::Call)
            m_runtimeCalls.add(events.track[event], event, i);
        else if (events.role[event] != Role::Replayed)
            m_operators.add(events.track[event], event, i);
    }
    for (const LayerCall &call : profile.calls.layers) {
        if (events.role[call.event] != Role::Replayed && profile.network.layers[call.layer].isModule())
            m_modules.add(events.track[call.event], call.event, call.layer.index());
    }
}

OperatorCallId HostIndex::operatorAt(TrackId track, Nanos time) const
{
    return asId<OperatorCallId>(m_operators.at(track, time));
}

OperatorCallId HostIndex::callCovering(TrackId track, Span span) const
{
    if (const std::optional<size_t> call = m_runtimeCalls.covering(track, span))
        return OperatorCallId(*call);
    return asId<OperatorCallId>(m_operators.covering(track, span));
}

LayerId HostIndex::moduleAt(TrackId track, Nanos time) const
{
    return asId<LayerId>(m_modules.at(track, time));
}

OperatorCallId HostIndex::outermostOperator(OperatorCallId call) const
{
    OperatorCallId outermost = call;
    for (; call; call = m_profile.calls.nesting.operatorParents[call]) {
        if (contains(m_profile.strings[m_profile.calls.operators[call.index()].name], "::"))
            outermost = call;
    }
    return outermost;
}

} // namespace layerscope
