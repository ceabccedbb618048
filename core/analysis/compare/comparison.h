#pragma once

#include "core/analysis/compare/pairing.h"
#include "core/analysis/compare/stepcosts.h"

namespace layerscope {

/// What the user has said about two runs.
struct UsersInput {
    /// Empty for a run that goes by its own name.
    Sides<std::string> labels = {};
    std::vector<Pairing> pairings = {};
};

struct Comparison {
    Sides<AnalysisPtr> runs;
    Sides<std::string> labels;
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
    /// Only for two ranks of one job, whose collectives make their steps equally long: the totals less the waiting.
    Sides<Number> ownWork = {};
    Diagnostics diagnostics = {};
    /// Too little says that the runs are of one model. Every picture and report must say so.
    bool modelsMayDiffer = false;

    /// What one of the matched rows is.
    std::string_view noun() const { return runs[baseSide]->kindOf(rowsOf).noun; }
    const Metric &measure() const { return costs[baseSide].measure; }
    Sides<Number> costsOf(const MatchedSet &set) const;
    /// Whether it is where one rank waits for the other, so that less of it is no gain.
    bool isWaiting(const MatchedSet &set) const;
};

using ComparisonPtr = std::shared_ptr<const Comparison>;

/// Without a table, takes the one that suits both runs. Throws FileError if they have no measure in common, and
/// UsageError if the table lacks the chosen one. The task can cancel it.
ComparisonPtr compare(const AnalysisPtr &base, const AnalysisPtr &next, std::optional<TableId> table = {},
                      Measure measure = Measure::OfTable, const Task &task = {}, const UsersInput &input = {});

/// The table by which all these runs are best compared.
TableId suitableTable(const std::vector<AnalysisPtr> &runs, Measure measure);

/// The side whose costs are a host's, and so perhaps only those of launching, while the other's are a device's.
std::optional<size_t> sideWithoutDeviceTime(const Sides<AnalysisPtr> &runs);

inline constexpr std::string_view modelsMayDifferText = "The models may differ.";

/// Whether the run's layers suit a comparison. Modules do not: they may hold only a small part of the cost.
bool comparesByLayer(const Analysis &run);

/// New less base. A side that is missing counts as 0, unless both are.
Number deltaOf(const Sides<Number> &costs);

} // namespace layerscope
