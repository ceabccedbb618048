#include "core/analysis/analysis.h"

#include "core/analysis/findings.h"
#include "core/analysis/source.h"
#include "core/analysis/tables.h"
#include "core/analysis/tree.h"
#include "core/support/containers.h"
#include "core/support/parallel.h"
#include "core/support/text.h"

namespace layerscope {

Analysis::Analysis(ProfilePtr profile, const Scope &scope)
    : m_profile(std::move(profile)), m_scope(scope), m_filter(*m_profile, scope)
{
    checkScope(*m_profile, scope);
}

template <class T, class Compute>
const T &Analysis::get(Lazy<T> &lazy, Compute compute)
{
    const std::scoped_lock lock(lazy.mutex);
    if (!lazy.value)
        lazy.value = compute();
    return *lazy.value;
}

const Table &Analysis::table(TableId id) const
{
    return get(m_tables[static_cast<size_t>(id)], [&] {
        const auto *own = id == TableId::Layers ? nullptr : pointerTo(m_profile->hooks.tables, id);
        Table table = own ? (*own)(*this) : compute(id);
        if (const auto *amend = pointerTo(m_profile->hooks.amendments, id))
            (*amend)(*this, table);
        return table;
    });
}

const Table &Analysis::layerCosts() const
{
    return get(m_layerCosts, [&] { return layerTable(*this); });
}

const Table &Analysis::nodeCosts() const
{
    return get(m_nodeCosts, [&] { return nodeTable(*this); });
}

const Findings &Analysis::findings() const
{
    return get(m_findings, [&] { return gatherFindings(*this); });
}

Table Analysis::compute(TableId id) const
{
    switch (id) {
    case TableId::Summary:
        return summaryTable(*this);
    case TableId::Layers: {
        Rows rows = layerCosts().allRows();
        std::erase_if(rows,
                      [&](uint32_t row) { return !m_scope.isWhole() && layerCosts().number(col::calls, row) == 0.0; });
        return m_scope.isWhole() ? layerCosts() : layerCosts().select(std::move(rows));
    }
    case TableId::Origins:
        return originTable(*this);
    case TableId::Operators:
    case TableId::OperatorsByShape:
        return m_profile->hooks.tables.contains(TableId::Operators)
                   ? table(TableId::Operators)
                   : operatorTable(*this, id == TableId::OperatorsByShape);
    case TableId::DeviceItems:
        return itemTable(*this);
    case TableId::SourceLines:
        return sourceLinesOf(*this, layerCosts().allRows());
    case TableId::Steps:
        return stepTable(*this);
    case TableId::Stages:
        return stageTable(*this);
    case TableId::Events:
        return eventTable(*this);
    case TableId::Findings:
        return findingTable(findings());
    case TableId::Tree:
        return buildTree(*this, {}).table;
    default:
        return {};
    }
}

bool Analysis::offers(TableId id) const
{
    const Profile &run = *m_profile;
    if (id == TableId::Events)
        return std::ranges::any_of(run.axes, &Axis::recorded);
    if (id == TableId::OperatorsByShape)
        return std::ranges::any_of(run.operatorCalls, [none = run.strings.find("[]")](const OperatorCall &call) {
            return call.shapes && call.shapes != none;
        });
    if (id == TableId::Tree)
        return !run.nodes.empty();
    return table(id).rowCount > 0;
}

std::string Analysis::whyEmpty(TableId id) const
{
    if (!m_scope.isWhole() && id != TableId::Findings)
        return "There are no " + lowerCase(nameOf(id).title) + " in the chosen steps or range.";
    if (id == TableId::Findings)
        return "No rule found anything to point out in this run.";
    const auto reason =
        lookUp(m_profile->hooks.emptyReasons, id == TableId::OperatorsByShape ? TableId::Operators : id);
    return "This " + m_profile->formatTitle + " run has no " + lowerCase(nameOf(id).title) + "." +
           (reason ? " " + *reason : "");
}

AnalysisPtr analyse(const ProfilePtr &profile, const Scope &scope, const Task &task)
{
    const auto analysis = std::make_shared<const Analysis>(profile, scope);
    parallelFor(tableNames().size(), [&](size_t i) {
        task.check();
        const TableId id = tableNames()[i].id;
        if (id == TableId::Tree)
            analysis->nodeCosts();
        else if (id != TableId::Events && id != TableId::OperatorsByShape)
            analysis->table(id);
    });
    return analysis;
}

} // namespace layerscope
