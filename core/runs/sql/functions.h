#pragma once

#include <sqlite3.h>

namespace layerscope {

/// Adds the aggregates `median(x)` and `percentile(x, p)`, which SQLite lacks. They pass over what is no number.
void addStatistics(sqlite3 *database);

} // namespace layerscope
