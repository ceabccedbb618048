#pragma once

#include "core/table/columnspec.h"

#include <cstdint>
#include <string_view>

namespace layerscope {

// The columns that several formats share. Their keys are a promise to scripts.
namespace col {
using enum Unit;
using enum Aggregation;
using enum Shown;

inline constexpr ColumnSpec name{"name", "Name", Text, None, Main};
/// A layer's place in the order of execution, from 1. Only the window and the HTML report have it.
inline constexpr ColumnSpec order{"order", "#", Label, None, Main};
inline constexpr ColumnSpec path{"path", "Path", Text, None, Main};
inline constexpr ColumnSpec kind{"kind", "Kind", Text, None, Main};
inline constexpr ColumnSpec type{"type", "Type", Text, None, Main};
inline constexpr ColumnSpec category{"category", "Category", Text, None, Main};
inline constexpr ColumnSpec precision{"precision", "Precision", Text, None, Main};
inline constexpr ColumnSpec outputPrecision{"output_precision", "Output precision"};
inline constexpr ColumnSpec device{"device", "Device"};
inline constexpr ColumnSpec tactic{"tactic", "Tactic"};
inline constexpr ColumnSpec origins{"origins", "Origins", Text, None, Main};
inline constexpr ColumnSpec originSource{"origin_source", "Origins known from"};
inline constexpr ColumnSpec estimatedOrigins{"estimated_origins", "Further origins (estimated)"};
inline constexpr ColumnSpec uid{"uid", "uid", Label, None, Main};
inline constexpr ColumnSpec index{"index", "Index in model", Label};
inline constexpr ColumnSpec layer{"layer", "Layer", Text, None, Main};
inline constexpr ColumnSpec layers{"layers", "Layers", Text, None, Main};
inline constexpr ColumnSpec sharesWith{"shares_with", "Shares with", Text, None, Main};
inline constexpr ColumnSpec fate{"fate", "Fate", Text, None, Main};
inline constexpr ColumnSpec inputShapes{"input_shapes", "Input shapes", Text, None, Main};
inline constexpr ColumnSpec fusedOps{"fused_ops", "Fused operators"};

inline constexpr ColumnSpec calls{"calls", "Calls", Count, Sum, Main};
inline constexpr ColumnSpec total{"total_us", "Time, all calls", Micros, Cost, Main};
inline constexpr ColumnSpec avg{"avg_us", "Time per call", Micros, Cost, Main};
inline constexpr ColumnSpec median{"median_us", "Median per call", Micros, None, Main};
inline constexpr ColumnSpec min{"min_us", "Min per call", Micros};
inline constexpr ColumnSpec max{"max_us", "Max per call", Micros};
inline constexpr ColumnSpec percent{"percent", "% of this table", Percent, Cost, Main};
/// The window's bar: the share of whichever measure ranks.
inline constexpr ColumnSpec share{"share", "Share", Percent, Sum, Main};

/// A device item's time, without that of the calls that were launched before the recording.
inline constexpr ColumnSpec launched{"launched_us", "Device time", Micros, Cost, Main};
/// A device item's time in one inference, in a run of averages.
inline constexpr ColumnSpec perInference{"inference_us", "Time per inference", Micros, Sum, Main};
inline constexpr ColumnSpec hostTotal{"host_total_us", "Host total", Micros, Inclusive, Main};
inline constexpr ColumnSpec hostSelf{"host_self_us", "Host self", Micros, Cost, Main};
inline constexpr ColumnSpec hostAvg{"host_avg_us", "Host total per call", Micros};
inline constexpr ColumnSpec hostMin{"host_min_us", "Host min", Micros};
inline constexpr ColumnSpec hostMax{"host_max_us", "Host max", Micros};
inline constexpr ColumnSpec deviceTotal{"device_total_us", "Device total", Micros, Inclusive, Main};
inline constexpr ColumnSpec deviceSelf{"device_self_us", "Device self", Micros, Cost, Main};
inline constexpr ColumnSpec deviceAvg{"device_avg_us", "Device total per call", Micros};
inline constexpr ColumnSpec deviceMin{"device_min_us", "Device min", Micros};
inline constexpr ColumnSpec deviceMax{"device_max_us", "Device max", Micros};
inline constexpr ColumnSpec kernelTotal{"kernel_total_us", "Kernel total", Micros, Inclusive};
inline constexpr ColumnSpec kernelAvg{"kernel_avg_us", "Kernel total per call", Micros};
inline constexpr ColumnSpec kernelMin{"kernel_min_us", "Kernel min", Micros};
inline constexpr ColumnSpec kernelMax{"kernel_max_us", "Kernel max", Micros};

inline constexpr ColumnSpec inputBytes{"input_bytes", "Input", Bytes, Sum};
inline constexpr ColumnSpec outputBytes{"output_bytes", "Output", Bytes, Sum};
inline constexpr ColumnSpec weightBytes{"weight_bytes", "Weights", Bytes, Sum};
inline constexpr ColumnSpec macs{"macs", "MACs", Macs, Sum};
inline constexpr ColumnSpec sumMacs{"sum_macs", "MACs, all calls", Macs, Sum};
inline constexpr ColumnSpec totalBytes{"total_bytes", "All bytes", Bytes, Sum};
inline constexpr ColumnSpec intensity{"intensity", "MACs per byte", Ratio};
inline constexpr ColumnSpec macRate{"macs_per_us", "MACs per µs", Macs};
inline constexpr ColumnSpec byteRate{"bytes_per_us", "Bytes per µs", Bytes};
inline constexpr ColumnSpec peakPercent{"peak_percent", "% of peak", Percent, None, Main};
inline constexpr ColumnSpec bound{"bound", "Bound by", Text, None, Main};
inline constexpr ColumnSpec cycles{"cycles", "Cycles of all cores", Cycles, Cost, Main};
inline constexpr ColumnSpec maxCoreCycles{"max_core_cycles", "Busiest-core cycles", Cycles, Cost, Main};
inline constexpr ColumnSpec readBytes{"read_bytes", "DDR read", Bytes, Cost, Main};
inline constexpr ColumnSpec writeBytes{"write_bytes", "DDR written", Bytes, Cost, Main};

// What joins `events` to itself and to other tables.
inline constexpr ColumnSpec eventId{"id", "Id", Label};
inline constexpr ColumnSpec parentId{"parent_id", "Id of parent", Label};
inline constexpr ColumnSpec launchId{"launch_id", "Id of launch", Label};
inline constexpr ColumnSpec stepIndex{"step", "Step, from 0", Label};
inline constexpr ColumnSpec operatorName{"operator", "Operator"};
inline constexpr ColumnSpec block{"block", "Block"};

inline constexpr ColumnSpec track{"track", "Track", Text, None, Main};
inline constexpr ColumnSpec start{"start_us", "Start", Micros, None, Main};
inline constexpr ColumnSpec duration{"duration_us", "Duration", Micros, None, Main};
inline constexpr ColumnSpec file{"file", "File", Text, None, Main};
inline constexpr ColumnSpec line{"line", "Line", Label, None, Main};
inline constexpr ColumnSpec function{"function", "Function", Text, None, Main};
inline constexpr ColumnSpec opTotal{"op_total_us", "Op time", Micros, Cost, Main};
inline constexpr ColumnSpec execTotal{"exec_total_us", "Exec time", Micros, Sum, Main};
inline constexpr ColumnSpec nodeCount{"node_count", "Nodes", Count, Sum, Main};
inline constexpr ColumnSpec execCount{"exec_count", "Executions", Count, Sum, Main};

// A step and a stage were released under the key of a call's host total. They do not nest, so their rows add up.
inline constexpr ColumnSpec stepLength = hostTotal.meaning("step").labelled("Host span").aggregatedAs(Sum);
inline constexpr ColumnSpec stageTotal = hostTotal.meaning("stage").labelled("Host time, all steps").aggregatedAs(Sum);
inline constexpr ColumnSpec wall{"wall_us", "Wall time", Micros, Sum, Main};
inline constexpr ColumnSpec deviceSpan{"device_span_us", "Device span", Micros, None, Main};
inline constexpr ColumnSpec dataloader{"dataloader_us", "Data loader", Micros, Sum, Main};
inline constexpr ColumnSpec forward{"forward_us", "Forward", Micros, Sum, Main};
inline constexpr ColumnSpec backward{"backward_us", "Backward", Micros, Sum, Main};
inline constexpr ColumnSpec optimization{"optimization_us", "Optimization", Micros, Sum, Main};
inline constexpr ColumnSpec other{"other_us", "Other", Micros, Sum, Main};
inline constexpr ColumnSpec kernelBusy{"kernel_busy_us", "Kernels busy", Micros, Sum, Main};
inline constexpr ColumnSpec communication{"communication_us", "Communication", Micros, Sum};
inline constexpr ColumnSpec computation{"computation_us", "Computation", Micros, Sum};
inline constexpr ColumnSpec overlap{"overlap_us", "Overlap", Micros, Sum};

inline constexpr ColumnSpec layerCount{"layer_count", "Layers", Count, None, Main};
inline constexpr ColumnSpec originCount{"origin_count", "Origins", Count, None, Main};
inline constexpr ColumnSpec eventCount{"event_count", "Events", Count, None, Main};
inline constexpr ColumnSpec stepCount{"step_count", "Steps", Count, None, Main};
inline constexpr ColumnSpec stepMedian{"step_median_us", "Median step (wall time)", Micros, None, Main};
inline constexpr ColumnSpec latencyMedian{"latency_median_us", "Median latency", Micros, None, Main};
inline constexpr ColumnSpec latencyMean{"latency_mean_us", "Mean latency", Micros, None, Main};
inline constexpr ColumnSpec throughput{"throughput_per_s", "Throughput, as recorded", PerSecond, None, Main};
inline constexpr ColumnSpec iterations{"iterations", "Profiled inferences", Count, None, Main};
inline constexpr ColumnSpec layerCoverage{"layer_coverage_percent", "Cost inside layers", Percent, None, Main};
inline constexpr ColumnSpec deviceBusy{"device_busy_us", "Device busy", Micros, None, Main};
inline constexpr ColumnSpec deviceBusyPercent{"device_busy_percent", "Device busy, % of duration", Percent, None, Main};
inline constexpr ColumnSpec idle{"idle_us", "Device idle between items", Micros, None, Main};
inline constexpr ColumnSpec deviceCount{"device_count", "Devices", Count, None, Main};
inline constexpr ColumnSpec earlierWork{"earlier_device_us", "Launched before the recording", Micros, None, Main};
inline constexpr ColumnSpec comm{"comm_us", "Communication", Micros, None, Main};
inline constexpr ColumnSpec commOverlap{"comm_overlap_us", "Communication overlapped", Micros, None, Main};
inline constexpr ColumnSpec commExposed{"comm_exposed_us", "Communication exposed", Micros, None, Main};
inline constexpr ColumnSpec compute{"compute_us", "Compute", Micros, None, Main};

inline constexpr ColumnSpec recompute{"recompute_us", "Recompute", Micros};
inline constexpr ColumnSpec peakHostBytes{"peak_host_bytes", "Peak host memory", Bytes, None, Main};
inline constexpr ColumnSpec peakDeviceBytes{"peak_device_bytes", "Peak device memory", Bytes, None, Main};
inline constexpr ColumnSpec estimatedTime{"estimated_time_us", "Time, estimated from the clock", Micros, Cost, Main};
inline constexpr ColumnSpec estimatedRate{"estimated_fps", "Frames/s, estimated", Ratio, None, Main};
inline constexpr ColumnSpec frameCount{"frame_count", "Frames finished", Count, None, Main};
inline constexpr ColumnSpec frameRate{"frames_per_s", "Throughput, frames/s", Ratio, None, Main};
inline constexpr ColumnSpec latency{"latency_us", "Latency", Micros, None, Main};
inline constexpr ColumnSpec running{"running_us", "Running", Micros, Sum, Main};
inline constexpr ColumnSpec queued{"queued_us", "Waiting for its turn", Micros, Sum, Main};
inline constexpr ColumnSpec slowest{"slowest", "Longest at", Text, None, Main};
inline constexpr ColumnSpec cause{"cause", "Cause", Text, None, Main};
inline constexpr ColumnSpec rule{"rule", "Rule", Text, None, Main};
inline constexpr ColumnSpec subject{"subject", "Subject", Text, None, Main};
inline constexpr ColumnSpec cost{"cost_us", "Time concerned", Micros, None, Main};
inline constexpr ColumnSpec message{"message", "Message", Text, None, Main};
} // namespace col

} // namespace layerscope
