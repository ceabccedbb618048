#pragma once

#include "core/readers/mediapipe/latency.h"

namespace layerscope::mediapipe {

void findBottleneck(const Table &operators, const FrameTimes &times, Findings &findings);
void findGrowingLatency(RunId run, const FrameTimes &times, Findings &findings);
void findThrottling(RunId run, const std::vector<EventId> &throttles, Findings &findings);

} // namespace layerscope::mediapipe
