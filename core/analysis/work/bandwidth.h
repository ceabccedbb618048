#pragma once

#include "core/analysis/analysis.h"

namespace layerscope {

/// How near an NPU's layers come to what its DDR can deliver.
struct BandwidthUse {
    /// Bytes a cycle. Unless it was typed in, it is the most that a sizeable layer reached: the true one is no lower.
    Number limit;
    bool isLimitTyped = false;
    /// The layers near the limit, costliest first; their cycles, and those as a share of the run's.
    std::vector<LayerId> layers = {};
    Number cycles = {};
    Number percent = {};

    /// In a sentence or two. Empty where nothing can be said.
    std::string verdict() const;
};

/// Read and written together.
Number ddrBytesOf(const Table &table, size_t row);
/// For a run that is counted in cycles.
BandwidthUse bandwidthUseOf(const Analysis &analysis);

} // namespace layerscope
