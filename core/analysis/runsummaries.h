#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/chartdata.h"
#include "core/readers/discovery.h"

namespace layerscope {

/// The `runs` table: row n summarises run n. Runs are read a few at a time and dropped, which bounds the memory.
/// One that cannot be read, or narrowed to the steps, keeps its row and earns a warning.
Table summariseRuns(const Discovery &discovery, std::optional<StepRange> steps, Diagnostics &diagnostics,
                    const Task &task = {});

/// A column of that table as bars, the greatest first if not all fit; with no column, compute and communication.
BarData runBars(const Table &runs, std::string_view measure, size_t maxBars);

} // namespace layerscope
