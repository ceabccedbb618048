#include "core/analysis/timeline/navigation.h"

#include <algorithm>

namespace layerscope {

EventId neighbourOf(const Profile &profile, const TimelineIndex &index, EventId event, int direction)
{
    const Events &events = profile.timeline.events;
    const Lane &lane = index.lanes[events.track[event]][index.laneOf[event]];
    for (auto [i, end] = lane.within({events.start[event], events.end(event) + 1}); i < end; ++i) {
        if (lane[i].event != event)
            continue;
        if (direction < 0)
            return i > 0 ? lane[i - 1].event : EventId();
        return i + 1 < lane.size() ? lane[i + 1].event : EventId();
    }
    return {};
}

EventId nestedWith(const Profile &profile, const TimelineIndex &index, EventId event, int direction)
{
    const Events &events = profile.timeline.events;
    const std::vector<Lane> &lanes = index.lanes[events.track[event]];
    const size_t lane = index.laneOf[event];
    if (direction < 0 ? lane == 0 : lane + 1 == lanes.size())
        return {};
    const Lane &other = lanes[direction < 0 ? lane - 1 : lane + 1];
    const auto [first, end] = other.within(events.span(event));
    return first < end ? other[first].event : EventId();
}

EventId followFlow(const Profile &profile, const std::vector<Flow> &arrows, EventId event, int direction)
{
    const Events &events = profile.timeline.events;
    const auto near = direction < 0 ? &Flow::to : &Flow::from;
    const auto far = direction < 0 ? &Flow::from : &Flow::to;
    const auto isInside = [&](EventId other) {
        return events.track[other] == events.track[event] && events.start[other] >= events.start[event] &&
               events.end(other) <= events.end(event);
    };
    auto arrow = std::ranges::find(arrows, event, near);
    if (arrow == arrows.end())
        arrow = std::ranges::find_if(arrows, isInside, near);
    return arrow == arrows.end() ? EventId() : (*arrow).*far;
}

} // namespace layerscope
