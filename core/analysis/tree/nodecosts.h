#pragma once

#include "core/analysis/analysis.h"

namespace layerscope {

// Each node's cost by the chosen metric.

/// With all that lies under it in the tree, and nothing else.
IdVector<NodeId, Number> inclusiveCosts(const Analysis &analysis);

/// As the tables give it, without the calls nested inside.
IdVector<NodeId, Number> selfCosts(const Analysis &analysis);

} // namespace layerscope
