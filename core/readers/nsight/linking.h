#pragma once

#include "core/analysis/blocks/landmarks.h"
#include "core/readers/nsight/threads.h"

#include <set>

namespace layerscope::nsight {

/// What linking leaves for the extension.
struct Links {
    /// The layers of a TensorRT engine, and those among them that have others of it inside.
    std::set<LayerId> engineLayers;
    std::set<LayerId> holders;
    /// Of the backward threads and the replayed graphs. The others are found when they are needed.
    Landmarks landmarks;
};

/// Adds the layers, all calls and the tree, and charges each device item to the calls that hold it.
Links link(const Recording &recording, Threads &threads, Profile &profile, const Task &task);

} // namespace layerscope::nsight
