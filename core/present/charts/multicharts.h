#pragma once

#include "core/analysis/compare/multicomparison.h"
#include "core/present/charts/chartdata.h"

namespace layerscope {

// A bar for each run of a comparison. Each throws NothingToDraw where the runs cannot fill it.

/// Stacked by the outermost blocks among which no one holds two thirds of the base.
BarData runsByBlock(const MultiComparisonPtr &comparison);
/// Stacked by `type` or `precision`.
BarData runsByCategory(const MultiComparisonPtr &comparison, ColumnId category);

} // namespace layerscope
