#pragma once

#include "core/analysis/analysis.h"
#include "ui/colours.h"
#include "ui/picture.h"

namespace layerscope {

struct ChartRequest {
    AnalysisPtr analysis;
    std::shared_ptr<const Colours> colours;
    /// What the fusion map and the graph centre on; without any, the costliest layer.
    Refs subjects = {};
    /// The picture's height, where that is fixed.
    std::optional<int> height = {};
};

/// A chart that can be made without a window.
struct ChartKind {
    /// As `--chart` takes it.
    std::string_view name;
    /// Throws NothingToDraw.
    Picture (*make)(const ChartRequest &);
};

const std::vector<ChartKind> &allCharts();

} // namespace layerscope
