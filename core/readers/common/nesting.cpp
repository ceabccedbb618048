#include "core/readers/common/nesting.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace layerscope {

Nesting::Nesting(const Events &events, const std::vector<EventId> &slices, Parents &parents, Rule rule,
                 const std::function<int64_t(EventId)> &tieBreak)
    : m_events(events), m_parents(parents), m_order(slices.size()), m_begin(1)
{
    groupByTrack(slices);

    const auto precedes = [&](EventId a, EventId b) {
        if (events.start[a] != events.start[b])
            return events.start[a] < events.start[b];
        if (events.duration[a] != events.duration[b])
            return events.duration[a] > events.duration[b];
        return tieBreak && tieBreak(a) < tieBreak(b);
    };
    const auto encloses = [&](EventId outer, EventId inner) {
        if (rule == Rule::Midpoint)
            return events.start[inner] + events.duration[inner] / 2 < events.end(outer);
        return events.start[inner] < events.end(outer) && events.end(inner) <= events.end(outer);
    };
    for (size_t track = 0; track + 1 < m_begin.size(); ++track) {
        const std::span lane(m_order.data() + m_begin[track], m_begin[track + 1] - m_begin[track]);
        if (!std::ranges::is_sorted(lane, precedes))
            std::ranges::stable_sort(lane, precedes);
        EventId top;
        for (const EventId slice : lane) {
            while (top && !encloses(top, slice))
                top = parents[top];
            parents[slice] = top;
            top = slice;
        }
        m_cursors.push_back({.next = m_begin[track], .found = {}});
    }
}

void Nesting::groupByTrack(const std::vector<EventId> &slices)
{
    for (const EventId slice : slices) {
        const size_t slot = m_events.track[slice].index() + 1;
        if (slot >= m_begin.size())
            m_begin.resize(slot + 1);
        ++m_begin[slot];
    }
    std::partial_sum(m_begin.begin(), m_begin.end(), m_begin.begin());
    std::vector<size_t> nextFree = m_begin;
    for (const EventId slice : slices) {
        size_t &place = nextFree[m_events.track[slice].index()];
        m_order[place] = slice;
        ++place;
    }
}

EventId Nesting::innermostAt(TrackId track, Nanos time)
{
    if (track.index() >= m_cursors.size())
        return {};
    Cursor &cursor = m_cursors[track.index()];
    const size_t end = m_begin[track.index() + 1];
    if (time < cursor.time)
        cursor = {.next = m_begin[track.index()], .found = {}};
    cursor.time = time;
    // The search looks twice as far ahead at each step, so a time near the last one is found in few steps.
    size_t reach = 1;
    while (cursor.next + reach < end && m_events.start[m_order[cursor.next + reach]] <= time)
        reach *= 2;
    const EventId *first = m_order.data() + cursor.next;
    const EventId *next = std::partition_point(first, first + std::min(reach, end - cursor.next),
                                               [&](EventId slice) { return m_events.start[slice] <= time; });
    if (next != first)
        cursor.found = next[-1];
    cursor.next += static_cast<size_t>(next - first);
    while (cursor.found && m_events.end(cursor.found) <= time)
        cursor.found = m_parents[cursor.found];
    return cursor.found;
}

bool Correlator::precedesAllCalls(int64_t correlation) const
{
    if (correlation <= 0)
        return false;
    const int64_t rankStart = correlation - correlation % idsOfRank;
    const auto first = std::ranges::lower_bound(m_calls, rankStart, {}, &std::pair<int64_t, EventId>::first);
    return first != m_calls.end() && correlation < first->first && first->first - rankStart < idsOfRank;
}

EventId Correlator::callOf(int64_t correlation)
{
    if (!m_sorted) {
        m_sorted = true;
        if (!std::ranges::is_sorted(m_calls))
            std::ranges::sort(m_calls);
        for (size_t i = 1; i < m_calls.size(); ++i) {
            if (m_calls[i].first == m_calls[i - 1].first)
                m_repeats.emplace_back(m_calls[i - 1].second, m_calls[i].second);
        }
        m_calls.erase(std::ranges::unique(m_calls, {}, &std::pair<int64_t, EventId>::first).begin(), m_calls.end());
    }
    const auto hintFits = [&] { return m_hint < m_calls.size() && m_calls[m_hint].first == correlation; };
    // Items mostly come in the order of their calls, so the next call is tried before a search.
    ++m_hint;
    if (!hintFits()) {
        const auto found = std::ranges::lower_bound(m_calls, std::pair(correlation, EventId(0)));
        m_hint = static_cast<size_t>(found - m_calls.begin());
    }
    if (!hintFits())
        return {};
    return m_calls[m_hint].second;
}

} // namespace layerscope
