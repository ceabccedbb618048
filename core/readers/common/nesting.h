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
    Nesting(const Events &events, const std::vector<EventId> &slices, Parents &parents, Rule rule = Rule::Contained,
            const std::function<int64_t(EventId)> &tieBreak = {});

    /// Parents come before their children.
    const std::vector<EventId> &order() const { return m_order; }
    /// The last slice in that order that holds the time. Questions in order of time are answered fastest.
    EventId innermostAt(TrackId track, Nanos time);

private:
    struct Cursor {
        Nanos time = INT64_MIN;
        size_t next = 0;
        EventId found;
    };

    /// Fills m_order and m_begin. The slices of a track keep their order.
    void groupByTrack(const std::vector<EventId> &slices);

    const Events &m_events;
    const Parents &m_parents;
    std::vector<EventId> m_order;
    /// Where each track's slices begin in m_order, and one entry more.
    std::vector<size_t> m_begin;
    std::vector<Cursor> m_cursors;
};

/// Finds the call that launched a device item: the first in the file with its correlation id.
class Correlator
{
public:
    void addCall(int64_t correlation, EventId call) { m_calls.emplace_back(correlation, call); }
    /// Call this once all calls are known, and before the next two.
    EventId callOf(int64_t correlation);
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

    std::vector<std::pair<int64_t, EventId>> m_calls;
    std::vector<std::pair<EventId, EventId>> m_repeats;
    /// Where in m_calls the last search ended.
    size_t m_hint = 0;
    bool m_sorted = false;
};

} // namespace layerscope
