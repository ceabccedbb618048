#pragma once

#include "ui/export/htmlparts.h"

namespace layerscope {

/// The body of a comparison's page: how each run fares, warnings and notes, then the runs by block, type, precision and
/// layer, and what limits each.
QString comparisonHtml(const MultiComparisonPtr &comparison, const std::vector<ReportChart> &charts,
                       const Task &task = {});

} // namespace layerscope
