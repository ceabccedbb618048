#include "core/analysis/tables/builders.h"
#include "core/analysis/tables/calltotals.h"
#include "core/support/containers.h"

#include <array>
#include <unordered_map>

namespace layerscope {

namespace {

/// One entry for each of the kinds layer, operator and device item.
template <class T>
using ByKind = std::array<T, 3>;

size_t kindIndex(const Node &node)
{
    return static_cast<size_t>(node.kind);
}

/// Each node's row in the table of its kind.
std::vector<std::optional<uint32_t>> rowsOfNodes(const Profile &profile, const ByKind<const Table *> &sources)
{
    ByKind<std::unordered_map<StringId, uint32_t>> rowsByName;
    for (const NodeKind kind : {NodeKind::Operator, NodeKind::DeviceItem}) {
        const Table &source = *sources[static_cast<size_t>(kind)];
        for (const uint32_t row : source.allRows())
            rowsByName[static_cast<size_t>(kind)][source.subjectsOf(row).front().name()] = row;
    }
    std::vector<std::optional<uint32_t>> rows;
    for (const Node &node : profile.calls.nodes) {
        if (node.kind == NodeKind::Layer)
            rows.emplace_back(node.layer.index());
        else
            rows.push_back(lookUp(rowsByName[kindIndex(node)], node.name));
    }
    return rows;
}

/// For runs that hold figures rather than calls, a node has the columns of its row in its kind's table.
Table fromTables(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const ByKind<const Table *> sources = {&analysis.layerCosts(), &analysis.table(tables::operators),
                                           &analysis.table(tables::deviceItems)};
    const auto rows = shared(rowsOfNodes(profile, sources));

    Table table{.rowCount = rows->size()};
    for (const Table *source : sources) {
        if (source->rowCount == 0)
            continue;
        for (const Column &column : source->columns) {
            const ByKind<const Column *> columns = {sources[0]->find(column.spec), sources[1]->find(column.spec),
                                                    sources[2]->find(column.spec)};
            table.add(column.spec, [&profile, columns, rows](size_t node) -> Value {
                const Column *own = columns[kindIndex(profile.calls.nodes[NodeId(node)])];
                const std::optional<uint32_t> row = (*rows)[node];
                if (!own || !row)
                    return {};
                return own->value(*row);
            });
        }
    }
    return table;
}

/// What describes a layer, rather than counts its calls, holds for each of its nodes.
void addLayerDescriptions(const Analysis &analysis, Table &table)
{
    const Table ofFormat = analysis.format().layerColumns(analysis);
    for (const Column &column : analysis.layerCosts().columns) {
        const bool describes = column.spec.unit == Unit::Text || ofFormat.find(column.spec);
        if (!describes || table.find(column.spec))
            continue;
        table.add(column.spec, [&profile = analysis.profile(), read = column.value](size_t row) {
            const Node &node = profile.calls.nodes[NodeId(row)];
            return node.kind == NodeKind::Layer ? read(node.layer.index()) : Value();
        });
    }
}

Table fromCalls(const Analysis &analysis)
{
    const CallTree &calls = analysis.profile().calls;
    const Events &events = analysis.profile().timeline.events;
    CallTotals totals(analysis, calls.nodes.size());
    totals.add(analysis.counted().layers, {}, [](const LayerCall &call) { return call.node.index(); });
    totals.add(analysis.counted().operators, {}, [](const OperatorCall &call) { return call.node.index(); });
    totals.add(analysis.counted().items, {}, [&](const ItemCall &call) { return events.node[call.event].index(); });

    Table table{.rowCount = calls.nodes.size()};
    totals.addCallsColumn(table);
    totals.addHostAndDeviceColumns(table);
    totals.addOwnColumns(table);
    if (calls.hasEarlierItems())
        totals.addLaunchedColumn(table);
    addLayerDescriptions(analysis, table);
    return table;
}

} // namespace

Table nodeCostTable(const Analysis &analysis)
{
    return analysis.profile().calls.hasCalls() ? fromCalls(analysis) : fromTables(analysis);
}

} // namespace layerscope
