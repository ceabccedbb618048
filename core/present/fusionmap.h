#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/highlight.h"

#include <array>

namespace layerscope {

/// What the fusion map draws: three columns of cards, and the links between neighbouring columns.
struct FusionMap {
    struct CoreBars {
        std::string label;
        Unit unit;
        Numbers values;
    };
    struct Card {
        enum class Look : uint8_t { Plain, Estimated, Inserted, Unmeasured };
        /// What is said after the cost, or in its place.
        enum class Remark : uint8_t { None, Shared, InSubgraph, Estimated, Unmeasured, Absent };

        std::optional<Ref> subject;
        std::string title;
        std::string subtitle = {};
        Shapes shapes = {};
        Number cost = {};
        Unit unit = Unit::Micros;
        Remark remark = Remark::None;
        /// The layer type that gives it its colour.
        std::string type = {};
        Look look = Look::Plain;
        std::vector<CoreBars> bars = {};

        /// Empty where the card has no line for its cost.
        std::string costText() const;
    };
    struct Link {
        size_t left;
        size_t right;
        /// Anything less than recorded or derived is drawn broken.
        Evidence evidence;
    };
    struct Column {
        std::string title;
        std::vector<Card> cards = {};
        /// To the next column.
        std::vector<Link> links = {};
    };

    std::array<Column, 3> columns;
    std::string title;
    /// How the links are known and what would make them exact; or why there is nothing to draw.
    std::string note;

    bool isEmpty() const { return columns[0].cards.empty() && columns[1].cards.empty() && columns[2].cards.empty(); }
};

/// The whole fusion group of what is selected. Linear in the size of the group.
FusionMap fusionMapOf(const Analysis &analysis, const Highlight &selected);

FusionMap::Card layerCard(const Analysis &analysis, LayerId id);
/// Without its cost.
FusionMap::Card originCard(const Profile &profile, OriginId id);

} // namespace layerscope
