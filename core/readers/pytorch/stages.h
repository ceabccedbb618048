#pragma once

#include "core/model/profile.h"
#include "core/table/table.h"

namespace layerscope::pytorch {

/// Divides the steps where names tell how: the forward pass has no name, so it stays in the remainder. Row n is step n,
/// so the steps must be in order. No columns where no stage occurs.
Table stagesOfSteps(const Profile &profile);

} // namespace layerscope::pytorch
