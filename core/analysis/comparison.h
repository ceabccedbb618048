#pragma once

#include "core/analysis/chartdata.h"
#include "core/analysis/fusionmap.h"
#include "core/analysis/matching.h"
#include "core/analysis/stepcosts.h"

namespace layerscope {

struct Comparison {
    Sides<AnalysisPtr> runs;
    /// Whose rows were matched.
    TableId rowsOf;
    Unit unit = Unit::Micros;
    Sides<StepCosts> costs = {};
    /// Row n of `table` is set n; the greatest change comes first.
    std::vector<MatchedSet> sets = {};
    Table table = {};
    /// The sum of each side's rows, and the recorded latency of a step, which that sum need not equal.
    Sides<Number> totals = {};
    Sides<Number> latencies = {};
    Diagnostics diagnostics = {};

    /// A run's name, with its folder where both have the same.
    std::string nameOfSide(size_t side) const;
    std::string title() const { return nameOfSide(0) + " → " + nameOfSide(1); }

    /// The latency, where both runs have it, and the sums, in a sentence each.
    Names headlines() const;
    /// The same figures as one row.
    Table totalsRow() const;
};
using ComparisonPtr = std::shared_ptr<const Comparison>;

/// Without a table, takes the one that suits both runs. Throws FileError if they have no measure in common.
ComparisonPtr compare(const AnalysisPtr &base, const AnalysisPtr &next, std::optional<TableId> table = {});

namespace col {
inline constexpr ColumnSpec match{"match", "Matched by", Text, No, Main};
inline constexpr ColumnSpec changes{"changes", "Changed", Text, No, Main};
inline constexpr ColumnSpec withinNoise{"within_noise", "Within noise", Text, No, Main};
inline constexpr ColumnSpec delta{"delta", "Delta", Micros, Amount, Main};
} // namespace col

// What the comparison's views draw.

/// Both runs' summaries, a figure a row.
Table summariesSideBySide(const Comparison &comparison);
BarData changeBars(const Comparison &comparison, size_t maxBars);
/// Each run's cost added up by `type` or `precision`.
BarData rollUpBoth(const Comparison &comparison, const ColumnSpec &category, size_t maxBars);
/// The origins of a set in the middle, with each run's layers on either side.
FusionMap fusionMapOf(const Comparison &comparison, size_t set);

} // namespace layerscope
