#pragma once

#include "core/analysis/formatextension.h"
#include "core/readers/paddle/recording.h"

namespace layerscope::paddle {

/// Adds `modules` and `memory`, Paddle's own rules for steps and stages, and what it records about kernels.
FormatExtensionPtr makeExtension(const Profile &profile, Recording recording);

} // namespace layerscope::paddle
