#include "core/readers/common/nesting.h"

#include "core/support/parts.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace layerscope {

namespace {

/// `lane` is one track's slices, in order. Each part is nested by itself, and then its roots under the parts before it.
template <class Encloses>
void nest(std::span<const EventId> lane, Parents &parents, Encloses encloses)
{
    const auto innermostAround = [&](EventId slice, EventId last) {
        while (last && !encloses(last, slice))
            last = parents[last];
        return last;
    };
    const auto rootsOfParts = mapParts(lane.size(), [&](Part part) {
        std::vector<EventId> roots;
        EventId last;
        for (const EventId slice : lane.subspan(part.begin, part.end - part.begin)) {
            parents[slice] = innermostAround(slice, last);
            if (!parents[slice] && part.begin > 0)
                roots.push_back(slice);
            last = slice;
        }
        return roots;
    });
    for (size_t part = 1; part < rootsOfParts.size(); ++part) {
        EventId open = lane[part * Part::mostEntries - 1];
        for (auto root = rootsOfParts[part].begin(); open && root != rootsOfParts[part].end(); ++root) {
            open = innermostAround(*root, open);
            parents[*root] = open;
        }
    }
}

} // namespace

Nesting::Nesting(const Events &events, std::vector<EventId> slices, Parents &parents, Rule rule,
                 const std::function<int64_t(EventId)> &tieBreak)
    : m_events(events), m_parents(parents), m_order(std::move(slices))
{
    groupByTrack();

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
        if (!isSortedInParts(lane, precedes))
            std::ranges::stable_sort(lane, precedes);
        nest(lane, parents, encloses);
    }
}

void Nesting::groupByTrack()
{
    const auto trackOf = [this](EventId slice) { return m_events.track[slice].index(); };
    if (!isSortedInParts(m_order, [&](EventId a, EventId b) { return trackOf(a) < trackOf(b); })) {
        std::vector<size_t> nextFree;
        for (const EventId slice : m_order) {
            nextFree.resize(std::max(nextFree.size(), trackOf(slice) + 1));
            ++nextFree[trackOf(slice)];
        }
        std::exclusive_scan(nextFree.begin(), nextFree.end(), nextFree.begin(), size_t(0));
        std::vector<EventId> grouped(m_order.size());
        for (const EventId slice : m_order) {
            size_t &place = nextFree[trackOf(slice)];
            grouped[place] = slice;
            ++place;
        }
        m_order = std::move(grouped);
    }
    const size_t trackCount = m_order.empty() ? 0 : trackOf(m_order.back()) + 1;
    for (size_t track = 0; track <= trackCount; ++track)
        m_begin.push_back(std::ranges::lower_bound(m_order, track, {}, trackOf) - m_order.begin());
}

EventId Nesting::innermostAt(TrackId track, Nanos time, Cursors &cursors) const
{
    if (!track || track.index() + 1 >= m_begin.size())
        return {};
    if (!cursors.has(track))
        cursors.resize(track.index() + 1);
    Cursor &cursor = cursors[track];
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

Correlator::Correlator(std::vector<Call> calls) : m_calls(std::move(calls))
{
    if (!isSortedInParts(m_calls, std::less()))
        std::ranges::sort(m_calls);
    if (std::ranges::adjacent_find(m_calls, {}, &Call::correlation) == m_calls.end())
        return;
    for (size_t i = 1; i < m_calls.size(); ++i) {
        if (m_calls[i].correlation == m_calls[i - 1].correlation)
            m_repeats.emplace_back(m_calls[i - 1].event, m_calls[i].event);
    }
    m_calls.erase(std::ranges::unique(m_calls, {}, &Call::correlation).begin(), m_calls.end());
}

bool Correlator::precedesAllCalls(int64_t correlation) const
{
    if (correlation <= 0)
        return false;
    const int64_t rankStart = correlation - correlation % idsOfRank;
    const auto first = std::ranges::lower_bound(m_calls, rankStart, {}, &Call::correlation);
    return first != m_calls.end() && correlation < first->correlation && first->correlation - rankStart < idsOfRank;
}

EventId Correlator::callOf(int64_t correlation, size_t &hint) const
{
    const auto hintFits = [&] { return hint < m_calls.size() && m_calls[hint].correlation == correlation; };
    ++hint;
    if (!hintFits())
        hint = static_cast<size_t>(std::ranges::lower_bound(m_calls, correlation, {}, &Call::correlation) -
                                   m_calls.begin());
    if (!hintFits())
        return {};
    return m_calls[hint].event;
}

} // namespace layerscope
