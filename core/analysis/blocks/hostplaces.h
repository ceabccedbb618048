#pragma once

#include "core/analysis/blocks/hierarchy.h"
#include "core/analysis/blocks/landmarks.h"
#include "core/model/profile.h"

namespace layerscope {

/// Where some work of a trace belongs. Without a place it is unplaced.
struct Position {
    PlaceId place = {};
    Pass pass = Pass::Forward;
};

/// What lies around some work of a trace. It becomes a Place once the blocks have been folded.
struct Surroundings {
    /// The innermost module or annotation.
    BlockId block = {};
    /// For work in a compiled layer: that layer, and the module in which it ran.
    LayerId compiled = {};
    BlockId module = {};
    bool isEstimated = false;

    auto operator<=>(const Surroundings &) const = default;
};

/// Says, for any moment on a host thread, where the work that starts then belongs.
class HostPlaces
{
public:
    /// From `start` until the next one of its thread.
    struct Stretch {
        Nanos start = INT64_MIN;
        Position position = {};
        /// The annotation that is open outside any module.
        PlaceId outerAnnotation = {};
    };
    struct Thread {
        std::vector<Stretch> stretches;
        /// The thread for which it runs the backward pass. That one's annotations hold what has no block here.
        TrackId main = {};
    };

    /// Answers questions in order of time without a search. Each thread of ours needs one of its own.
    class Cursor
    {
    public:
        explicit Cursor(const HostPlaces &places) : m_places(places), m_last(places.threads.size()) {}
        Position at(TrackId track, Nanos time);

    private:
        const Stretch &stretchAt(TrackId track, Nanos time);

        const HostPlaces &m_places;
        IdVector<TrackId, size_t> m_last;
    };

    IdVector<TrackId, Thread> threads;
};

/// What a walk through the landmarks of a trace finds.
struct HostWalk {
    HostPlaces places;
    IdVector<PlaceId, Surroundings> surroundings;
    /// A module's place; or that of a compiled layer's first call.
    IdVector<LayerId, PlaceId> ofLayers;
    /// In the order of Landmarks::replayed.
    std::vector<PlaceId> ofReplayed;
};

/// Adds the blocks of the modules and annotations. Linear in the landmarks and layer calls, but for sorting them.
HostWalk walkHostThreads(const Profile &profile, const Landmarks &landmarks, Hierarchy &blocks);

} // namespace layerscope
