#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/plots.h"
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
    /// A column's id in place of the chosen metric; for the scatter, two.
    Names measures = {};
    Peaks peaks = {};
};

/// A chart that can be made without a window.
struct ChartKind {
    /// As `--chart` takes it.
    std::string_view name;
    /// Throws NothingToDraw.
    Picture (*make)(const ChartRequest &);
};

const std::vector<ChartKind> &allCharts();
/// Those that the run can fill, each with its name.
std::vector<std::pair<std::string_view, Picture>> drawableCharts(const ChartRequest &request);
/// Writes those as PNG and SVG, and gives their number. Throws FileError.
size_t saveAllCharts(const ChartRequest &request, const QString &folder);

} // namespace layerscope
