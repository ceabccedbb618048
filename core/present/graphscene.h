#pragma once

#include "core/analysis/analysis.h"

#include <set>

namespace layerscope {

/// The part of a run's graph that gets drawn, as cards with their sizes. Lengths are pixels.
struct GraphScene {
    struct Point {
        double x = 0;
        double y = 0;
    };
    struct Card {
        /// Its index in Profile::graph.
        size_t vertex;
        std::string title;
        std::optional<Ref> subject = {};
        std::string type = {};
        std::string precision = {};
        Number cost = {};
        size_t originCount = 0;
        /// Listed inside the card once it has been opened.
        std::vector<OriginId> shownOrigins = {};
        Point size = {};
        Point centre = {};
    };
    struct Arrow {
        size_t from;
        size_t to;
        Tensor tensor;
        /// The control points of a chain of cubic Béziers.
        std::vector<Point> path = {};
    };
    static constexpr double lineHeight = 16;

    std::vector<Card> cards;
    std::vector<Arrow> arrows;
    Unit unit = Unit::Micros;
    Point size;
    bool isPartial = false;
};

/// At most `limit` vertices: all if they fit, else the nearest to `centre`. Throws NothingToDraw without edges.
GraphScene graphSceneOf(const Analysis &analysis, const Refs &centre, size_t limit,
                        const std::set<size_t> &openVertices = {});

/// Graphviz gets numbers and sizes only, so no name can be taken for its syntax.
std::string toDot(const GraphScene &scene);
/// Takes the positions from the output of `dot -Tplain`, and says whether every card got one.
bool applyLayout(GraphScene &scene, std::string_view plain);

} // namespace layerscope
