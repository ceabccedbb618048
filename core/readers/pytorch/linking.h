#pragma once

#include "core/analysis/blocks/landmarks.h"
#include "core/readers/pytorch/backward.h"

namespace layerscope::pytorch {

/// The files that a trace draws on.
struct Companions {
    std::vector<InputFile> compileLogs;
    /// Traces that may hold the captures of its graphs.
    std::vector<InputFile> captures;
};

/// What linking finds beside the profile's calls.
struct Attribution {
    ForwardCalls forwardCalls;
    /// For each layer call. Empty where the trace does not link the passes.
    std::vector<Nanos> backwardTimes;
    std::vector<ReplayedItem> replayed;
};

/// Nests, folds and correlates the recording into the profile's calls, layers and tree. Adds the companions that it
/// reads to the profile's files.
Attribution link(Recording &recording, const Companions &companions, Profile &profile, const Task &task);

} // namespace layerscope::pytorch
