#pragma once

#include "core/readers/openvino/layerrow.h"
#include "core/support/diagnostics.h"

// The performance counters, as reports and logs list them.
namespace layerscope::openvino {

struct PerfCounter {
    enum class Status : uint8_t { Executed, NotRun, OptimizedOut };

    std::string name;
    Status status = Status::NotRun;
    std::string type;
    std::string kernel;
    double micros = 0;
};

std::optional<PerfCounter::Status> statusNamed(std::string_view word);

/// The counters of one infer request, averaged over its inferences.
struct CounterBlock {
    std::vector<PerfCounter> counters;
    /// By time, so that neighbours say nothing about fusion.
    bool isSorted = false;
    /// The file has the total that ends it.
    bool isComplete = false;
    Number statedMicros = {};
};
using CounterBlocks = std::vector<CounterBlock>;

struct CountedLayers {
    std::vector<LayerRow> rows;
    /// Nodes that have a counter, but are in no row.
    Names strayNames;
    size_t requestCount = 0;
    bool showsFusion = false;
};

/// Averages the last block with those that have its names, and warns of the others.
CountedLayers layersOf(CounterBlocks blocks, const std::string &file, Diagnostics &diagnostics);

} // namespace layerscope::openvino
