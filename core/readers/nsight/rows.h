#pragma once

#include "core/model/time.h"
#include "core/support/limits.h"

#include <optional>

namespace layerscope::nsight {

/// A `globalTid`: the machine, the pid and the tid, of which the last two have 24 bits each. With a tid of 0 it is a
/// `globalPid`.
struct GlobalId {
    static constexpr int fieldBits = 24;
    static constexpr int64_t fieldMask = (int64_t(1) << fieldBits) - 1;

    int64_t bits = 0;

    int64_t tid() const { return bits & fieldMask; }
    int64_t pid() const { return bits >> fieldBits & fieldMask; }
    GlobalId process() const { return {bits & ~fieldMask}; }
    GlobalId mainThread() const { return {process().bits | pid()}; }
    auto operator<=>(const GlobalId &) const = default;
};

/// None if a time is missing or enormous, or if it ends before it starts.
inline std::optional<Span> spanBetween(std::optional<Nanos> start, std::optional<Nanos> end)
{
    if (!start || !end || *start < -limits::timeNanos || *end > limits::timeNanos || *end < *start ||
        *end - *start > limits::durationNanos)
        return std::nullopt;
    return Span{.start = *start, .end = *end};
}

} // namespace layerscope::nsight
