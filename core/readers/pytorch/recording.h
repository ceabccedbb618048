#pragma once

#include "core/io/inputfile.h"
#include "core/model/profile.h"
#include "core/readers/common/tracestore.h"

#include <unordered_map>

namespace layerscope::pytorch {

/// What a trace holds beside the profile's events, before any of it is linked.
struct Recording {
    struct Moment {
        TrackId track;
        Nanos time = 0;
        auto operator<=>(const Moment &) const = default;
    };
    struct Allocation {
        Moment at;
        int64_t bytes;
        bool onDevice;
    };
    struct BackwardLink {
        std::optional<Moment> forward;
        std::optional<Moment> backward;
    };

    /// An operator's `External id`; a call's or an item's correlation.
    IdVector<EventId, int64_t> key;
    IdVector<EventId, StringId> shapes;
    std::unordered_map<EventId, StringId> callStacks;
    std::vector<Allocation> allocations;
    std::vector<BackwardLink> backwardLinks;
    /// A module's class, by its name.
    std::unordered_map<StringId, std::string> moduleTypes;

    std::optional<TraceArguments> arguments;
};

/// Reads the events, tracks, counters and facts into the profile.
Recording readRecording(const InputFile &file, Profile &profile, const Task &task);

} // namespace layerscope::pytorch
