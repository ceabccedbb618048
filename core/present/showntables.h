#pragma once

#include "core/analysis/compare/comparison.h"
#include "core/analysis/ranking.h"
#include "core/analysis/tree/tree.h"

// Tables as the window and the HTML report arrange them. `report` prints them as analysis gives them.

namespace layerscope {

/// With short names, a `share` column in place of `percent`, and without empty columns.
Table withShares(const Analysis &analysis, TableId id);

/// Name, `cost` and `share`, then the other columns that have a value.
Table withShares(const Tree &tree);

/// The short name of a row of one of the analysis's tables.
std::string labelOfRow(const Analysis &analysis, const Table &table, size_t row);

/// The comparison's table, which points into it.
Table withShortNames(const Comparison &comparison);
std::string labelOfSet(const Comparison &comparison, size_t set);
std::string_view labelOfMatch(Match match);

} // namespace layerscope
