#pragma once

#include "core/analysis/compare/multicomparison.h"

namespace layerscope {

// The words and tables of a comparison of two runs or more.

/// How one run fares against the base.
struct Standing {
    /// "2.3 times faster", "4% slower"; for the base, "Baseline".
    std::string verdict;
    /// Its own figure: "546 µs".
    std::string figure;
    /// Above 0 for the worse, below for the better, and 0 for no change worth the name.
    int trend = 0;
};

/// One for each run. They go by the recorded latency if every run has it, and otherwise by the sum of the rows. The
/// ranks of a job go by their work outside collectives.
std::vector<Standing> standingsOf(const MultiComparison &comparison);
/// What the standings go by: "median latency, as recorded".
std::string basisOf(const MultiComparison &comparison);
/// "INT8 is 2.3 times faster than FP32", for each run but the base.
Names headlinesOf(const MultiComparison &comparison);
/// "FP32 → FP16, INT8".
std::string titleOf(const MultiComparison &comparison);
/// What the figures of costsTable() are, and each run's sum.
std::string captionOfCosts(const MultiComparison &comparison);
/// The steps or the range that count, if not all does. Otherwise empty.
std::string scopeNoteOf(const MultiComparison &comparison);

/// Those of comparing, then each run's own, with its label in front.
Diagnostics allDiagnosticsOf(const MultiComparison &comparison);
/// A line for each of the user's notes.
/// With a pair, only those on its two runs.
Names notesOf(const MultiComparison &comparison, const Comparison *pair = nullptr);

/// The short name of a row: that of the costliest of what it holds in the base, or failing that in another run.
std::string labelOfRow(const MultiComparison &comparison, size_t row);

// These point into the comparison.
/// As `compare` prints it. Row n is the comparison's.
Table costsTable(const MultiComparison &comparison);
/// The same with short names and signed changes, and without the list of all costs. In narrow room, a change stands in
/// the cell of its cost.
enum class Room : uint8_t { Narrow, Wide };
Table shownCostsTable(const MultiComparison &comparison, Room room);
/// One row, with a list for each figure of the runs.
Table totalsTable(const MultiComparison &comparison);
/// A row for each run.
Table standingsTable(const MultiComparison &comparison);

} // namespace layerscope
