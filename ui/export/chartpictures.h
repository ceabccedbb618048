#pragma once

#include "core/present/charts/chartspec.h"
#include "ui/paint/picture.h"
#include "ui/style/colours.h"

namespace layerscope {

/// All that it takes to draw a chart without a window.
struct ChartRequest {
    ChartInput input;
    std::shared_ptr<const Colours> colours;
    ChartOptions options = {};
    /// The picture's height, where that is fixed. It then decides how many bars or nodes are drawn.
    std::optional<int> height = {};
    /// The graph is drawn as the window first shows it, rather than layer by layer.
    bool closesBlocks = false;
};

/// Throws NothingToDraw.
Picture pictureOf(const ChartSpec &chart, const ChartRequest &request, const Task &task = {});

struct NamedPicture {
    std::string name;
    Picture picture;
};

enum class ChartChoice : uint8_t { All, ForHtmlReport };

/// The charts of one run, and with `runs` those of its job, without those that it cannot fill.
std::vector<NamedPicture> drawableCharts(const ChartRequest &request, ChartChoice choice, const Task &task = {});

/// In front of the names of a comparison's charts, which may be those of a run's too.
inline constexpr std::string_view comparisonPrefix = "compare-";
/// Those of all the runs together, then those of each against the base, with its number from 2.
std::vector<NamedPicture> comparisonCharts(const MultiComparisonPtr &comparison,
                                           const std::shared_ptr<const Colours> &colours, ChartChoice choice,
                                           const Task &task = {});

} // namespace layerscope
