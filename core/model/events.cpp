#include "core/model/events.h"

#include "core/support/limits.h"

#include <algorithm>
#include <array>

namespace layerscope {

Nanos fromMicros(double micros)
{
    constexpr auto most = static_cast<double>(limits::durationNanos);
    return std::isnan(micros) ? 0 : std::llround(std::clamp(micros * 1000, -most, most));
}

void extend(std::optional<Span> &span, Span more)
{
    span = span ? Span{std::min(span->start, more.start), std::max(span->end, more.end)} : more;
}

std::string_view nameOf(Role role)
{
    constexpr std::array names = {"layer",  "operator", "annotation", "annotation", "call",   "frame",     "kernel",
                                  "memcpy", "memset",   "node",       "other",      "marker", "unmeasured"};
    static_assert(names.size() == static_cast<size_t>(Role::Unmeasured) + 1);
    return names[static_cast<size_t>(role)];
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
