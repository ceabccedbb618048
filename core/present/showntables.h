#pragma once

#include "core/analysis/ranking.h"
#include "core/analysis/tree/tree.h"

// Tables as the window and the HTML report arrange them. `report` prints them as analysis gives them.

namespace layerscope {

/// With a `share` column in place of `percent`, and without empty columns.
Table withShares(const Analysis &analysis, TableId id);

/// Name, `cost` and `share`, then the other columns that have a value.
Table withShares(const Tree &tree);

/// Puts what ran but was not measured on top: it may well be the slowest.
Table unmeasuredFirst(const Analysis &analysis, const Table &table, const Ranking &ranking);

} // namespace layerscope
