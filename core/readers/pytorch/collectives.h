#pragma once

#include "core/analysis/analysis.h"
#include "core/readers/common/tracestore.h"

namespace layerscope::pytorch {

/// Adds the NCCL, RCCL and Gloo collectives in the analysis's scope. If there are any, it reads the file again.
RankRecord withCollectives(RankRecord record, const Analysis &analysis, const TraceArguments &arguments,
                           const Task &task);

} // namespace layerscope::pytorch
