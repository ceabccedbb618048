#pragma once

#include "core/readers/reader.h"

namespace layerscope::openvino {

enum class Kind : uint8_t { Graph, Report, Log, Facts, OnnxModel, IrModel };

inline constexpr std::string_view recipe =
    "benchmark_app -m model.onnx -hint latency -exec_graph_path exec_graph.xml \\\n"
    "    -report_type average_counters -report_folder . -pc > benchmark.log";

FormatExtensionPtr readRun(const RunSource &run, Profile &profile, const Task &task);

} // namespace layerscope::openvino
