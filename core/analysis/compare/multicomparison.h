#pragma once

#include "core/analysis/compare/comparison.h"

namespace layerscope {

struct ComparedRun {
    AnalysisPtr analysis;
    /// No two runs of a comparison have the same.
    std::string label = {};
    /// The user's: on the run, and on its layers and blocks by their names.
    std::string note = {};
    Fields notes = {};
    /// Those of reading it.
    Diagnostics diagnostics = {};
};

/// What is to be compared. The first run is the base.
struct ComparisonRequest {
    struct Correction {
        /// In `runs`; either may be the base.
        Sides<size_t> runs;
        Pairing pairing;
    };

    std::vector<ComparedRun> runs;
    /// None for the one that suits them all.
    std::optional<TableId> table = {};
    Measure measure = Measure::OfTable;
    std::vector<Correction> corrections = {};
    /// What the caller has left out. They lead the comparison's diagnostics.
    Diagnostics caveats = {};
};

/// Two runs or more, side by side.
struct MultiComparison {
    /// Rows of all the runs' tables that do the same work. Each list has an entry for each run.
    struct Row {
        std::string name;
        /// The weakest by which any run was matched; but the user's word goes ahead.
        Match match;
        std::vector<Rows> rows;
        std::vector<Number> costs = {};
        /// Whether the change from the base says nothing: it is within noise, or only a rank's waiting.
        std::vector<bool> isNoise = {};
        Names origins = {};
    };

    ComparisonRequest request;
    /// Pair n is the base against run n + 1.
    std::vector<ComparisonPtr> pairs = {};
    /// The greatest change from the base comes first.
    std::vector<Row> rows = {};
    /// Those of comparing; the runs have their own.
    Diagnostics diagnostics = {};
    /// Where the rows are the blocks of this run alone, lent to runs that have none: see lendBlocks().
    std::optional<size_t> lender = {};

    size_t runCount() const { return request.runs.size(); }
    const ComparedRun &run(size_t index) const { return request.runs[index]; }
    TableId rowsOf() const { return pairs.front()->rowsOf; }
    Unit unit() const { return pairs.front()->unit; }
    const Table &tableOf(size_t index) const { return run(index).analysis->table(rowsOf()); }
    const StepCosts &costsOf(size_t index) const { return pairOf(index).costs[sideOf(index)]; }
    Number totalOf(size_t index) const { return pairOf(index).totals[sideOf(index)]; }
    Number latencyOf(size_t index) const { return pairOf(index).latencies[sideOf(index)]; }
    Number ownWorkOf(size_t index) const { return pairOf(index).ownWork[sideOf(index)]; }
    Refs subjectsOf(const Row &row) const;
    /// Sorts places in `rows` as the runs' own tables have them, which for blocks is each under its parent.
    void sortAsInModel(Rows &places) const;

private:
    const Comparison &pairOf(size_t index) const { return *pairs[std::max<size_t>(index, 1) - 1]; }
    static size_t sideOf(size_t index) { return index == 0 ? baseSide : newSide; }
};

using MultiComparisonPtr = std::shared_ptr<const MultiComparison>;

/// Each run is matched with the base, and what the base lacks is matched among the others. Throws as compare() does.
MultiComparisonPtr compareAll(ComparisonRequest request, const Task &task = {});
/// Whether its runs have blocks worth comparing, of their own or lent.
bool comparesByBlock(const MultiComparison &comparison);
/// The same runs by another table; or the comparison itself, if it is by that.
MultiComparisonPtr comparedBy(const MultiComparisonPtr &comparison, std::optional<TableId> table,
                              const Task &task = {});

} // namespace layerscope
