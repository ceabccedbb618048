#pragma once

#include "core/readers/nsight/threads.h"

namespace layerscope::nsight {

/// The steps are the ranges that are named as such; without any, a TensorRT engine's inferences.
void addSteps(const Recording &recording, const Threads &threads, Profile &profile);

} // namespace layerscope::nsight
