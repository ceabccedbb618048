

#include "core/model/timeline.h"

#include "core/support/parts.h"

#include <algorithm>
#include <array>
#include <span>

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
    const auto startsIn = [this](Part part) {
        return std::span(events.start).subspan(part.begin, part.end - part.begin);
    };
    for (const Nanos start : mapParts(events.size(), [&](Part part) { return std::ranges::min(startsIn(part)); }))
        first = std::min(first, start);
    for (const Counter &counter : counters) {
        for (const Counter::Sample &sample : counter.samples)
            first = std::min(first, sample.time);
    }
    if (first == INT64_MAX)
        return 0;

    forEachPart(events.size(), [&, first](Part part) {
        for (Nanos &start : startsIn(part))
            start -= first;
    });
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
