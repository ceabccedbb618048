#include "core/readers/netrans/extension.h"
#include "core/readers/netrans/forms.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/text.h"
#include "core/support/unionfind.h"

#include <fmt/format.h>

namespace layerscope::netrans {

namespace {

constexpr ColumnSpec recordCount{"record_count", "Records", Unit::Count, Aggregation::Sum};
/// The place of what does not occur in a list; it sorts last.
constexpr size_t never = SIZE_MAX;
/// The runtime library numbers its own layers from here.
constexpr FusedUid firstRuntimeUid{10'000};

struct Node {
    NodeNumber number;
    Engine engine = Engine::None;
    const Counters::Node *measured = nullptr;
    /// Its first place in the node trace.
    size_t entry = never;

    std::string name() const { return fmt::format("node_{}", static_cast<uint64_t>(number)); }
    Costs costs() const { return measured ? measured->costs : Costs(); }
    size_t recordCount() const { return measured ? measured->recordCount : 0; }
    /// Only the NN engine has counters, so a node with records ran there.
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

/// Joins the counters, the node trace and the fused trace into clusters, in order of execution.
class Linker
{
public:
    Linker(const std::optional<Counters> &counters, const std::vector<NodeTraceEntry> &trace,
           const Companions &companions)
    {
        if (counters) {
            for (const Counters::Node &measured : counters->nodes)
                findOrAddNode(measured.number).measured = &measured;
        }
        for (size_t place = 0; place < trace.size(); ++place)
            addTraceEntry(trace[place], place);
        if (companions.fusedTrace)
            addUidsOf(*companions.fusedTrace);
        connect(trace);
        order();
    }

    /// Those with records come first, in order of record.
    std::vector<Node> nodes;
    std::vector<Cluster> clusters;

private:
    Node &findOrAddNode(NodeNumber number)
    {
        const auto [place, isNew] = m_nodePlaces.try_emplace(number, nodes.size());
        if (isNew)
            nodes.push_back({.number = number});
        return nodes[place->second];
    }

    void addTraceEntry(const NodeTraceEntry &entry, size_t place)
    {
        for (const FusedUid uid : entry.sharers)
            m_firstEntry.try_emplace(uid, never);
        if (entry.uid) {
            const size_t earlier = lookUp(m_firstEntry, *entry.uid).value_or(never);
            m_firstEntry[*entry.uid] = std::min(earlier, place);
        }
        for (const auto &[number, engine] : entry.nodes) {
            Node &node = findOrAddNode(number);
            node.entry = std::min(node.entry, place);
            if (node.engine == Engine::None)
                node.engine = engine;
        }
    }

    void addUidsOf(const FusedTrace &trace)
    {
        for (const FusedUid uid : trace.fusedUids)
            m_firstEntry.try_emplace(uid, never);
        for (const auto &[origin, entry] : trace.entries) {
            for (const FusedUid uid : entry.became)
                m_firstEntry.try_emplace(uid, never);
        }
    }

    void connect(const std::vector<NodeTraceEntry> &trace)
    {
        std::vector<FusedUid> uids;
        uids.reserve(m_firstEntry.size());
        for (const auto &entry : m_firstEntry)
            uids.push_back(entry.first);
        // The sets hold the nodes first, and the uids after them.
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
                if (member < nodes.size()) {
                    cluster.nodes.push_back(member);
                    cluster.entry = std::min(cluster.entry, nodes[member].entry);
                } else {
                    const FusedUid uid = uids[member - nodes.size()];
                    cluster.uids.push_back(uid);
                    cluster.entry = std::min(cluster.entry, m_firstEntry[uid]);
                }
            }
            std::ranges::stable_sort(cluster.uids, {}, [&](FusedUid uid) { return m_firstEntry[uid]; });
            cluster.isMeasured = !cluster.nodes.empty() && nodes[cluster.nodes.front()].measured;
        }
    }

    /// By first record. A cluster without records follows its predecessor in the node trace, or else comes last.
    void order()
    {
        std::ranges::stable_sort(clusters, {}, &Cluster::entry);
        size_t record = 0;
        for (Cluster &cluster : clusters) {
            if (cluster.isMeasured)
                record = cluster.nodes.front() + 1;
            if (cluster.isMeasured || cluster.entry != never)
                cluster.record = record;
        }
        std::ranges::stable_sort(clusters, {}, &Cluster::record);
    }

    std::unordered_map<NodeNumber, size_t> m_nodePlaces;
    /// Every known uid, with its first place in the node trace.
    std::map<FusedUid, size_t> m_firstEntry;
};

void nameLayer(Layer &layer, const Cluster &cluster, const std::vector<Node> &nodes,
               const std::map<FusedUid, OriginId> &owners, const Profile &profile)
{
    Names labels;
    Names types;
    for (const FusedUid uid : cluster.uids) {
        if (const auto owner = lookUp(owners, uid)) {
            labels.push_back(profile.network.origins[*owner].name);
            types.push_back(profile.network.origins[*owner].type);
        } else {
            labels.push_back(fmt::format("uid_{}", static_cast<int64_t>(uid)));
        }
    }
    layer.name = labels.empty() ? nodes[cluster.nodes.front()].name() : join(labels, " + ");
    layer.type = join(types, " + ");
    if (!types.empty())
        return;
    // The name holds only numbers, so the window shows the origins' names beside it.
    Names origins;
    origins.reserve(layer.origins.size());
    for (const OriginId origin : layer.origins)
        origins.push_back(profile.network.origins[origin].name);
    if (!origins.empty() && origins != labels)
        layer.alias = fmt::format("{} ({})", layer.name, joinSome(origins, 3));
}

void setProperties(Layer &layer, const Cluster &cluster, const std::vector<Node> &nodes)
{
    std::vector<Engine> engines;
    engines.reserve(cluster.nodes.size());
    for (const size_t node : cluster.nodes)
        engines.push_back(nodes[node].shownEngine());
    setEngines(layer, engines);
    layer.unmeasured = !cluster.isMeasured && !cluster.nodes.empty();
    layer.handsOverToHost = layer.processor == Processor::Cpu && layer.unmeasured;
    layer.inserted = layer.origins.empty() && !cluster.uids.empty() && cluster.uids.front() >= firstRuntimeUid;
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

Costs costsOf(const std::vector<Node> &nodes, const std::vector<size_t> &chosen)
{
    Costs costs;
    for (const size_t node : chosen)
        costs.add(nodes[node].costs());
    return costs;
}

void writeCosts(TableBuilder &builder, const std::vector<Node> &nodes, const std::vector<size_t> &chosen,
                Number runCycles)
{
    costsOf(nodes, chosen).write(builder, runCycles);
    builder.set(column::nodeCount, chosen.size())
        .set(column::unmeasuredNodes,
             std::ranges::count_if(chosen, [&](size_t node) { return !nodes[node].measured; }));
}

Table layerTable(const Linker &linked, Number runCycles)
{
    TableBuilder builder;
    for (const Cluster &cluster : linked.clusters) {
        Numbers uids;
        for (const FusedUid uid : cluster.uids)
            uids.push_back(static_cast<double>(static_cast<int64_t>(uid)));
        writeCosts(builder.addRow(), linked.nodes, cluster.nodes, runCycles);
        builder.set(column::fusedUids, uids);
    }
    return builder.finish();
}

void addTreeAndTimeline(const Linker &linked, const Costs &total, Profile &profile)
{
    NodeMerger tree(profile);
    CycleTimeline timeline(profile, total);
    for (const LayerId id : profile.network.layers.ids()) {
        const Cluster &cluster = linked.clusters[id.index()];
        const NodeId root = tree.layer({}, id);
        for (const size_t place : cluster.nodes) {
            const Node &node = linked.nodes[place];
            const NodeId item = tree.child(root, NodeKind::DeviceItem, profile.strings.intern(node.name()));
            timeline.addWork(item, node.costs(), node.engine);
        }
        if (!cluster.nodes.empty())
            timeline.endLayer(root, cluster.isMeasured);
    }
}

Table nodeTable(const Linker &linked, Number runCycles, Profile &profile)
{
    TableBuilder builder;
    std::vector<LayerId> layerOfRow;
    for (const LayerId id : profile.network.layers.ids()) {
        const Numbers layerCycles = costsOf(linked.nodes, linked.clusters[id.index()].nodes).cyclesPerCore();
        const auto busiest = static_cast<size_t>(std::ranges::max_element(layerCycles) - layerCycles.begin());
        for (const size_t place : linked.clusters[id.index()].nodes) {
            const Node &node = linked.nodes[place];
            const std::string name = node.name();
            builder.addRow({Ref::toItem(profile.id, profile.strings.intern(name))})
                .set(col::name, name)
                .set(col::kind.onRequest(), "node")
                .set(col::layer, Value())
                .set(col::device.main(), Value::unlessEmpty(engineNames({node.shownEngine()})));
            writeCosts(builder, linked.nodes, {place}, runCycles);
            builder.set(recordCount, node.recordCount());
            if (const Numbers cycles = node.costs().cyclesPerCore(); busiest < cycles.size())
                builder.set(column::layerCoreCycles, cycles[busiest]);
            layerOfRow.push_back(id);
        }
    }
    Table table = builder.finish();
    // A layer's name grows with its nodes, so a copy in each node's row would take quadratic space.
    table.add(col::layer, [&profile, list = shared(std::move(layerOfRow))](size_t row) {
        return profile.network.layers[(*list)[row]].name;
    });
    return table;
}

Table summaryTable(const std::vector<Node> &nodes, const std::optional<Counters> &counters)
{
    TableBuilder builder;
    builder.addRow().set(column::coreCount, counters ? Value(counters->coreCount) : Value());
    std::vector<size_t> all(nodes.size());
    std::iota(all.begin(), all.end(), size_t(0));
    writeCosts(builder, nodes, all, {});
    return builder.finish();
}

} // namespace

FormatExtensionPtr readCounterForm(const std::optional<Counters> &counters,
                                   const std::optional<std::vector<NodeTraceEntry>> &nodeTrace,
                                   const Companions &companions, Profile &profile)
{
    const Linker linked(counters, nodeTrace.value_or(std::vector<NodeTraceEntry>()), companions);
    LayersByUid holders;
    for (const Cluster &cluster : linked.clusters) {
        const LayerId id = profile.network.layers.add({});
        for (const FusedUid uid : cluster.uids)
            holders[uid].push_back(id);
    }
    const std::map<FusedUid, OriginId> owners = linkOrigins(companions, holders, profile);
    LAYERSCOPE_ASSERT(profile.network.layers.size() == linked.clusters.size());
    for (const LayerId id : profile.network.layers.ids()) {
        const Cluster &cluster = linked.clusters[id.index()];
        nameLayer(profile.network.layers[id], cluster, linked.nodes, owners, profile);
        setProperties(profile.network.layers[id], cluster, linked.nodes);
    }

    Costs total;
    size_t records = 0;
    for (const Node &node : linked.nodes) {
        total.add(node.costs());
        records += node.recordCount();
    }
    if (counters) {
        warnAboutNodes(linked.nodes, nodeTrace.has_value(), profile.diagnostics);
        profile.info.eventCount = records;
    }
    profile.costModel.figures = CostModel::Figures::StepAverages;
    addTreeAndTimeline(linked, total, profile);
    return makeCountedExtension(profile, {.layers = layerTable(linked, total.cycles()),
                                          .nodes = nodeTable(linked, total.cycles(), profile),
                                          .summary = summaryTable(linked.nodes, counters),
                                          .coreCount = counters ? counters->coreCount : 0});
}

} // namespace layerscope::netrans
