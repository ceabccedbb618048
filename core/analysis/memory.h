#pragma once

#include "core/analysis/analysis.h"

namespace layerscope {

/// A counter's samples in scope. A step or range without any gets one, of the level that holds throughout it.
std::vector<Counter::Sample> samplesInScope(const Analysis &analysis, const Counter &counter);

/// The most that was allocated at once, on the host or on any one device, in scope.
Number peakMemory(const Analysis &analysis, MemoryPlace place);

} // namespace layerscope
