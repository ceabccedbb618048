#pragma once

#include "core/present/charts/chartspec.h"
#include "ui/paint/figure.h"
#include "ui/style/colours.h"

namespace layerscope {

/// For bars, plots, treemaps and icicles. The other kinds have docks and painters of their own.
FigurePtr figureOf(ChartData data, const std::shared_ptr<const Colours> &colours);

} // namespace layerscope
