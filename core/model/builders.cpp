#include "core/model/builders.h"

#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/limits.h"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace layerscope {

namespace {

using LayerEdges = std::set<std::pair<LayerId, LayerId>>;
using Holders = IdVector<OriginId, std::vector<LayerId>>;

/// Links the layers that feed an origin to its first layer, looking through the origins that no layer holds.
void addEdgesInto(OriginId origin, const Holders &holders, const IdVector<OriginId, std::vector<OriginId>> &sources,
                  LayerEdges &edges)
{
    // Without a limit, a model that has mostly vanished would make this quadratic.
    constexpr size_t mostLookedThrough = 64;
    std::vector<OriginId> upstream = sources[origin];
    for (size_t i = 0; i < upstream.size(); ++i) {
        const OriginId source = upstream[i];
        if (!holders[source].empty()) {
            edges.emplace(holders[source].back(), holders[origin].front());
        } else if (i < mostLookedThrough) {
            for (const OriginId further : sources[source])
                appendUnique(upstream, further);
        }
    }
}

} // namespace

NodeId NodeMerger::addChild(NodeId parent, NodeKind kind, StringId name)
{
    LAYERSCOPE_ASSERT(kind == NodeKind::Operator || kind == NodeKind::DeviceItem);
    const LayerId layer = parent ? m_profile.calls.nodes[parent].layer : LayerId();
    return add({.parent = parent, .kind = kind, .name = name, .layer = layer});
}

NodeId NodeMerger::layer(NodeId parent, LayerId layer)
{
    Known &known = m_known[static_cast<size_t>(NodeKind::Layer)];
    const uint32_t index = known.keys.indexOf(pairKey(parent, layer));
    if (index == known.nodes.size()) {
        const StringId name = m_profile.strings.intern(m_profile.network.layers[layer].name);
        known.nodes.push_back(add({.parent = parent, .kind = NodeKind::Layer, .name = name, .layer = layer}));
    }
    return known.nodes[index];
}

NodeId NodeMerger::add(const Node &node)
{
    // The depths catch up here, since another merger may have added nodes too.
    while (m_depth.size() < m_profile.calls.nodes.size()) {
        const NodeId parent = m_profile.calls.nodes[NodeId(m_depth.size())].parent;
        m_depth.push_back(static_cast<uint16_t>(parent ? m_depth[parent] + 1 : 1));
    }
    const size_t depthAbove = node.parent ? m_depth[node.parent] : 0;
    if (node.kind != NodeKind::DeviceItem && depthAbove >= limits::treeDepth) {
        warnAboutDepth();
        return {};
    }
    return m_profile.calls.nodes.add(node);
}

void NodeMerger::warnAboutDepth()
{
    if (m_warned)
        return;
    m_warned = true;
    m_profile.diagnostics.warn({}, fmt::format("Calls nest more than {} deep. The tree counts the deeper ones within "
                                               "their ancestor; the tables and the timeline have them all.",
                                               limits::treeDepth));
}

OriginId OriginIndex::named(std::string_view name)
{
    const StringId key = m_names.intern(name);
    if (key.index() == m_ids.size())
        m_ids.add(m_profile.network.origins.add({.name = std::string(name)}));
    return m_ids[key];
}

OriginId OriginIndex::find(std::string_view name) const
{
    const StringId key = m_names.find(name);
    return key ? m_ids[key] : OriginId();
}

TrackId TrackIndex::of(const Track &track)
{
    const auto [entry, isNew] = m_known.try_emplace({track.axis, track.group, track.name});
    if (isNew)
        entry->second = m_profile.timeline.tracks.add(track);
    return entry->second;
}

size_t GraphBuilder::addVertex(std::string name, std::optional<Ref> subject)
{
    m_graph.vertices.push_back({std::move(name), subject});
    return m_graph.vertices.size() - 1;
}

bool GraphBuilder::read(size_t vertex, const Tensor &tensor)
{
    const auto writer = lookUp(m_writers, tensor.name);
    if (writer && *writer != vertex)
        m_graph.edges.push_back({*writer, vertex, tensor});
    return writer.has_value();
}

void GraphBuilder::passThrough(const std::string &input, const std::string &output)
{
    if (const auto writer = lookUp(m_writers, input))
        m_writers[output] = *writer;
}

void linkLayersThroughOrigins(Profile &profile, const IdVector<OriginId, std::vector<OriginId>> &sources)
{
    Holders holders(profile.network.origins.size());
    for (const LayerId layer : profile.network.layers.ids()) {
        profile.network.graph.vertices.push_back({profile.network.layers[layer].name, Ref(profile.id, layer)});
        for (const OriginId origin : profile.network.layers[layer].origins)
            holders[origin].push_back(layer);
    }
    LayerEdges edges;
    for (const OriginId origin : holders.ids()) {
        // The layers of an origin that was split form a chain.
        const std::vector<LayerId> &own = holders[origin];
        for (size_t i = 1; i < own.size(); ++i)
            edges.emplace(own[i - 1], own[i]);
        if (!own.empty())
            addEdgesInto(origin, holders, sources, edges);
    }
    for (const auto &[from, to] : edges) {
        if (from != to)
            profile.network.graph.edges.push_back({from.index(), to.index()});
    }
}

} // namespace layerscope
