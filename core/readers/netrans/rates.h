#pragma once

#include "core/analysis/analysis.h"

// What follows from an NPU's counters: work a cycle, and with a clock rate, time.

namespace layerscope::netrans {

/// Row n of `figures` is layer n.
RunWork workOfCounters(const Table &figures);
/// Adds nothing to a table without cycles.
void addRates(TableId id, const Analysis &analysis, Table &table);

} // namespace layerscope::netrans
