#pragma once

#include "core/present/details.h"

namespace layerscope {

/// What lies around a block and in it, as links. They follow its figures.
std::vector<Details::Part> linksOfBlock(const Analysis &analysis, BlockId id);

} // namespace layerscope
