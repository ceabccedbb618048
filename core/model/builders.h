#pragma once

#include "core/model/profile.h"
#include "core/support/keyindex.h"

#include <array>
#include <map>
#include <tuple>
#include <unordered_map>

// Helpers with which readers fill a Profile.
namespace layerscope {

/// Adds tree nodes, merging those with the same parent, kind and name.
class NodeMerger
{
public:
    explicit NodeMerger(Profile &profile) : m_profile(profile) {}

    /// Past limits::treeDepth this warns, once, and gives no node. A device item is a leaf, so it gets one at any
    /// depth.
    NodeId child(NodeId parent, NodeKind kind, StringId name)
    {
        Known &known = m_known[static_cast<size_t>(kind)];
        const uint32_t index = known.keys.indexOf(pairKey(parent, name));
        if (index == known.nodes.size())
            known.nodes.push_back(addChild(parent, kind, name));
        return known.nodes[index];
    }
    NodeId layer(NodeId parent, LayerId layer);

private:
    /// A node for each key; none where the tree was too deep for it.
    struct Known {
        KeyIndex keys;
        std::vector<NodeId> nodes;
    };

    NodeId addChild(NodeId parent, NodeKind kind, StringId name);
    NodeId add(const Node &node);
    void warnAboutDepth();

    Profile &m_profile;
    /// One for each of the kinds layer, operator and device item.
    std::array<Known, 3> m_known;
    IdVector<NodeId, uint16_t> m_depth;
    bool m_warned = false;
};

/// Adds origins, each name once.
class OriginIndex
{
public:
    explicit OriginIndex(Profile &profile) : m_profile(profile) {}

    OriginId named(std::string_view name);
    OriginId find(std::string_view name) const;

private:
    Profile &m_profile;
    StringPool m_names;
    IdVector<StringId, OriginId> m_ids;
};

/// Adds tracks, each group and name of an axis once.
class TrackIndex
{
public:
    explicit TrackIndex(Profile &profile) : m_profile(profile) {}

    TrackId of(const Track &track);

private:
    Profile &m_profile;
    std::map<std::tuple<AxisId, std::string, std::string>, TrackId> m_known;
};

/// Joins the vertices of a graph through the names of their tensors.
class GraphBuilder
{
public:
    explicit GraphBuilder(Graph &graph) : m_graph(graph) {}

    size_t addVertex(std::string name, std::optional<Ref> subject = {});
    /// Later readers of the tensor are linked to this vertex.
    void write(size_t vertex, const std::string &tensor) { m_writers[tensor] = vertex; }
    /// Links the latest writer, and says whether there was one.
    bool read(size_t vertex, const Tensor &tensor);
    /// Makes `output` another name for `input`, for a step that is not drawn.
    void passThrough(const std::string &input, const std::string &output);
    bool isWritten(const std::string &tensor) const { return m_writers.contains(tensor); }

private:
    Graph &m_graph;
    std::unordered_map<std::string, size_t> m_writers;
};

/// Makes the graph from the model's edges, for runs that record none between their layers. `sources` holds what each
/// origin reads.
void linkLayersThroughOrigins(Profile &profile, const IdVector<OriginId, std::vector<OriginId>> &sources);

} // namespace layerscope
