#pragma once

#include "core/readers/pytorch/recording.h"

namespace layerscope::pytorch {

/// `[TP01]` for the pid `[TP01] 4711`, as SGLang labels the ranks that it merges into one file. Else empty.
std::string_view rankLabelOf(std::string_view pid);

/// Each rank marks every step, so the steps of one name become one, which spans them all.
void mergeStepsOfRanks(const Recording &recording, Timeline &timeline);

} // namespace layerscope::pytorch
