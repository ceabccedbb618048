#pragma once

#include "core/present/charts/chartdata.h"
#include "ui/paint/figure.h"
#include "ui/style/colours.h"

namespace layerscope {

/// The merged tree as nested rectangles whose areas are costs. A double click zooms in, or on the top bar out.
FigurePtr treemapFigure(TreemapData data, std::shared_ptr<const Colours> colours);

} // namespace layerscope
