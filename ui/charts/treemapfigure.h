#pragma once

#include "core/analysis/analysis.h"
#include "ui/charts/figure.h"
#include "ui/colours.h"

namespace layerscope {

/// The merged tree as nested rectangles whose areas are costs. A double click zooms in, or on the top bar out.
/// Throws NothingToDraw for a run without costs.
FigurePtr treemapFigure(const AnalysisPtr &analysis, const std::shared_ptr<const Colours> &colours,
                        std::optional<Grouping> grouping = {});

} // namespace layerscope
