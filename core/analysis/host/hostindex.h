#pragma once

#include "core/model/profile.h"

namespace layerscope {

/// Finds the innermost of some nested slices. A question takes one search and a climb, and any thread may ask.
class SliceFinder
{
public:
    explicit SliceFinder(const Timeline &timeline) : m_events(timeline.events), m_tracks(timeline.tracks.size()) {}

    /// The slices of one track come by start, the outer ones first. `value` is what the questions give for it.
    void add(TrackId track, EventId event, size_t value);

    std::optional<size_t> at(TrackId track, Nanos time) const;
    /// The innermost that covers more than half of the span.
    std::optional<size_t> covering(TrackId track, Span span) const;

private:
    static constexpr uint32_t noParent = UINT32_MAX;
    struct Slice {
        EventId event;
        /// Its place in the same track.
        uint32_t parent;
        uint32_t value;
    };

    template <class Test>
    std::optional<size_t> innermost(TrackId track, Nanos time, Test test) const;

    const Events &m_events;
    IdVector<TrackId, std::vector<Slice>> m_tracks;
};

/// Says what a host thread of a framework's trace was doing at any time.
class HostIndex
{
public:
    explicit HostIndex(const Profile &profile);

    /// The innermost operator or annotation.
    OperatorCallId operatorAt(TrackId track, Nanos time) const;
    /// The innermost runtime call, operator or annotation that covers more than half of the span.
    OperatorCallId callCovering(TrackId track, Span span) const;
    LayerId moduleAt(TrackId track, Nanos time) const;

    /// The call that the user's code made: the outermost operator at or above this one, such as `aten::linear` for
    /// `aten::empty`. Without any, the call itself.
    OperatorCallId outermostOperator(OperatorCallId call) const;

private:
    const Profile &m_profile;
    SliceFinder m_operators;
    SliceFinder m_runtimeCalls;
    SliceFinder m_modules;
};

} // namespace layerscope
