#pragma once

#include "core/model/calls.h"
#include "core/model/costmodel.h"
#include "core/model/fields.h"
#include "core/model/network.h"
#include "core/model/stringpool.h"
#include "core/model/time.h"
#include "core/model/timeline.h"
#include "core/support/diagnostics.h"
#include "core/support/text.h"

namespace layerscope {

/// What a run is, and where it came from.
struct RunInfo {
    std::string name;
    /// The format's id in JSON output, and its name for people.
    std::string format;
    std::string formatTitle;
    std::optional<int64_t> rank;
    Names files;
    /// Device, versions, options: shown as they are.
    std::vector<Section> facts;
    /// What the host does when it is in no call.
    std::string_view betweenCalls = "Python between operators";
    /// As the format defines them for `summary`.
    std::optional<size_t> eventCount;
    std::optional<Nanos> duration;
};

/// One run's data, as a reader leaves it. After finish() it is shared as const and never changes or moves.
/// validate() states what a reader must keep to.
struct Profile {
    Profile();
    Profile(const Profile &) = delete;
    Profile &operator=(const Profile &) = delete;

    const RunId id;
    RunInfo info;
    Diagnostics diagnostics;
    /// The names of events, nodes and shapes.
    StringPool strings;
    Network network;
    Timeline timeline;
    CallTree calls;
    CostModel costModel;

    /// Links the network, and puts steps and samples in order.
    void finish();
    void addFact(std::string_view section, std::string key, std::string value);

    /// The layer's name for a layer node, else the interned one.
    std::string_view shownName(NodeId node) const;
    /// The layer that the event is, or lies in, if any.
    LayerId layerOf(EventId event) const
    {
        const NodeId node = timeline.events.node[event];
        return node ? calls.nodes[node].layer : LayerId();
    }
    /// The start of the item's launch, or without one its own.
    Nanos launchTime(const ItemCall &item) const
    {
        return timeline.events.start[item.launch ? item.launch : item.event];
    }
};

using ProfilePtr = std::shared_ptr<const Profile>;

} // namespace layerscope
