#pragma once

#include "core/present/charts/heatmap.h"
#include "ui/paint/figure.h"

namespace layerscope {

FigurePtr heatmapFigure(HeatmapData data);

} // namespace layerscope
