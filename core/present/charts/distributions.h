#pragma once

#include "core/present/charts/chartdata.h"

// Histograms. Each throws NothingToDraw where the run cannot fill it.

namespace layerscope {

/// How the values of a table's column are spread. `measure` is a column's key, or empty for the one that ranks.
BarData rowHistogram(const Analysis &analysis, TableId id, std::string_view measure);

/// How the lengths of the calls of the first of the chosen layers, operators or kernels are spread.
BarData callHistogram(const Analysis &analysis, const Refs &chosen);

} // namespace layerscope
