#pragma once

#include "core/present/charts/plots.h"
#include "ui/paint/figure.h"
#include "ui/style/colours.h"

namespace layerscope {

FigurePtr plotFigure(PlotData data, const Colours &colours);

} // namespace layerscope
