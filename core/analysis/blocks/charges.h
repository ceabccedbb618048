#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/blocks/blockmap.h"

namespace layerscope {

/// A piece of the run's cost that lies in one place: a layer, a device item, or a stretch of a host call.
struct Charge {
    PlaceId place;
    Pass pass = Pass::Forward;
    /// In the unit of the chosen metric.
    double cost = 0;
    /// For a layer that is placed as a whole.
    LayerId layer = {};
    /// For a trace: the item, or else the host call.
    const ItemCall *item = nullptr;
    EventId call = {};
    /// The innermost tree node that holds it, if any.
    NodeId node = {};
};

/// Visits the charges in scope, by the chosen metric. None overlap. The run's cost may hold more, which has no place.
void forEachCharge(const Analysis &analysis, const std::function<void(const Charge &)> &visit);

} // namespace layerscope
