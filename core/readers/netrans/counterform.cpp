#include "core/readers/netrans/extension.h"
#include "core/readers/netrans/forms.h"
#include "core/support/containers.h"
#include "core/support/text.h"
#include "core/support/unionfind.h"

#include <fmt/format.h>

namespace layerscope::netrans {

namespace {

constexpr ColumnSpec recordCount{"record_count", "Records", Unit::Count, Aggregation::Sum};
constexpr size_t never = SIZE_MAX;

struct Node {
    NodeNumber number;
    Engine engine = Engine::None;
    const Counters::Node *measured = nullptr;
    /// Its first place in the node trace.
    size_t entry = never;

    std::string name() const { return fmt::format("node_{}", static_cast<uint64_t>(number)); }
    Costs costs() const { return measured ? measured->costs : Costs(); }
    Engine shownEngine() const { return engine == Engine::None && measured ? Engine::Nn : engine; }
};

/// Fused uids and the nodes that connect them: one layer.
struct Cluster {
    std::vector<FusedUid> uids;
    std::vector<size_t> nodes;
    size_t entry = never;
    /// Its first record, or that of its predecessor in the node trace; from 1.
    size_t record = never;
    bool isMeasured = false;
};

class Linker
{
public:
    Linker(const std::optional<Counters> &counters, const std::vector<NodeTraceEntry> &trace,
           const Companions &companions)
    {
        for (size_t i = 0; counters && i < counters->nodes.size(); ++i)
            nodes[nodeAt(counters->nodes[i].number)].measured = &counters->nodes[i];
        for (size_t i = 0; i < trace.size(); ++i) {
            for (const FusedUid uid : trace[i].sharers)
                m_firstEntry.try_emplace(uid, never);
            if (trace[i].uid)
                m_firstEntry[*trace[i].uid] = std::min(i, lookUp(m_firstEntry, *trace[i].uid).value_or(never));
            for (const auto &[number, engine] : trace[i].nodes) {
                Node &node = nodes[nodeAt(number)];
                node.entry = std::min(node.entry, i);
                node.engine = node.engine == Engine::None ? engine : node.engine;
            }
        }
        if (companions.fusedTrace) {
            for (const FusedUid uid : companions.fusedTrace->fusedUids)
                m_firstEntry.try_emplace(uid, never);
            for (const auto &[origin, entry] : companions.fusedTrace->entries) {
                for (const FusedUid uid : entry.became)
                    m_firstEntry.try_emplace(uid, never);
            }
        }
        connect(trace);
        order();
    }

    /// Those with records come first, in order of record.
    std::vector<Node> nodes;
    std::vector<Cluster> clusters;

private:
    size_t nodeAt(NodeNumber number)
    {
        const auto [place, isNew] = m_nodePlaces.try_emplace(number, nodes.size());
        if (isNew)
            nodes.push_back({number});
        return place->second;
    }

    void connect(const std::vector<NodeTraceEntry> &trace)
    {
        std::vector<FusedUid> uids;
        uids.reserve(m_firstEntry.size());
        for (const auto &entry : m_firstEntry)
            uids.push_back(entry.first);
        const auto placeOf = [&](FusedUid uid) {
            return nodes.size() + static_cast<size_t>(std::ranges::lower_bound(uids, uid) - uids.begin());
        };
        UnionFind sets(nodes.size() + uids.size());
        for (const NodeTraceEntry &entry : trace) {
            if (!entry.uid)
                continue;
            for (const FusedUid sharer : entry.sharers)
                sets.join(placeOf(*entry.uid), placeOf(sharer));
            for (const auto &node : entry.nodes)
                sets.join(placeOf(*entry.uid), m_nodePlaces[node.first]);
        }
        for (const std::vector<size_t> &members : sets.sets()) {
            Cluster &cluster = clusters.emplace_back();
            for (const size_t member : members) {
                if (member < nodes.size())
                    cluster.entry = std::min(cluster.entry, nodes[cluster.nodes.emplace_back(member)].entry);
                else
                    cluster.entry =
                        std::min(cluster.entry, m_firstEntry[cluster.uids.emplace_back(uids[member - nodes.size()])]);
            }
            std::ranges::stable_sort(cluster.uids, {}, [&](FusedUid uid) { return m_firstEntry[uid]; });
            cluster.isMeasured = !cluster.nodes.empty() && nodes[cluster.nodes.front()].measured;
        }
    }

    void order()
    {
        std::ranges::stable_sort(clusters, {}, &Cluster::entry);
        size_t record = 0;
        for (Cluster &cluster : clusters) {
            record = cluster.isMeasured ? cluster.nodes.front() + 1 : record;
            cluster.record = cluster.isMeasured || cluster.entry != never ? record : never;
        }
        std::ranges::stable_sort(clusters, {}, &Cluster::record);
    }

    std::unordered_map<NodeNumber, size_t> m_nodePlaces;
    std::map<FusedUid, size_t> m_firstEntry;
};

void nameLayer(Layer &layer, const Cluster &cluster, const std::vector<Node> &nodes,
               const std::map<FusedUid, OriginId> &owners, const Profile &profile)
{
    Names labels;
    Names types;
    for (const FusedUid uid : cluster.uids) {
        const auto owner = lookUp(owners, uid);
        labels.push_back(owner ? profile.network.origins[*owner].name
                               : fmt::format("uid_{}", static_cast<int64_t>(uid)));
        if (owner)
            types.push_back(profile.network.origins[*owner].type);
    }
    layer.name = labels.empty() ? nodes[cluster.nodes.front()].name() : join(labels, " + ");
    layer.type = join(types, " + ");
    Names origins;
    for (size_t i = 0; types.empty() && i < layer.origins.size(); ++i)
        origins.push_back(profile.network.origins[layer.origins[i]].name);
    if (!origins.empty() && origins != labels)
        layer.alias = fmt::format("{} ({})", layer.name, joinSome(origins, 3));
    std::vector<Engine> engines;
    engines.reserve(cluster.nodes.size());
    for (const size_t node : cluster.nodes)
        engines.push_back(nodes[node].shownEngine());
    setEngines(layer, engines);
    layer.unmeasured = !cluster.isMeasured && !cluster.nodes.empty();
    layer.handsOverToHost = layer.processor == Processor::Cpu && layer.unmeasured;
    // The runtime library numbers its own layers from 10000.
    layer.inserted = layer.origins.empty() && !cluster.uids.empty() && cluster.uids.front() >= FusedUid{10'000};
}

void warnAboutNodes(const std::vector<Node> &nodes, bool hasTrace, Diagnostics &diagnostics)
{
    const auto warnIfAny = [&](std::string_view message, auto test) {
        if (const auto count = std::ranges::count_if(nodes, test))
            diagnostics.warn({}, fmt::format(fmt::runtime(message), counted(static_cast<size_t>(count), "node")));
    };
    warnIfAny("No counters for {}: only the NN engine has any. They are in no total, and may well be the slowest.",
              [](const Node &node) { return !node.measured; });
    warnIfAny("No records for {} on the NN engine: the files are probably from different compiles.",
              [](const Node &node) { return !node.measured && node.engine == Engine::Nn; });
    warnIfAny("The node trace does not list {} with records.",
              [&](const Node &node) { return hasTrace && node.entry == never; });
}

void writeCosts(TableBuilder &builder, const std::vector<Node> &nodes, const std::vector<size_t> &chosen,
                Number runCycles)
{
    Costs costs;
    for (const size_t node : chosen)
        costs.add(nodes[node].costs());
    costs.write(builder, runCycles);
    builder.set(column::nodeCount, chosen.size())
        .set(column::unmeasuredNodes,
             std::ranges::count_if(chosen, [&](size_t node) { return !nodes[node].measured; }));
}

} // namespace

FormatExtensionPtr readCounterForm(const std::optional<Counters> &counters,
                                   const std::optional<std::vector<NodeTraceEntry>> &nodeTrace,
                                   const Companions &companions, Profile &profile)
{
    const Linker linked(counters, nodeTrace ? *nodeTrace : std::vector<NodeTraceEntry>(), companions);
    std::map<FusedUid, std::vector<LayerId>> holders;
    for (const Cluster &cluster : linked.clusters) {
        const LayerId id = profile.network.layers.add({});
        for (const FusedUid uid : cluster.uids)
            holders[uid].push_back(id);
    }
    const std::map<FusedUid, OriginId> owners = linkOrigins(companions, holders, profile);
    if (counters)
        warnAboutNodes(linked.nodes, nodeTrace.has_value(), profile.diagnostics);
    Costs total;
    size_t records = 0;
    for (const Node &node : linked.nodes) {
        total.add(node.costs());
        records += node.measured ? node.measured->recordCount : 0;
    }
    profile.costModel.figures = CostModel::Figures::StepAverages;
    NodeMerger tree(profile);
    CycleTimeline timeline(profile, total);
    TableBuilder layers;
    TableBuilder items;
    std::vector<LayerId> layerOfItem;
    for (const LayerId id : profile.network.layers.ids()) {
        const Cluster &cluster = linked.clusters[id.index()];
        nameLayer(profile.network.layers[id], cluster, linked.nodes, owners, profile);
        Numbers uids;
        for (const FusedUid uid : cluster.uids)
            uids.push_back(static_cast<double>(static_cast<int64_t>(uid)));
        writeCosts(layers.addRow(), linked.nodes, cluster.nodes, total.cycles());
        layers.set(column::fusedUids, uids);
        const NodeId root = tree.layer({}, id);
        std::optional<Span> span;
        for (const size_t place : cluster.nodes) {
            const Node &node = linked.nodes[place];
            const StringId name = profile.strings.intern(node.name());
            items.addRow({Ref::toItem(profile.id, name)})
                .set(col::name, node.name())
                .set(col::kind.onRequest(), "node")
                .set(col::layer, Value());
            layerOfItem.push_back(id);
            items.set(col::device.main(), Value::unlessEmpty(engineNames({node.shownEngine()})));
            writeCosts(items, linked.nodes, {place}, total.cycles());
            items.set(recordCount, node.measured ? node.measured->recordCount : 0);
            extend(span, timeline.addWork(tree.child(root, NodeKind::DeviceItem, name), node.costs(), node.engine));
        }
        if (span)
            timeline.addLayer(root, *span, cluster.isMeasured);
    }

    Table itemRows = items.finish();
    // On demand: a layer of many nodes has a name as long as their number.
    itemRows.add(col::layer, [&profile, list = shared(std::move(layerOfItem))](size_t row) {
        return profile.network.layers[(*list)[row]].name;
    });

    TableBuilder summary;
    summary.addRow().set(column::coreCount, counters ? Value(counters->coreCount) : Value());
    std::vector<size_t> all(linked.nodes.size());
    std::iota(all.begin(), all.end(), size_t(0));
    writeCosts(summary, linked.nodes, all, {});
    if (counters)
        profile.info.eventCount = records;
    return makeCountedExtension(profile, {.layers = layers.finish(),
                                          .nodes = std::move(itemRows),
                                          .summary = summary.finish(),
                                          .coreCount = counters ? counters->coreCount : 0});
}

} // namespace layerscope::netrans
