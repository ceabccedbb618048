#pragma once

#include "core/analysis/plots.h"
#include "ui/charts/figure.h"
#include "ui/colours.h"

namespace layerscope {

FigurePtr plotFigure(PlotData data, const Colours &colours);
/// Bars, or lines where there are too many for that.
FigurePtr sequenceFigure(BarData data, const Colours &colours);

} // namespace layerscope
