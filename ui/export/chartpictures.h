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
    std::string_view name;
    Picture picture;
};

enum class ChartChoice : uint8_t { All, ForHtmlReport };

/// The charts of one run, without those that it cannot fill.
std::vector<NamedPicture> drawableCharts(const ChartRequest &request, ChartChoice choice, const Task &task = {});

} // namespace layerscope
