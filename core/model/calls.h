#pragma once

#include "core/model/network.h"
#include "core/model/time.h"

#include <string_view>

namespace layerscope {

enum class NodeKind : uint8_t { Layer, Operator, DeviceItem, Group };
std::string_view nameOf(NodeKind kind);

/// A place in the merged tree: all the calls of one name under one parent.
struct Node {
    NodeId parent;
    NodeKind kind;
    StringId name;
    /// The layer that it is, or the nearest one above it.
    LayerId layer = {};
    /// Shown in the window, but no row of `report`: a layer's tactic.
    bool detail = false;
};

enum class Grouping : uint8_t { None, Scope, Type };

// "Self" leaves out the calls nested inside, and "total" includes them.

struct LayerCall {
    EventId event;
    LayerId layer;
    /// None if the call lies deeper than the tree goes.
    NodeId node;
    /// What the format charges to this layer alone: its host or its device self time.
    Nanos cost = 0;
    Nanos hostSelf = 0;
    Nanos deviceTotal = 0;
    Nanos deviceSelf = 0;
};

struct OperatorCall {
    EventId event;
    /// Its row in `operators`; none for a phase that only the tree shows.
    StringId name;
    /// None for a call that only the tables show.
    NodeId node;
    StringId shapes = {};
    Nanos hostSelf = 0;
    Nanos deviceTotal = 0;
    Nanos deviceSelf = 0;
    /// The device total less copies and fills.
    Nanos kernelTotal = 0;
};

struct ItemCall {
    EventId event;
    /// The host event that launched it, if known. That decides its step and range.
    EventId launch = {};
};

/// What the tables count. A reader applies its format's rules of nesting and ownership once, through a CallTreeBuilder;
/// analysis then only adds up the calls in scope.
struct CallTree {
    /// Parents come before their children.
    IdVector<NodeId, Node> nodes;
    std::vector<LayerCall> layers;
    std::vector<OperatorCall> operators;
    std::vector<ItemCall> items;
    /// Set where the format knows what suits it; otherwise the names decide.
    std::optional<Grouping> naturalGrouping;

    /// A run that gives its figures ready-made has nodes, but no calls.
    bool hasCalls() const { return !layers.empty() || !operators.empty() || !items.empty(); }
};

} // namespace layerscope
