#pragma once

#include "core/analysis/blocks/blockcosts.h"
#include "core/analysis/countedcalls.h"
#include "core/analysis/findings/finding.h"
#include "core/analysis/run.h"
#include "core/analysis/scope.h"
#include "core/analysis/work/worksums.h"
#include "core/support/lazy.h"
#include "core/support/task.h"

#include <map>

namespace layerscope {

/// Work, idle time and what holds the memory take further passes over a trace and its file. Quick leaves their columns
/// out of the tables, for whoever reads every cell and must not wait.
enum class Depth : uint8_t { Quick, Full };

/// The tables of one run in one scope. Each is computed when first asked for, and any thread may ask.
class Analysis
{
public:
    /// Throws UsageError if the scope does not fit the run.
    Analysis(RunPtr run, const Scope &scope, Depth depth = Depth::Full);

    const RunPtr &run() const { return m_run; }
    const Profile &profile() const { return m_run->profile; }
    const FormatExtension &format() const { return *m_run->format; }
    const Scope &scope() const { return m_scope; }
    Depth depth() const { return m_depth; }
    const Metric &metric() const { return m_run->metrics[m_scope.metric]; }

    const ScopeFilter &filter() const { return m_filter; }
    const CountedCalls &counted() const;
    /// As StepFinder::wallSpans().
    const Spans &wallSpans() const;
    /// The whole cost in scope by the chosen metric, each part once. Every share is of this.
    Number runCost() const;
    /// The same by the run's first metric, whichever is chosen. Absent unless that is time, or cycles.
    Number timeCost() const;
    bool isInCycles() const { return timeUnit() == Unit::Cycles; }
    /// Whether the cycles were counted, so that a clock rate turns them into time.
    bool countsCycles() const { return isInCycles() && !profile().costModel.cyclesAreEstimates; }
    Unit timeUnit() const { return m_run->metrics.front().unit == Unit::Cycles ? Unit::Cycles : Unit::Micros; }
    /// Whether the scope includes any part of the step.
    bool showsStep(size_t step) const;

    /// Whether the run tells forward from backward work.
    bool hasPasses() const { return format().hasLandmarks() || profile().network.hasPasses(); }
    TableId mainTable() const { return format().mainTable(); }
    /// The table must be one of this run's.
    const TableKind &kindOf(TableId id) const;
    /// Whether the run can fill the table, without computing the large ones.
    bool offers(TableId id) const;
    /// Another format's table has no rows.
    const Table &table(TableId id) const;

    /// As `layers`, but row n is always layer n, even one that did not run in scope.
    const Table &layerCosts() const;
    /// Gives some rows of that kind, built apart, the further columns that its whole table has.
    void amend(const TableKind &kind, Table &table) const;
    /// Row n has the columns of node n of the profile's tree.
    const Table &nodeCosts() const;
    /// The rows of `events`: in order of start, and then of id.
    const std::vector<EventId> &listedEvents() const;

    // analyse() has these ready only at Depth::Full. They may read the file again, and throw FileError.
    /// Most pressing first, with those of one group together.
    const Findings &findings() const;
    const WorkSums &work() const;
    const IdVector<BlockId, WorkSum> &workOfBlocks() const;
    const std::vector<MemoryPeak> &memoryPeaks() const;
    const IdVector<BlockId, Number> &memoryOfBlocks() const;

    // analyse() leaves the rest to whoever needs them, so ask for them first off the GUI thread.
    /// The main table's columns of figures that a chart can show.
    const std::vector<ColumnSpec> &chartableMeasures() const;
    /// Its columns of text by which its rows can be added up.
    const std::vector<ColumnSpec> &categoryColumns() const;
    /// How the tree's roots are best grouped at first.
    Grouping naturalGrouping() const;
    const BlockMap &blockMap() const { return *sharedBlockMap(); }
    const BlockCosts &blockCosts() const;
    /// For what outlives this analysis.
    const std::shared_ptr<const BlockMap> &sharedBlockMap() const;

private:
    Table build(const TableKind &kind) const;

    RunPtr m_run;
    Scope m_scope;
    Depth m_depth;
    ScopeFilter m_filter;
    /// It has an entry for each of the run's tables from the start, so looking one up needs no lock.
    mutable std::map<TableId, Lazy<Table>> m_tables;
    mutable Lazy<CountedCalls> m_counted;
    mutable Lazy<Spans> m_wallSpans;
    mutable Lazy<Number> m_runCost;
    mutable Lazy<Table> m_layerCosts;
    mutable Lazy<Table> m_nodeCosts;
    mutable Lazy<std::vector<EventId>> m_listedEvents;
    mutable Lazy<Findings> m_findings;
    mutable Lazy<WorkSums> m_work;
    mutable Lazy<IdVector<BlockId, WorkSum>> m_workOfBlocks;
    mutable Lazy<std::vector<MemoryPeak>> m_memoryPeaks;
    mutable Lazy<IdVector<BlockId, Number>> m_memoryOfBlocks;
    mutable Lazy<Grouping> m_naturalGrouping;
    mutable Lazy<std::vector<ColumnSpec>> m_measures;
    mutable Lazy<std::vector<ColumnSpec>> m_categories;
    mutable Lazy<std::shared_ptr<const BlockMap>> m_blockMap;
    mutable Lazy<BlockCosts> m_blockCosts;
};

using AnalysisPtr = std::shared_ptr<const Analysis>;

/// An Analysis with all that views need already computed, so that the GUI thread never waits for it.
AnalysisPtr analyse(const RunPtr &run, const Scope &scope = {}, const Task &task = {}, Depth depth = Depth::Full);

} // namespace layerscope
