#pragma once

#include "core/present/charts/plots.h"

namespace layerscope {

/// At Depth::Quick it only says whether there could be one, so that the GUI thread may ask.
bool hasRoofline(const Analysis &analysis);
/// A dot for each product, sized by its cost, under the device's ceilings. Throws NothingToDraw.
PlotData rooflinePlot(const Analysis &analysis, ColourBy colourBy = ColourBy::Type);

} // namespace layerscope
