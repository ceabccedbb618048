#include "core/analysis/analysis.h"

#include "core/analysis/columnroles.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/findings/findings.h"
#include "core/analysis/ranking.h"
#include "core/analysis/tables/builders.h"
#include "core/analysis/tree/tree.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/parallel.h"

namespace layerscope {

namespace {

/// Computes all that the columns of Depth::Full and the findings need.
void findWhy(const Analysis &analysis, const Task &task)
{
    const std::array<std::function<void()>, 3> parts = {[&] {
                                                            analysis.run()->work(task);
                                                            analysis.work();
                                                            if (analysis.format().countsWork())
                                                                analysis.workOfBlocks();
                                                        },
                                                        [&] { analysis.table(tables::summary).value(col::idle, 0); },
                                                        [&] {
                                                            if (!analysis.run()->memoryLogs(task).empty())
                                                                analysis.memoryOfBlocks();
                                                        }};
    parallelFor(parts.size(), [&](size_t i) {
        task.check();
        parts[i]();
    });
    task.check();
    analysis.findings();
}

} // namespace

Analysis::Analysis(RunPtr run, const Scope &scope, Depth depth)
    : m_run(std::move(run)), m_scope(scope), m_depth(depth), m_filter(profile(), scope)
{
    LAYERSCOPE_ASSERT(scope.metric < m_run->metrics.size());
    checkScope(profile(), scope);
    for (const TableKind &kind : m_run->tables)
        m_tables.try_emplace(kind.id);
}

bool Analysis::showsStep(size_t step) const
{
    if (!m_scope.hasStep(step))
        return false;
    if (!m_scope.range)
        return true;
    const auto ranInRange = [this](Span span) { return cut(span, *m_scope.range).length() > 0; };
    return ranInRange(profile().timeline.steps[step].span) || ranInRange(wallSpans()[step]);
}

const CountedCalls &Analysis::counted() const
{
    return m_counted.get([&] { return countCalls(profile(), m_scope, m_filter); });
}

const Spans &Analysis::wallSpans() const
{
    return m_wallSpans.get([&] { return m_filter.steps().wallSpans(); });
}

Number Analysis::runCost() const
{
    return m_runCost.get([&] { return findRunCost(*this, metric()); });
}

Number Analysis::timeCost() const
{
    const Metric &first = m_run->metrics.front();
    if (first.unit != timeUnit())
        return std::nullopt;
    return m_scope.metric == 0 ? runCost() : findRunCost(*this, first);
}

const TableKind &Analysis::kindOf(TableId id) const
{
    const auto kind = std::ranges::find(m_run->tables, id, &TableKind::id);
    LAYERSCOPE_ASSERT(kind != m_run->tables.end());
    return *kind;
}

bool Analysis::offers(TableId id) const
{
    if (m_tables.contains(id) && kindOf(id).isLarge())
        return kindOf(id).wouldHaveRows(*this);
    return table(id).rowCount > 0;
}

const Table &Analysis::table(TableId id) const
{
    static const Table noRows;
    Lazy<Table> *lazy = pointerTo(m_tables, id);
    if (!lazy)
        return noRows;
    return lazy->get([&] { return build(kindOf(id)); });
}

Table Analysis::build(const TableKind &kind) const
{
    std::optional<Table> table = format().buildTable(kind.id, *this);
    if (!table) {
        LAYERSCOPE_ASSERT(kind.build);
        table = kind.build(*this);
    }
    const size_t rowCount = table->rowCount;
    if (kind.complete)
        kind.complete(*this, *table);
    amend(kind, *table);
    LAYERSCOPE_ASSERT(table->rowCount == rowCount);
    return std::move(*table);
}

void Analysis::amend(const TableKind &kind, Table &table) const
{
    format().amendTable(kind.id, *this, table);
    if (kind.deepen && m_depth == Depth::Full)
        kind.deepen(*this, table);
}

const Table &Analysis::layerCosts() const
{
    return m_layerCosts.get([&] { return layerCostTable(*this); });
}

const Table &Analysis::nodeCosts() const
{
    return m_nodeCosts.get([&] { return nodeCostTable(*this); });
}

const std::vector<EventId> &Analysis::listedEvents() const
{
    return m_listedEvents.get([&] {
        std::vector<EventId> events = eventsInScope(*this);
        std::ranges::stable_sort(events, {},
                                 [&starts = profile().timeline.events.start](EventId event) { return starts[event]; });
        return events;
    });
}

const Findings &Analysis::findings() const
{
    return m_findings.get([&] { return gatherFindings(*this); });
}

const WorkSums &Analysis::work() const
{
    return m_work.get([&] { return sumWork(*this); });
}

const IdVector<BlockId, WorkSum> &Analysis::workOfBlocks() const
{
    return m_workOfBlocks.get([&] { return sumWorkOfBlocks(*this); });
}

const std::vector<MemoryPeak> &Analysis::memoryPeaks() const
{
    return m_memoryPeaks.get([&] { return findMemoryPeaks(*this); });
}

const IdVector<BlockId, Number> &Analysis::memoryOfBlocks() const
{
    return m_memoryOfBlocks.get([&] { return heldByBlocks(*this); });
}

const std::shared_ptr<const BlockMap> &Analysis::sharedBlockMap() const
{
    return m_blockMap.get([&] { return blockMapOf(*m_run, m_scope.groups); });
}

const BlockCosts &Analysis::blockCosts() const
{
    return m_blockCosts.get([&] { return measureBlocks(*this); });
}

const std::vector<ColumnSpec> &Analysis::chartableMeasures() const
{
    return m_measures.get([this] { return measuresOf(table(mainTable())); });
}

const std::vector<ColumnSpec> &Analysis::categoryColumns() const
{
    return m_categories.get([this] { return categoriesOf(table(mainTable())); });
}

Grouping Analysis::naturalGrouping() const
{
    return m_naturalGrouping.get([this] { return layerscope::naturalGrouping(profile()); });
}

AnalysisPtr analyse(const RunPtr &run, const Scope &scope, const Task &task, Depth depth)
{
    const auto analysis = std::make_shared<const Analysis>(run, scope, depth);
    const std::vector<TableKind> &kinds = run->tables;
    parallelFor(kinds.size() + 1, [&](size_t i) {
        task.check();
        if (i == kinds.size())
            analysis->nodeCosts(); // Every arrangement of the tree starts from these.
        else if (!kinds[i].isLarge())
            analysis->table(kinds[i].id);
    });
    // The format keeps the answer, which may take a pass over the calls.
    run->format->countsWork();
    if (depth == Depth::Full)
        findWhy(*analysis, task);
    return analysis;
}

} // namespace layerscope
