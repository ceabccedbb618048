#pragma once

#include <cstdint>
#include <string_view>

namespace layerscope {

enum class Unit : uint8_t { Text, Label, Count, Micros, Bytes, Cycles, Macs, Percent, Ratio, PerSecond };

enum class Sums : uint8_t {
    No,
    /// Rows add up to a total.
    Amount,
    /// Likewise, and an origin inherits it from the layers that hold it.
    Cost,
};

/// Main columns are shown at first, in the window and in text output.
enum class Shown : uint8_t { Main, OnRequest };

/// A measure is data: a reader declares one of these, and every view and writer can show it.
struct ColumnSpec {
    std::string_view id;
    std::string_view label;
    /// Label is a number that only names something, such as a uid or a line.
    Unit unit = Unit::Text;
    Sums sums = Sums::No;
    Shown shown = Shown::OnRequest;
    /// Decimals in text output; negative for the unit's own.
    int decimals = -1;

    constexpr ColumnSpec main() const { return {id, label, unit, sums, Shown::Main, decimals}; }
    constexpr ColumnSpec onRequest() const { return {id, label, unit, sums, Shown::OnRequest, decimals}; }
    constexpr ColumnSpec unsummed() const { return {id, label, unit, Sums::No, shown, decimals}; }
    constexpr ColumnSpec labelled(std::string_view text) const { return {id, text, unit, sums, shown, decimals}; }
};

// The columns that several formats share. Their ids are a promise to scripts.
namespace col {
using enum Unit;
using enum Sums;
using enum Shown;

inline constexpr ColumnSpec name{"name", "Name", Text, No, Main};
inline constexpr ColumnSpec path{"path", "Path", Text, No, Main};
inline constexpr ColumnSpec kind{"kind", "Kind", Text, No, Main};
inline constexpr ColumnSpec type{"type", "Type", Text, No, Main};
inline constexpr ColumnSpec category{"category", "Category", Text, No, Main};
inline constexpr ColumnSpec precision{"precision", "Precision", Text, No, Main};
inline constexpr ColumnSpec outputPrecision{"output_precision", "Output precision"};
inline constexpr ColumnSpec device{"device", "Device"};
inline constexpr ColumnSpec tactic{"tactic", "Tactic"};
inline constexpr ColumnSpec origins{"origins", "Origins", Text, No, Main};
inline constexpr ColumnSpec originSource{"origin_source", "Origins known from"};
inline constexpr ColumnSpec estimatedOrigins{"estimated_origins", "Further origins (estimated)"};
inline constexpr ColumnSpec uid{"uid", "uid", Label, No, Main};
inline constexpr ColumnSpec index{"index", "Index in model", Label};
inline constexpr ColumnSpec layer{"layer", "Layer", Text, No, Main};
inline constexpr ColumnSpec layers{"layers", "Layers", Text, No, Main};
inline constexpr ColumnSpec sharesWith{"shares_with", "Shares with", Text, No, Main};
inline constexpr ColumnSpec fate{"fate", "Fate", Text, No, Main};
inline constexpr ColumnSpec inputShapes{"input_shapes", "Input shapes", Text, No, Main};
inline constexpr ColumnSpec fusedOps{"fused_ops", "Fused operators"};

inline constexpr ColumnSpec calls{"calls", "Calls", Count, Amount, Main};
inline constexpr ColumnSpec total{"total_us", "Total", Micros, Cost, Main};
inline constexpr ColumnSpec avg{"avg_us", "Average", Micros, Cost, Main};
inline constexpr ColumnSpec median{"median_us", "Median", Micros, No, Main};
inline constexpr ColumnSpec min{"min_us", "Least", Micros};
inline constexpr ColumnSpec max{"max_us", "Greatest", Micros};
inline constexpr ColumnSpec percent{"percent", "Percent", Percent, Cost, Main};
/// The window's bar: the share of whichever measure ranks.
inline constexpr ColumnSpec share{"share", "Share", Percent, Amount, Main};

inline constexpr ColumnSpec hostTotal{"host_total_us", "Host total", Micros, No, Main};
inline constexpr ColumnSpec hostSelf{"host_self_us", "Host self", Micros, Cost, Main};
inline constexpr ColumnSpec hostAvg{"host_avg_us", "Host average", Micros};
inline constexpr ColumnSpec hostMin{"host_min_us", "Host least", Micros};
inline constexpr ColumnSpec hostMax{"host_max_us", "Host greatest", Micros};
inline constexpr ColumnSpec deviceTotal{"device_total_us", "Device total", Micros, No, Main};
inline constexpr ColumnSpec deviceSelf{"device_self_us", "Device self", Micros, Cost, Main};
inline constexpr ColumnSpec deviceAvg{"device_avg_us", "Device average", Micros};
inline constexpr ColumnSpec deviceMin{"device_min_us", "Device least", Micros};
inline constexpr ColumnSpec deviceMax{"device_max_us", "Device greatest", Micros};
inline constexpr ColumnSpec kernelTotal{"kernel_total_us", "Kernel total", Micros};
inline constexpr ColumnSpec kernelAvg{"kernel_avg_us", "Kernel average", Micros};
inline constexpr ColumnSpec kernelMin{"kernel_min_us", "Kernel least", Micros};
inline constexpr ColumnSpec kernelMax{"kernel_max_us", "Kernel greatest", Micros};

inline constexpr ColumnSpec inputBytes{"input_bytes", "Input", Bytes, Amount};
inline constexpr ColumnSpec outputBytes{"output_bytes", "Output", Bytes, Amount};
inline constexpr ColumnSpec weightBytes{"weight_bytes", "Weights", Bytes, Amount};
inline constexpr ColumnSpec macs{"macs", "MACs", Macs, Amount};
inline constexpr ColumnSpec cycles{"cycles", "Cycles", Cycles, Cost, Main};
inline constexpr ColumnSpec maxCoreCycles{"max_core_cycles", "Busiest core", Cycles, Cost, Main};
inline constexpr ColumnSpec readBytes{"read_bytes", "DDR read", Bytes, Cost, Main};
inline constexpr ColumnSpec writeBytes{"write_bytes", "DDR written", Bytes, Cost, Main};

inline constexpr ColumnSpec track{"track", "Track", Text, No, Main};
inline constexpr ColumnSpec start{"start_us", "Start", Micros, No, Main};
inline constexpr ColumnSpec duration{"duration_us", "Duration", Micros, No, Main};
inline constexpr ColumnSpec file{"file", "File", Text, No, Main};
inline constexpr ColumnSpec line{"line", "Line", Label, No, Main};
inline constexpr ColumnSpec function{"function", "Function", Text, No, Main};
inline constexpr ColumnSpec opTotal{"op_total_us", "Op time", Micros, Cost, Main};
inline constexpr ColumnSpec execTotal{"exec_total_us", "Exec time", Micros, Amount, Main};
inline constexpr ColumnSpec nodeCount{"node_count", "Nodes", Count, Amount, Main};
inline constexpr ColumnSpec execCount{"exec_count", "Executions", Count, Amount, Main};

inline constexpr ColumnSpec stepTotal{"host_total_us", "Host span", Micros, Amount, Main};
inline constexpr ColumnSpec deviceSpan{"device_span_us", "Device span", Micros, No, Main};
inline constexpr ColumnSpec dataloader{"dataloader_us", "Data loader", Micros, Amount, Main};
inline constexpr ColumnSpec forward{"forward_us", "Forward", Micros, Amount, Main};
inline constexpr ColumnSpec backward{"backward_us", "Backward", Micros, Amount, Main};
inline constexpr ColumnSpec optimization{"optimization_us", "Optimization", Micros, Amount, Main};
inline constexpr ColumnSpec other{"other_us", "Other", Micros, Amount, Main};
inline constexpr ColumnSpec kernelBusy{"kernel_busy_us", "Kernels busy", Micros, Amount, Main};
inline constexpr ColumnSpec communication{"communication_us", "Communication", Micros, Amount};
inline constexpr ColumnSpec computation{"computation_us", "Computation", Micros, Amount};
inline constexpr ColumnSpec overlap{"overlap_us", "Overlap", Micros, Amount};

inline constexpr ColumnSpec layerCount{"layer_count", "Layers", Count, No, Main};
inline constexpr ColumnSpec originCount{"origin_count", "Origins", Count, No, Main};
inline constexpr ColumnSpec eventCount{"event_count", "Events", Count, No, Main};
inline constexpr ColumnSpec stepCount{"step_count", "Steps", Count, No, Main};
inline constexpr ColumnSpec stepMedian{"step_median_us", "Median step", Micros, No, Main};
inline constexpr ColumnSpec latencyMedian{"latency_median_us", "Median latency", Micros, No, Main};
inline constexpr ColumnSpec layerCoverage{"layer_coverage_percent", "Cost inside layers", Percent, No, Main};
inline constexpr ColumnSpec deviceBusy{"device_busy_us", "Device busy", Micros, No, Main};
inline constexpr ColumnSpec deviceBusyPercent{"device_busy_percent", "Device busy share", Percent, No, Main};
inline constexpr ColumnSpec comm{"comm_us", "Communication", Micros, No, Main};
inline constexpr ColumnSpec commOverlap{"comm_overlap_us", "Communication overlapped", Micros, No, Main};
inline constexpr ColumnSpec commExposed{"comm_exposed_us", "Communication exposed", Micros, No, Main};
inline constexpr ColumnSpec compute{"compute_us", "Compute", Micros, No, Main};

inline constexpr ColumnSpec rule{"rule", "Rule", Text, No, Main};
inline constexpr ColumnSpec subject{"subject", "Subject", Text, No, Main};
inline constexpr ColumnSpec cost{"cost_us", "At stake", Micros, No, Main};
inline constexpr ColumnSpec message{"message", "Message", Text, No, Main};
} // namespace col

} // namespace layerscope
