#pragma once

#include "core/readers/pytorch/recording.h"

namespace layerscope::pytorch {

/// An outermost operator call, charged to the user's code.
struct SourceCharge {
    EventId call;
    /// The text of a user frame.
    StringId frame;
    Nanos cost;
};

/// Nests, folds and correlates the recording into the profile's calls, layers and tree.
std::vector<SourceCharge> link(Recording &recording, Profile &profile, const Task &task);

} // namespace layerscope::pytorch
