#pragma once

#include "core/readers/mediapipe/log.h"

#include <unordered_map>

namespace layerscope::mediapipe {

/// Which calls handled which frame. Every call is two events: by thread, and next to that by calculator.
struct Frames {
    std::unordered_map<EventId, int64_t> ofEvent;
    std::unordered_map<int64_t, std::vector<EventId>> events;
    /// The moments at which a full queue stopped the sources.
    std::vector<EventId> throttles;
};

/// Adds slices, markers, arrows and queues, by thread and by calculator. The tree must be there.
Frames addTimeline(const Log &log, Profile &profile);

} // namespace layerscope::mediapipe
