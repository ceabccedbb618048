#pragma once

#include "core/model/network.h"
#include "core/model/time.h"

#include <string_view>

namespace layerscope {

/// Groups and blocks occur only in the trees that analysis arranges.
enum class NodeKind : uint8_t { Layer, Operator, DeviceItem, Group, Block };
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
    /// Its row in `operators`; none for a phase that only the tree shows, and for a layer that nests among operators.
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
    /// The host event that launched it, if known. That decides its step.
    EventId launch = {};
    /// The calls whose device self time it is.
    OperatorCallId owner = {};
    LayerCallId layer = {};
    /// It was launched before the recording began. It keeps the device busy, but is in no step, share or comparison.
    bool isEarlier = false;
};

/// What lies inside what, so that the times can be worked out again for a part of the run. Parents come first.
struct CallNesting {
    IdVector<LayerCallId, LayerCallId> layerParents;
    /// Whether the call's cost is its device self time, rather than its host self time.
    IdVector<LayerCallId, bool> costsDeviceTime;
    /// The layer calls that ran directly inside an operator, each with that operator's node.
    std::vector<std::pair<LayerCallId, NodeId>> layersWithinOperators;
    IdVector<OperatorCallId, OperatorCallId> operatorParents;
    /// A phase is a part of its parent's own work, so it takes nothing from its parent's self times.
    IdVector<OperatorCallId, bool> isPhase;
};

/// What the tables count. A reader applies its format's rules of nesting and ownership once, through a CallTreeBuilder;
/// analysis then only adds up the calls in scope.
struct CallTree {
    /// Parents come before their children.
    IdVector<NodeId, Node> nodes;
    std::vector<LayerCall> layers;
    std::vector<OperatorCall> operators;
    std::vector<ItemCall> items;
    CallNesting nesting;
    /// Set where the format knows what suits it; otherwise the names decide.
    std::optional<Grouping> naturalGrouping;

    bool hasEarlierItems() const { return std::ranges::any_of(items, &ItemCall::isEarlier); }
    /// A run that gives its figures ready-made has nodes, but no calls.
    bool hasCalls() const { return !layers.empty() || !operators.empty() || !items.empty(); }
};

} // namespace layerscope
