#include "core/readers/litert/innergraphs.h"

#include "core/model/builders.h"
#include "core/readers/common/averages.h"
#include "core/readers/litert/rownames.h"

#include <fmt/format.h>

namespace layerscope::litert {
namespace {

/// The tensors in these rows' names are wrong: the tool looks them up in graph 0.
std::string nameOfItem(const GraphProfile &graph, const OperatorRow &row)
{
    std::string_view name = row.name;
    if (!graph.index) {
        stripPrefix(name, "Delegate/");
        return std::string(name);
    }
    return fmt::format("subgraph {}/{}:{}", *graph.index, row.type,
                       name.substr(name.find_last_not_of("0123456789") + 1));
}

/// None unless exactly one layer passes the test.
template <class Test>
NodeId nodeOfOnly(const Profile &profile, Test test)
{
    std::vector<NodeId> found;
    for (const NodeId id : profile.calls.nodes.ids()) {
        const Node &node = profile.calls.nodes[id];
        if (node.kind == NodeKind::Layer && std::invoke(test, profile.network.layers[node.layer]))
            found.push_back(id);
    }
    return found.size() == 1 ? found.front() : NodeId();
}

struct Item {
    StringId name;
    Number count = {};
    Number total = {};
    Number perInference = {};
};

} // namespace

Table addInnerGraphs(std::span<const GraphProfile> graphs, Number inferences, Profile &profile)
{
    const NodeId ofSubgraphs = nodeOfOnly(profile, runsSubgraphs);
    const NodeId ofDelegates = nodeOfOnly(profile, &Layer::isOpaque);
    NodeMerger nodes(profile);
    std::vector<Item> items;
    std::unordered_map<StringId, size_t> places;
    for (const GraphProfile &graph : graphs) {
        const NodeId parent = graph.index ? ofSubgraphs : ofDelegates;
        for (const OperatorRow &row : graph.rows) {
            const StringId name = profile.strings.intern(nameOfItem(graph, row));
            const auto [place, isNew] = places.try_emplace(name, items.size());
            if (isNew) {
                items.push_back({.name = name});
                nodes.child(parent, NodeKind::DeviceItem, name);
            }
            if (!parent)
                profile.costModel.roots = CostModel::Roots::Overlapping;
            Item &item = items[place->second];
            accumulate(item.count, row.count);
            accumulate(item.total, row.totalMicros);
            // A branch need not run in every inference.
            accumulate(item.perInference,
                       row.totalMicros ? quotient(row.totalMicros, inferences) : row.microsPerInference);
        }
    }

    TableBuilder builder;
    for (const Item &item : items) {
        builder.addRow({Ref::toItem(profile.id, item.name)});
        builder.set(col::name, profile.strings[item.name]).set(col::kind.onRequest(), nameOf(Role::NpuNode));
        builder.set(col::perInference, item.perInference).set(col::calls, item.count).set(col::total, item.total);
        builder.set(col::avg.unsummed(), quotient(item.total, item.count));
    }
    Table table = builder.finish();
    if (table.rowCount > 0)
        addShareOf(col::perInference, table);
    table.rankedBy = col::perInference;
    return table;
}

} // namespace layerscope::litert
