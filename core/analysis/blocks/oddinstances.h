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

/// The part of a block's cost that is in modules which other blocks call too. Such a module stands where it was first
/// called, with the cost of all its calls, which says nothing about that caller.
double costOfCommonModules(const Hierarchy &blocks, BlockId id, const BlockCosts &costs);

/// "2.1×": its cost over the median.
std::string oddnessText(const OddInstance &odd);

} // namespace layerscope
