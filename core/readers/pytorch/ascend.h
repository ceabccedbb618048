#pragma once

#include "core/readers/pytorch/recording.h"

namespace layerscope::pytorch {

/// Whether a task of this `Task Type` only waits, signals, or is the profiler's own.
bool isIdleAscendTask(std::string_view type);

/// In an export of torch_npu, makes device items of the slices of the process `Ascend Hardware`, less `idleTasks`,
/// which are in order. The tracks must have their titles.
void findAscendItems(const std::vector<EventId> &idleTasks, Timeline &timeline, const StringPool &strings);

} // namespace layerscope::pytorch
