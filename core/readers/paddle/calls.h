#pragma once

#include "core/readers/paddle/recording.h"

namespace layerscope::paddle {

/// Writes the profile's steps, calls and tree. Every operator is a root, with its phases and kernels under it. Every
/// host event becomes an operator call, in the order of Recording::hostOrder.
void addCalls(const Recording &recording, Profile &profile);

} // namespace layerscope::paddle
