#include "core/model/builders.h"

#include "core/support/containers.h"
#include "core/support/limits.h"

#include <fmt/core.h>

#include <set>
#include <utility>

namespace layerscope {

NodeId NodeMerger::child(NodeId parent, NodeKind kind, StringId name)
{
    return add(pairKey(parent, name), {parent, kind, name, parent ? m_profile.nodes[parent].layer : LayerId()});
}

NodeId NodeMerger::layer(NodeId parent, LayerId layer)
{
    const uint64_t key = pairKey(parent, layer);
    if (const auto known = lookUp(m_known[static_cast<size_t>(NodeKind::Layer)], key))
        return *known;
    return add(key, {parent, NodeKind::Layer, m_profile.strings.intern(m_profile.layers[layer].name), layer});
}

bool NodeMerger::isFull(NodeId parent)
{
    if (!parent || m_depth[parent] < limits::treeDepth)
        return false;
    if (!std::exchange(m_warned, true)) {
        m_profile.diagnostics.warn({},
                                   fmt::format("Calls nest more than {} deep. The tree counts the deeper ones within "
                                               "their ancestor; the tables and the timeline have them all.",
                                               limits::treeDepth));
    }
    return true;
}

NodeId NodeMerger::add(uint64_t key, const Node &node)
{
    if (node.kind != NodeKind::DeviceItem && isFull(node.parent))
        return {};
    const auto [entry, isNew] = m_known[static_cast<size_t>(node.kind)].try_emplace(key);
    if (isNew) {
        entry->second = m_profile.nodes.add(node);
        m_depth.resize(m_profile.nodes.size());
        m_depth[entry->second] = static_cast<uint16_t>(node.parent ? m_depth[node.parent] + 1 : 1);
    }
    return entry->second;
}

OriginId OriginIndex::named(std::string_view name)
{
    const StringId key = m_names.intern(name);
    if (key.index() == m_ids.size())
        m_ids.add(m_profile.origins.add({.name = std::string(name)}));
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
        entry->second = m_profile.tracks.add(track);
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
    IdVector<OriginId, std::vector<LayerId>> holders(profile.origins.size());
    for (const LayerId layer : profile.layers.ids()) {
        profile.graph.vertices.push_back({profile.layers[layer].name, Ref(profile.id, layer)});
        for (const OriginId origin : profile.layers[layer].origins)
            holders[origin].push_back(layer);
    }
    std::set<std::pair<LayerId, LayerId>> edges;
    for (const OriginId origin : holders.ids()) {
        const std::vector<LayerId> &own = holders[origin];
        for (size_t i = 1; i < own.size(); ++i)
            edges.emplace(own[i - 1], own[i]);
        // Look through the origins that no layer holds, but not for ever.
        constexpr size_t farthest = 64;
        std::vector<OriginId> met = own.empty() ? std::vector<OriginId>() : sources[origin];
        for (size_t i = 0; i < met.size(); ++i) {
            const OriginId source = met[i];
            if (!holders[source].empty())
                edges.emplace(holders[source].back(), own.front());
            for (size_t j = 0; holders[source].empty() && i < farthest && j < sources[source].size(); ++j)
                appendUnique(met, sources[source][j]);
        }
    }
    for (const auto &[from, to] : edges) {
        if (from != to)
            profile.graph.edges.push_back({from.index(), to.index()});
    }
}

} // namespace layerscope
