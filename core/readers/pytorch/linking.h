#pragma once

#include "core/readers/pytorch/recording.h"
#include "core/readers/pytorch/sourcelines.h"

namespace layerscope::pytorch {

/// What linking finds beside the profile's calls.
struct Attribution {
    std::vector<SourceCharge> sourceCharges;
    /// For each layer call, the cost of the backward pass of what it ran. Empty where the trace does not link the
    /// passes.
    std::vector<Nanos> backwardTimes;
};

/// Nests, folds and correlates the recording into the profile's calls, layers and tree.
Attribution link(Recording &recording, Profile &profile, const Task &task);

} // namespace layerscope::pytorch
