#pragma once

#include "core/support/diagnostics.h"

#include <sqlite3.h>

namespace layerscope {

/// Adds what SQLite lacks: REGEXP, and the aggregates `median(x)`, `percentile(x, p)` and `stddev(x)`, which pass over
/// what is no number. The diagnostics must outlive the database.
void addFunctions(sqlite3 *database, Diagnostics &diagnostics);

} // namespace layerscope
