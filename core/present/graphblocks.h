#pragma once

#include "core/analysis/analysis.h"

#include <set>

namespace layerscope {

/// The boxes into which a run's graph can be closed: its blocks or name scopes, with long series of numbered ones
/// gathered into ranges such as `layers.0–4`. Each holds at least two things.
class GraphBlocks
{
public:
    static constexpr size_t none = SIZE_MAX;
    /// By Box::key, so that it holds in every scope.
    using Open = std::set<std::string>;

    struct Box {
        std::string key;
        std::string title;
        size_t parent = none;
        /// None for a range, or a name scope.
        BlockId block = {};
        /// With those of the boxes inside it.
        std::vector<size_t> vertices = {};
    };

    explicit GraphBlocks(const Analysis &analysis);

    /// Parents come first.
    const std::vector<Box> &boxes() const { return m_boxes; }
    /// The innermost box around the vertex.
    size_t boxOf(size_t vertex) const { return m_boxOfVertex[vertex]; }
    /// The outermost closed box around it, which is drawn in its place.
    size_t closedBoxOf(size_t vertex, const Open &open) const;

    /// All closed, but for a box that holds so much of the cost that the others would say little beside it.
    Open openAtFirst(const std::vector<Number> &costsOfVertices) const;
    void openAround(size_t vertex, Open &open) const;

private:
    std::vector<Box> m_boxes;
    std::vector<size_t> m_boxOfVertex;
};

} // namespace layerscope
