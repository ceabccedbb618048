#pragma once

#include "core/analysis/blocks/blockmap.h"

namespace layerscope {

/// Looks for kernels that repeat among each block's own items, and among the unplaced ones, within one step and pass.
/// Repeats that hold a fifth of the run's device time become blocks. The map's hierarchy must be folded.
void inferRepeats(const Profile &profile, BlockMap &map);

} // namespace layerscope
