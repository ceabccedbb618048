#pragma once

#include "core/model/ids.h"
#include "core/model/pass.h"

#include <map>

namespace layerscope {

/// A host call that gives the work inside it a block or a pass.
struct Landmark {
    /// Of two on one event, the one that comes first here is the outer.
    enum class Kind : uint8_t {
        /// All that is inside belongs to `pass`.
        Stage,
        /// A step of the backward pass. It is charged to `layer`, the module whose forward work it differentiates.
        Evaluation,
        /// A range that the user marked. Its name is the event's.
        Annotation,
        /// A call of a module of which only the class is known. That is the event's name.
        ClassCall,
        /// A call of `layer`. Analysis takes these from the profile, so a format lists none.
        LayerCall,
    };

    EventId event;
    Kind kind;
    Pass pass = Pass::Forward;
    LayerId layer = {};
};

/// A device item of a replayed graph. Its capture says where it belongs, whatever lies around its launch.
struct ReplayedItem {
    /// In CallTree::items.
    uint32_t item;
    Pass pass = Pass::Forward;
    /// The layer that it is charged to, if any.
    LayerId layer = {};
    /// Only the number of its graph's items ties it to the capture.
    bool isEstimated = false;
};

/// What a trace of a framework says about blocks and passes, beside its layer calls.
struct Landmarks {
    /// In any order.
    std::vector<Landmark> calls;
    std::vector<ReplayedItem> replayed;
    /// For each thread that runs the backward pass, the one for which it does. Without any, that is worked out.
    std::map<TrackId, TrackId> mainThreads = {};
};

} // namespace layerscope
