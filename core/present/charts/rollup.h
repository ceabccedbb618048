#pragma once

#include "core/present/charts/chartdata.h"

namespace layerscope {

/// In place of a column's key, counts the rows.
inline constexpr std::string_view countMeasure = "count";

/// Whether any row of the main table has a value in this column.
bool hasCategory(const Analysis &analysis, ColumnId category);

/// Whether the rows of the main table have a sum in this column. A rate has none, nor has a total where rows nest.
bool canBeAddedUp(const Analysis &analysis, const ColumnSpec &measure);

/// A measure of the main table added up by a category; stacked by precision, or for a precision by type.
/// Throws NothingToDraw.
BarData rollUp(const Analysis &analysis, ColumnId category, const BarOptions &options);

} // namespace layerscope
