#pragma once

#include "core/model/timeline.h"

#include <functional>

namespace layerscope {

using Parents = IdVector<EventId, EventId>;

/// Nests slices track by track: by start, then longest first, then by `tieBreak`, then by id.
class Nesting
{
public:
    enum class Rule : uint8_t {
        /// A parent holds all of its child.
        Contained,
        /// A parent holds its child's midpoint; for times that were rounded.
        Midpoint,
    };

    /// `slices` are in order of id. Their parents are written to `parents`, which several nestings may share.
    Nesting(const Events &events, std::vector<EventId> slices, Parents &parents, Rule rule = Rule::Contained,
            const std::function<int64_t(EventId)> &tieBreak = {});

    /// Parents come before their children.
    const std::vector<EventId> &order() const { return m_order; }

    /// Where the last question about a track was answered.
    struct Cursor {
        Nanos time = INT64_MAX;
        size_t next = 0;
        EventId found;
    };
    /// Each thread of ours needs its own. They start empty.
    using Cursors = IdVector<TrackId, Cursor>;

    /// The last slice in that order that holds the time. Questions in order of time are answered fastest.
    EventId innermostAt(TrackId track, Nanos time, Cursors &cursors) const;
    EventId innermostAt(TrackId track, Nanos time) { return innermostAt(track, time, m_cursors); }

private:
    /// Puts m_order in order of track, and fills m_begin. The slices of a track keep their order.
    void groupByTrack();

    const Events &m_events;
    const Parents &m_parents;
    std::vector<EventId> m_order;
    /// Where each track's slices begin in m_order, and one entry more.
    std::vector<size_t> m_begin;
    Cursors m_cursors;
};

/// Finds the call that launched a device item: the first in the file with its correlation id.
class Correlator
{
public:
    struct Call {
        int64_t correlation;
        EventId event;
        auto operator<=>(const Call &) const = default;
    };

    explicit Correlator(std::vector<Call> calls);

    /// Items mostly come in the order of their calls, so `hint` keeps where the last search ended. It starts as 0.
    EventId callOf(int64_t correlation, size_t &hint) const;
    /// Ids only grow, so an item whose id is below every call's of its rank was launched before the recording.
    bool precedesAllCalls(int64_t correlation) const;
    /// For each id that several calls have: the first, and a later one.
    const std::vector<std::pair<EventId, EventId>> &repeats() const { return m_repeats; }

    /// Each rank counts its own ids, so in a file of several they are kept apart like this.
    static int64_t ofRank(size_t rank, int64_t correlation)
    {
        return correlation == 0 ? 0 : correlation + static_cast<int64_t>(rank) * idsOfRank;
    }

private:
    static constexpr int64_t idsOfRank = int64_t(1) << 40;

    std::vector<Call> m_calls;
    std::vector<std::pair<EventId, EventId>> m_repeats;
};

} // namespace layerscope
