#pragma once

#include "core/analysis/analysis.h"

namespace layerscope {

// Each node's cost by the chosen metric.

/// With all that lies under it in the tree, and nothing else.
IdVector<NodeId, Number> inclusiveCosts(const Analysis &analysis);

} // namespace layerscope
