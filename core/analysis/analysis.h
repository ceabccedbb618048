#pragma once

#include "core/analysis/blocks/blockcosts.h"
#include "core/analysis/countedcalls.h"
#include "core/analysis/findings/finding.h"
#include "core/analysis/run.h"
#include "core/analysis/scope.h"
#include "core/support/lazy.h"
#include "core/support/task.h"

#include <map>

namespace layerscope {

/// The tables of one run in one scope. Each is computed when first asked for, and any thread may ask.
class Analysis
{
public:
    /// Throws UsageError if the scope does not fit the run.
    Analysis(RunPtr run, const Scope &scope);

    const RunPtr &run() const { return m_run; }
    const Profile &profile() const { return m_run->profile; }
    const FormatExtension &format() const { return *m_run->format; }
    const Scope &scope() const { return m_scope; }
    const Metric &metric() const { return m_run->metrics[m_scope.metric]; }

    const ScopeFilter &filter() const { return m_filter; }
    const CountedCalls &counted() const;
    /// As StepFinder::wallSpans().
    const Spans &wallSpans() const;
    /// The whole cost in scope by the chosen metric, each part once. Every share is of this.
    Number runCost() const;
    /// Whether the scope includes any part of the step.
    bool showsStep(size_t step) const;

    TableId mainTable() const { return format().mainTable(); }
    /// The table must be one of this run's.
    const TableKind &kindOf(TableId id) const;
    /// Whether the run can fill the table, without computing the large ones.
    bool offers(TableId id) const;
    /// Another format's table has no rows.
    const Table &table(TableId id) const;

    /// As `layers`, but row n is always layer n, even one that did not run in scope.
    const Table &layerCosts() const;
    /// Row n has the columns of node n of the profile's tree.
    const Table &nodeCosts() const;
    /// Most pressing first.
    const Findings &findings() const;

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
    ScopeFilter m_filter;
    /// It has an entry for each of the run's tables from the start, so looking one up needs no lock.
    mutable std::map<TableId, Lazy<Table>> m_tables;
    mutable Lazy<CountedCalls> m_counted;
    mutable Lazy<Spans> m_wallSpans;
    mutable Lazy<Number> m_runCost;
    mutable Lazy<Table> m_layerCosts;
    mutable Lazy<Table> m_nodeCosts;
    mutable Lazy<Findings> m_findings;
    mutable Lazy<Grouping> m_naturalGrouping;
    mutable Lazy<std::vector<ColumnSpec>> m_measures;
    mutable Lazy<std::vector<ColumnSpec>> m_categories;
    mutable Lazy<std::shared_ptr<const BlockMap>> m_blockMap;
    mutable Lazy<BlockCosts> m_blockCosts;
};

using AnalysisPtr = std::shared_ptr<const Analysis>;

/// An Analysis with all that views need already computed, so that the GUI thread never waits for it.
AnalysisPtr analyse(const RunPtr &run, const Scope &scope = {}, const Task &task = {});

} // namespace layerscope
