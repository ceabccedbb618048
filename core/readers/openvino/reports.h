#pragma once

#include "core/readers/openvino/counters.h"
#include "core/readers/probe.h"

// The CSV and JSON files that `-report_type` writes.
namespace layerscope::openvino {

/// What benchmark_app says of the run as a whole.
struct RunFacts {
    std::optional<int64_t> iterations;
    Number medianMicros;
    /// In frames a second, over all requests that ran side by side.
    Number throughput;
    std::vector<Section> sections;
};

bool isCounterReport(const Probe &probe);
CounterBlocks readCounterReport(const InputFile &file, Diagnostics &diagnostics, const Task &task);

bool isRunFacts(const Probe &probe);
RunFacts readRunFacts(const InputFile &file, Diagnostics &diagnostics, const Task &task);

} // namespace layerscope::openvino
