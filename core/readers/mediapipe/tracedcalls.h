#pragma once

#include "core/readers/mediapipe/log.h"

#include <set>

namespace layerscope::mediapipe {

/// What the trace shows of one calculator, counted as MediaPipe's own Reporter counts it.
struct TracedCalls {
    size_t started = 0;
    std::set<int32_t> threads;
    /// In microseconds, for each call whose start and finish are both known.
    Numbers times;
    /// For the same calls, the time since their frame entered the graph.
    Numbers latencies;
    std::optional<Nanos> first;
    std::optional<Nanos> last;
};

/// By calculator. The graph's own inputs are under the id that names nothing.
std::map<StringId, TracedCalls> tracedCallsOf(const Log &log, const Task &task);

} // namespace layerscope::mediapipe
