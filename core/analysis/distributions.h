#pragma once

#include "core/analysis/chartdata.h"
#include "core/analysis/highlight.h"

namespace layerscope {

// Bar charts that add up or count rows. Each throws NothingToDraw where the run cannot fill it.

/// In place of a column's id, counts the rows.
inline constexpr std::string_view countMeasure = "count";

/// The columns of the main table whose few values divide it: type, precision, device and the like.
std::vector<ColumnSpec> categoryColumns(const Analysis &analysis);
/// A measure of the main table added up by a category; stacked by precision, or for a precision by type.
BarData rollUp(const Analysis &analysis, std::string_view category, const BarOptions &options);

/// Each step, split into its stages where those are known.
BarData stepBars(const Analysis &analysis);
/// How the values of a table's column are spread. An empty measure means the one that ranks.
BarData rowHistogram(const Analysis &analysis, TableId id, std::string_view measure);
/// How the lengths of the calls of the selected layer, operator or kernel are spread.
BarData callHistogram(const Analysis &analysis, const Highlight &selected);

} // namespace layerscope
