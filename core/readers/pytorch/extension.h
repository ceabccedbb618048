#pragma once

#include "core/analysis/formatextension.h"
#include "core/readers/pytorch/linking.h"

namespace layerscope::pytorch {

/// Adds source lines, stages, memory and backward time. The profile must be complete, with its steps in order.
FormatExtensionPtr makeExtension(const Profile &profile, Recording recording, Attribution attribution);

} // namespace layerscope::pytorch
