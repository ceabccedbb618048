#include "core/analysis/precision/networkends.h"

namespace layerscope {

namespace {

enum class Direction : uint8_t { Downstream, Upstream };

/// Each layer feeds the next.
Graph chainOf(const Network &network)
{
    Graph graph;
    for (const LayerId id : network.layers.ids()) {
        graph.vertices.push_back({.name = {}, .subject = Ref(RunId(), id)});
        if (id.index() > 0)
            graph.edges.push_back({.from = id.index() - 1, .to = id.index()});
    }
    return graph;
}

IdVector<LayerId, bool> reachedFromProducts(const Network &network, const Graph &graph, Direction direction)
{
    std::vector<std::vector<size_t>> next(graph.vertices.size());
    for (const Graph::Edge &edge : graph.edges) {
        if (direction == Direction::Downstream)
            next[edge.from].push_back(edge.to);
        else
            next[edge.to].push_back(edge.from);
    }
    const auto layerAt = [&](size_t vertex) {
        const std::optional<Ref> &subject = graph.vertices[vertex].subject;
        return subject ? subject->layer() : LayerId();
    };
    std::vector<size_t> toVisit;
    for (size_t vertex = 0; vertex < next.size(); ++vertex) {
        if (layerAt(vertex) && isProduct(network.layers[layerAt(vertex)]))
            toVisit.push_back(vertex);
    }
    IdVector<LayerId, bool> reached(network.layers.size());
    while (!toVisit.empty()) {
        const size_t vertex = toVisit.back();
        toVisit.pop_back();
        // Taking its edges away visits each only once.
        for (const size_t other : std::exchange(next[vertex], {})) {
            if (layerAt(other))
                reached[layerAt(other)] = true;
            toVisit.push_back(other);
        }
    }
    return reached;
}

} // namespace

bool isProduct(const Layer &layer)
{
    const std::string type = lowerCase(layer.type);
    return (contains(type, "conv") && !contains(type, "convert")) ||
           containsAny(type, {"gemm", "matmul", "matrixmul", "fullyconnected", "fully_connected", "fully connected",
                              "correlation"});
}

NetworkEnds::NetworkEnds(const Network &network)
{
    const Graph chain = network.graph.edges.empty() ? chainOf(network) : Graph();
    const Graph &graph = network.graph.edges.empty() ? chain : network.graph;
    m_followsProduct = reachedFromProducts(network, graph, Direction::Downstream);
    m_precedesProduct = reachedFromProducts(network, graph, Direction::Upstream);
}

} // namespace layerscope
