#pragma once

#include "core/present/graphblocks.h"

#include <optional>
#include <set>

namespace layerscope {

/// What of a run's graph is to be drawn.
struct GraphRequest {
    /// None for those that are open at first.
    std::optional<GraphBlocks::Open> openBlocks = {};
    bool opensAll = false;
    /// Every vertex is drawn, and no frame.
    bool ignoresBlocks = false;
    /// Those that list their origins.
    std::set<size_t> openVertices = {};
    /// The blocks around these are opened too.
    Refs revealed = {};
    /// Where there are more than `mostCards`, the nearest to this are drawn.
    Refs centre = {};
    size_t mostCards = 2500;
};

/// The part of a run's graph that gets drawn, as cards with their sizes. Lengths are pixels.
struct GraphScene {
    struct Point {
        double x = 0;
        double y = 0;
    };

    struct Card {
        enum class Kind : uint8_t { Vertex, ClosedBlock, Terminal };

        Kind kind = Kind::Vertex;
        /// Its first in Network::graph.
        size_t vertex = 0;
        std::string title;
        /// What a click selects, and the vertices that it stands for. A network's input or output has neither.
        Refs subjects = {};
        Refs members = {};
        /// Of a closed block.
        std::string key = {};
        /// The innermost frame around it.
        std::optional<size_t> frame = {};
        /// Of a closed block, those that hold most of its cost.
        std::string type = {};
        std::string precision = {};
        Number cost = {};
        size_t originCount = 0;
        /// Listed inside the card once it has been opened.
        std::vector<OriginId> shownOrigins = {};
        Point size = {};
        Point centre = {};

        bool canOpen() const { return kind == Kind::ClosedBlock || originCount > 1; }
    };

    /// An open block. Parents come first.
    struct Frame {
        std::string key;
        std::string title;
        std::optional<size_t> parent;
        Point topLeft = {};
        Point bottomRight = {};
    };

    struct Arrow {
        size_t from;
        size_t to;
        std::string precision;
        /// Empty where another arrow from the same card has it already.
        std::string label;
        /// The control points of a chain of cubic Béziers.
        std::vector<Point> path = {};
        /// The middle of a space that no arrow crosses.
        std::optional<Point> labelCentre = {};
    };

    static constexpr double lineHeight = 17;
    static constexpr double frameTitleHeight = 22;

    std::vector<Card> cards;
    std::vector<Frame> frames;
    std::vector<Arrow> arrows;
    GraphBlocks::Open openBlocks;
    Unit unit = Unit::Micros;
    /// What the cards' shares are of.
    Number whole;
    Point size;
    bool isPartial = false;
};

/// Throws NothingToDraw for a run without edges.
GraphScene graphSceneOf(const Analysis &analysis, const GraphRequest &request);

} // namespace layerscope
