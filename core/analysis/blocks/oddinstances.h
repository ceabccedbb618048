#pragma once

#include "core/analysis/blocks/blockcosts.h"

namespace layerscope {

struct OddInstance {
    BlockId block;
    /// Less that of the modules in it that other blocks call too.
    double cost = 0;
    /// That of all the row's instances.
    double median = 0;
};

/// The few instances of a folded row whose cost is far from that of the others: by over a quarter of the median, and by
/// over 3.5 robust standard deviations. Where more than a fifth are, the row mixes kinds, and none is odd.
std::vector<OddInstance> oddInstancesOf(const Hierarchy &blocks, BlockId row, const BlockCosts &costs);

/// "2.1× the median".
std::string oddnessText(const OddInstance &odd);

} // namespace layerscope
