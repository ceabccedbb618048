#pragma once

#include "core/readers/openvino/reports.h"

namespace layerscope::openvino {

/// What benchmark_app prints with `-pc`.
struct Log {
    CounterBlocks blocks;
    RunFacts facts;
};

Log readLog(const InputFile &file, Diagnostics &diagnostics, const Task &task);

} // namespace layerscope::openvino
