#pragma once

#include "core/analysis/compare/multicomparison.h"

namespace layerscope {

// One export of a model keeps its modules' names, and another only numbers its nodes. Their layers still match, so the
// blocks of the one can be lent to the other.

/// The first run that has blocks, where all are compared by layer and some have none worth showing.
std::optional<size_t> lenderAmong(const std::vector<ComparedRun> &runs);

/// Gives `byBlock` a row for each of the lender's blocks. Each row of `byLayer` counts, in every run, in the deepest
/// block that holds all the lender's layers in it.
void lendBlocks(const MultiComparison &byLayer, size_t lender, MultiComparison &byBlock);

} // namespace layerscope
