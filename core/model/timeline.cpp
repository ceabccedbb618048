

#include "core/model/timeline.h"

#include <algorithm>
#include <array>

namespace layerscope {

std::string_view nameOf(Role role)
{
    constexpr std::array names = {"layer",  "operator", "annotation", "annotation", "call",   "frame",      "kernel",
                                  "memcpy", "memset",   "node",       "other",      "marker", "unmeasured", "replayed"};
    static_assert(names.size() == static_cast<size_t>(Role::Replayed) + 1);
    return names[static_cast<size_t>(role)];
}

Nanos Axis::readingAt(Nanos position) const
{
    Nanos reading = position;
    for (const Span placeholder : placeholders)
        reading -= std::clamp(position, placeholder.start, placeholder.end) - placeholder.start;
    return reading;
}

Nanos Axis::positionOf(Nanos reading) const
{
    Nanos position = reading;
    for (const Span placeholder : placeholders) {
        if (placeholder.start >= position)
            break;
        addTime(position, placeholder.length());
    }
    return position;
}

Nanos Timeline::startAtZero()
{
    Nanos first = INT64_MAX;
    for (const Nanos start : events.start)
        first = std::min(first, start);
    for (const Counter &counter : counters) {
        for (const Counter::Sample &sample : counter.samples)
            first = std::min(first, sample.time);
    }
    if (first == INT64_MAX)
        return 0;

    for (Nanos &start : events.start)
        start -= first;
    for (Counter &counter : counters) {
        for (Counter::Sample &sample : counter.samples)
            sample.time -= first;
    }
    clockOrigin = first;
    return first;
}

void Events::reserve(size_t count)
{
    start.reserve(count);
    duration.reserve(count);
    name.reserve(count);
    track.reserve(count);
    role.reserve(count);
    node.reserve(count);
}

} // namespace layerscope
