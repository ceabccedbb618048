#pragma once

#include "core/analysis/tree/treeshape.h"

namespace layerscope {

/// The folded blocks. Each opens to the blocks inside it, to its own layers, operators and device items, and if it
/// stands for several, to those.
Entries byBlock(const Analysis &analysis);

/// Whether the blocks say more about this run than any other arrangement of its tree.
bool blocksSuit(const Analysis &analysis);

} // namespace layerscope
