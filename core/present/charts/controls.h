#pragma once

#include "core/analysis/analysis.h"
#include "core/present/charts/chartspec.h"

// The controls that the charts of the catalogue have in the window.

namespace layerscope {

using ChartControls = std::vector<ChartControl>;

ChartControls layerControls(const ChartInput &input);
/// `category` is what is chosen at first.
ChartControls rollUpControls(const Analysis &analysis, ColumnId category);
ChartControls treemapControls(const ChartInput &input);
ChartControls rooflineControls(const ChartInput &input);
ChartControls coreControls(const ChartInput &input);
ChartControls holderControls(const ChartInput &input);
ChartControls scatterControls(const ChartInput &input);
ChartControls stepControls(const ChartInput &input);
ChartControls distributionControls(const ChartInput &input);
ChartControls runControls(const ChartInput &input);
ChartControls rankControls(const ChartInput &input);
ChartControls stackControls(const ChartInput &input);

/// The options of a dock that the user has not touched.
ChartOptions initialOptions(const ChartControls &controls);

} // namespace layerscope
