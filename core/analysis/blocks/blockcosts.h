#pragma once

#include "core/analysis/blocks/hierarchy.h"
#include "core/analysis/blocks/landmarks.h"
#include "core/support/number.h"

namespace layerscope {

class Analysis;

/// A cost for each pass.
struct PassCosts : std::array<double, allPasses.size()> {
    double &of(Pass pass) { return (*this)[static_cast<size_t>(pass)]; }
    double of(Pass pass) const { return (*this)[static_cast<size_t>(pass)]; }
};

/// What one block costs in a scope, by the chosen metric.
struct BlockCost {
    /// With and without the blocks inside it. Absent where it did not run, or where all its work was fused into layers
    /// that reach beyond it.
    Number total;
    Number self;
    /// The parts of `total`.
    PassCosts passes = {};
    /// The part of `total` that is here by an estimate.
    Number estimated;
    /// The cost of the layers that hold work of this block, but lie outside it. It is no part of `total`.
    Number shared;

    bool occurs() const { return total || shared; }
};

/// The costs of all blocks, folded and unfolded, and of the passes.
struct BlockCosts {
    IdVector<BlockId, BlockCost> ofBlocks;
    /// Here communication counts apart, whatever its pass. Absent for what does not occur.
    std::array<Number, allPasses.size()> ofPasses;
    Number communication;
    /// The cost in the outermost modules, and the cost outside the unplaced block.
    Number inModules;
    Number inBlocks;

    const BlockCost &operator[](BlockId id) const { return ofBlocks[id]; }
};

/// What Analysis::blockCosts() keeps.
BlockCosts measureBlocks(const Analysis &analysis);

} // namespace layerscope
