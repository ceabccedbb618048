#pragma once

#include "core/analysis/analysis.h"
#include "core/readers/discovery.h"

namespace layerscope {

/// The `runs` table: row n summarises run n. Runs are read a few at a time and dropped, which bounds the memory.
/// One that cannot be read, or narrowed to the steps, keeps its row and earns a warning.
Table summariseRuns(const Discovery &discovery, std::optional<StepRange> steps, Diagnostics &diagnostics,
                    const Task &task = {});

} // namespace layerscope
