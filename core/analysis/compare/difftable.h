#pragma once

#include "core/analysis/compare/comparison.h"
#include "core/table/table.h"

namespace layerscope {

// A comparison gives the costs the unit of its runs.
namespace col {
inline constexpr ColumnSpec baseCost{"base", "Base", Micros, Sum, Main};
inline constexpr ColumnSpec newCost{"new", "New", Micros, Sum, Main};
inline constexpr ColumnSpec delta{"delta", "Delta", Micros, Sum, Main};
inline constexpr ColumnSpec deltaPercent{"delta_percent", "Delta %", Percent, None, Main};
inline constexpr ColumnSpec match{"match", "Matched by", Text, None, Main};
inline constexpr ColumnSpec changes{"changes", "Changed", Text, None, Main};
inline constexpr ColumnSpec withinNoise{"within_noise", "Within noise", Text, None, Main};
} // namespace col

/// What `changes` can list.
enum class Change : uint8_t { Precision, Tactic, Fusion };
std::string_view nameOf(Change change);

/// For a row that was matched through these origins: the first, and how many more.
std::string nameOfOrigins(const Names &origins);

/// A row for each of the comparison's sets.
Table diffTable(const Comparison &comparison, const Task &task);

/// The totals and latencies, as one row.
Table totalsTable(const Comparison &comparison);

} // namespace layerscope
