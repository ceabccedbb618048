#pragma once

#include "core/readers/pytorch/captures.h"

namespace layerscope::pytorch {

struct GraphLaunch {
    EventId launch;
    /// In CallTree::items. They have no place in the tree yet.
    std::vector<uint32_t> items = {};
};

/// Places the items of each launch in the tree. Where a capture fits, they get its operators, shapes and layers, as
/// calls that take no host time at the moment of the launch. Gives those items.
std::vector<ReplayedItem> replayGraphs(std::vector<GraphLaunch> launches, const std::vector<Capture> &captures,
                                       Profile &profile, HostCalls &host);

} // namespace layerscope::pytorch
