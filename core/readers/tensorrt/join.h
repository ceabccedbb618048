#pragma once

#include "core/readers/tensorrt/engine.h"
#include "core/support/diagnostics.h"

namespace layerscope::tensorrt {

struct JoinedLayer {
    EngineLayer layer;
    std::optional<Timing> timing;

    /// A NoOp or Constant that costs nothing is no row.
    bool isHidden() const;
};

struct JoinSources {
    /// Where the timings come from, for warnings.
    std::string timingFile;
    /// A log's table leaves out layers that took no time; a profile file does not.
    bool timingsAreComplete;
    bool layersAreVerboseBlock;
};

/// Joins by name, never by position, and loses neither a layer nor a timing.
std::vector<JoinedLayer> joinByName(std::vector<EngineLayer> layers, const std::vector<Timing> &timings,
                                    const JoinSources &sources, Diagnostics &diagnostics);

} // namespace layerscope::tensorrt
