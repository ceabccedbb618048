#pragma once

#include "core/support/number.h"

#include <algorithm>
#include <cstdint>

namespace layerscope {

/// Time from the start of the run. On an axis in cycles, a thousandth of a cycle.
using Nanos = int64_t;

inline constexpr double microsInSecond = 1e6;

constexpr double toMicros(Nanos time)
{
    return static_cast<double>(time) / 1000;
}

inline Number microsOf(std::optional<Nanos> time)
{
    if (!time)
        return std::nullopt;
    return toMicros(*time);
}

/// Rounds, and keeps absurd values within the limits.
Nanos fromMicros(double micros);

/// Times add up without overflow, however absurd the file.
inline void addTime(Nanos &sum, Nanos part)
{
    const bool overflows = part > 0 && sum > INT64_MAX - part;
    sum = overflows ? INT64_MAX : sum + part;
}

/// From `start` up to, but not including, `end`.
struct Span {
    Nanos start = 0;
    Nanos end = 0;

    Nanos length() const { return end - start; }
    bool contains(Nanos time) const { return time >= start && time < end; }
    auto operator<=>(const Span &) const = default;
};

/// The part of the span that lies within `bounds`; of no length if there is none.
inline Span cut(Span span, Span bounds)
{
    const Nanos start = std::clamp(span.start, bounds.start, bounds.end);
    return {.start = start, .end = std::clamp(span.end, start, bounds.end)};
}

/// Widens the span, or starts it, so that it covers `more`.
void extend(std::optional<Span> &span, Span more);

inline std::optional<Nanos> lengthOf(const std::optional<Span> &span)
{
    if (!span)
        return std::nullopt;
    return span->length();
}

} // namespace layerscope
