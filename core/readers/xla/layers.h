#pragma once

#include "core/readers/xla/recording.h"
#include "core/table/table.h"

#include <map>

namespace layerscope::xla {

/// What the layers give, beside the profile's network.
struct Layers {
    /// None for control flow whose body has events of its own.
    IdVector<SiteId, LayerId> ofSites;
    /// Row n is layer n.
    Table columns;
    /// The modules that ran as more than one program, with the number of those.
    std::map<std::string, size_t> recompiled;
    /// The layers that took kernels of a replayed graph by their names.
    std::vector<LayerId> replayed;
};

/// Looks each site up in its program, and adds the layers, their origins and their graph.
Layers addLayers(const XSpace &space, const Recording &recording, Profile &profile, const Task &task);

} // namespace layerscope::xla
