#pragma once

#include "core/analysis/analysis.h"

// The rules that hold for every format. Each keeps its sentences beside its thresholds, which docs/findings.md lists.

namespace layerscope {

inline constexpr std::string_view coldRunRule = "cold-run";

// About layers.
void findFakeQuantisation(const Analysis &analysis, Findings &findings);
void findDataMovement(const Analysis &analysis, Findings &findings);
void findCpuFallback(const Analysis &analysis, Findings &findings);
void findLaunchTimes(const Analysis &analysis, Findings &findings);

// About how the device and the steps spend their time.
void findDeviceCopies(const Analysis &analysis, Findings &findings);
/// Who waits for whom: the device for the host, the host for the device or for data, or both for other ranks.
void findWaiting(const Analysis &analysis, Findings &findings);
void findColdRun(const Analysis &analysis, Findings &findings);
void findWarmUp(const Analysis &analysis, Findings &findings);

} // namespace layerscope
