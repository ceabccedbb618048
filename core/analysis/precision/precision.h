#pragma once

#include "core/analysis/analysis.h"

// Why layers do not run in the precision that the run was built for. No profile records the builder's reasons, so each
// cause is the likeliest, going by the layer's type, tensors and place in the graph.

namespace layerscope {

struct PrecisionCause {
    /// Its id in the `precision` table.
    std::string_view id;
    std::string_view text;
    std::string_view remedy;
};

struct PrecisionOutlier {
    LayerId layer;
    Number cost;
    const PrecisionCause *cause;
};

struct PrecisionUse {
    /// The narrowest that holds a fifth of the layers' time; failing that, the one that holds most. Empty if no layer
    /// has one.
    std::string main;
    /// The layers that read or write another, costliest first.
    std::vector<PrecisionOutlier> outliers = {};
    /// The time of all layers.
    Number whole = {};
};

/// Quick enough for the GUI thread.
bool hasPrecisions(const Analysis &analysis);
PrecisionUse precisionUseOf(const Analysis &analysis);
Table precisionTable(const Analysis &analysis);

} // namespace layerscope
