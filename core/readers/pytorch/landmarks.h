#pragma once

#include "core/readers/pytorch/linking.h"

namespace layerscope::pytorch {

/// The evaluations, optimizer steps and annotations of the user's own, and the items of replayed graphs.
Landmarks landmarksOf(const Profile &profile, const Attribution &attribution);

/// Which line or variable, added to the recording, would show more of the model. Empty if there is none.
std::string adviceForBlocks(const Profile &profile, const Attribution &attribution);

} // namespace layerscope::pytorch
