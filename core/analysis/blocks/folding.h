#pragma once

#include "core/analysis/blocks/hierarchy.h"

namespace layerscope {

/// For each unfolded block, the name of the row that stands for it.
///
/// Modules that are named by class go by their class. Other siblings share a row, with `*` for the number, when their
/// names differ only in a number and they are alike: of one type, and with the same blocks inside. Those that are alike
/// must be most of the siblings so named. So a first layer with an extra branch stands beside the row of the others,
/// and YOLO's `model.0` to `model.22` all stay apart.
IdVector<BlockId, std::string> rowNamesOf(const Hierarchy &blocks);

/// Gives every block its row.
void foldAll(Hierarchy &blocks);

} // namespace layerscope
