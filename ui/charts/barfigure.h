#pragma once

#include "core/present/charts/chartdata.h"
#include "ui/paint/figure.h"
#include "ui/style/colours.h"

namespace layerscope {

FigurePtr barFigure(BarData data, const Colours &colours);

/// How many rows of bars stay readable in a figure of this height.
size_t barsThatFit(int height);

QColor seriesColour(const std::string &name, size_t index, ColourBy colourBy, const Colours &colours);

} // namespace layerscope
