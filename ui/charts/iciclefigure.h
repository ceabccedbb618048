#pragma once

#include "core/present/charts/chartdata.h"
#include "ui/paint/figure.h"

namespace layerscope {

/// The blocks from the top down, each as wide as its cost. A double click zooms to a bar, or to one above it back out.
FigurePtr icicleFigure(IcicleData data);

} // namespace layerscope
