#include "core/analysis/timeline/timelineindex.h"

#include "core/support/parallel.h"

#include <algorithm>
#include <bit>

namespace layerscope {
namespace {

constexpr size_t fanOut = 16;

void packTrack(const Events &events, std::vector<EventId> order, std::vector<Lane> &lanes,
               IdVector<EventId, uint32_t> &laneOf)
{
    const auto outerFirst = [&](EventId a, EventId b) {
        return events.start[a] != events.start[b] ? events.start[a] < events.start[b]
                                                  : events.duration[a] > events.duration[b];
    };
    if (!std::ranges::is_sorted(order, outerFirst))
        std::ranges::stable_sort(order, outerFirst);
    // With thousands of slices open at once, a new lane is cheaper than a search for the first free one.
    constexpr size_t longestSearch = 256;
    std::vector<Nanos> busyUntil;
    std::vector<EventId> open;
    std::vector<EventId> markers;
    for (const EventId event : order) {
        const Span span = events.span(event);
        if (events.role[event] == Role::Marker) {
            markers.push_back(event);
            continue;
        }
        while (!open.empty() && (span.start >= events.end(open.back()) || span.end > events.end(open.back())))
            open.pop_back();
        const size_t first = open.empty() ? 0 : laneOf[open.back()] + 1;
        size_t lane = first;
        while (lane < busyUntil.size() && busyUntil[lane] > span.start)
            lane = lane - first < longestSearch ? lane + 1 : busyUntil.size();
        if (lane == busyUntil.size()) {
            busyUntil.emplace_back();
            lanes.emplace_back();
        }
        busyUntil[lane] = std::max(span.end, span.start + 1); // Or a slice of no length would hide under the next.
        lanes[lane].add(span, event);
        laneOf[event] = static_cast<uint32_t>(lane);
        open.push_back(event);
    }
    if (!markers.empty())
        lanes.emplace_back();
    for (const EventId marker : markers) {
        lanes.back().add({events.start[marker], events.start[marker]}, marker);
        laneOf[marker] = static_cast<uint32_t>(lanes.size() - 1);
    }
    for (Lane &lane : lanes)
        lane.finish();
}

} // namespace

void Lane::add(Span span, EventId event)
{
    m_start.push_back(span.start);
    m_length.push_back(span.length());
    m_event.push_back(event);
}

void Lane::finish()
{
    buildOverviews();
    for (size_t count = size(); count >= fanOut; count /= fanOut) {
        std::vector<Peak> level(count / fanOut, {-1, 0});
        for (size_t i = 0; i < level.size() * fanOut; ++i) {
            const Peak below = m_longest.empty() ? Peak{m_length[i], i} : m_longest.back()[i];
            if (below.length > level[i / fanOut].length)
                level[i / fanOut] = below;
        }
        m_longest.push_back(std::move(level));
    }
}

void Lane::buildOverviews()
{
    constexpr double slicesInBucket = 8;
    if (size() < 32)
        return;
    m_finestBucket =
        bucketFor(slicesInBucket * static_cast<double>(m_start.back() - m_start.front()) / static_cast<double>(size()));
    const auto longestInBuckets = [](const auto &slices, Nanos bucket) {
        std::vector<Slice> longest;
        for (size_t i = 0; i < slices.size(); ++i) {
            const Slice slice = slices[i];
            if (longest.empty() || (longest.back().span.start & -bucket) != (slice.span.start & -bucket))
                longest.push_back(slice);
            else if (slice.span.length() > longest.back().span.length())
                longest.back() = slice;
        }
        return longest;
    };
    m_overviews.push_back(longestInBuckets(*this, m_finestBucket));
    for (Nanos bucket = m_finestBucket; m_overviews.back().size() > 2 && bucket < INT64_MAX / 4;)
        m_overviews.push_back(longestInBuckets(m_overviews.back(), bucket *= 2));
}

size_t Lane::firstFrom(Nanos time, size_t hint) const
{
    size_t step = 1;
    for (; hint + step < size() && m_start[hint + step] < time; step *= 2)
        hint += step;
    const auto begin = m_start.begin() + static_cast<ptrdiff_t>(hint);
    return static_cast<size_t>(
        std::lower_bound(begin, begin + static_cast<ptrdiff_t>(std::min(step, size() - hint)), time) - m_start.begin());
}

size_t Lane::longestOf(size_t first, size_t last) const
{
    Peak best{-1, 0};
    for (size_t level = 0; first < last; ++level, first /= fanOut, last /= fanOut) {
        const auto consider = [&](size_t i) {
            const Peak peak = level == 0 ? Peak{m_length[i], i} : m_longest[level - 1][i];
            if (peak.length > best.length || (peak.length == best.length && peak.index < best.index))
                best = peak;
        };
        for (; first < last && first % fanOut != 0; ++first)
            consider(first);
        while (first < last && last % fanOut != 0)
            consider(--last);
    }
    return best.index;
}

void Lane::visible(Span range, Nanos bucket, std::vector<Slice> &out) const
{
    const auto bucketStart = [bucket](Nanos time) { return time & -bucket; };
    size_t first = firstFrom(bucketStart(range.start), 0);
    if (first > 0 && (*this)[first - 1].span.end > range.start)
        out.push_back((*this)[first - 1]);
    const auto level = bucket >= m_finestBucket && m_finestBucket > 0
                           ? static_cast<size_t>(std::countr_zero(static_cast<uint64_t>(bucket / m_finestBucket)))
                           : SIZE_MAX;
    if (level < m_overviews.size()) {
        const auto bucketOf = [&](const Slice &slice) { return bucketStart(slice.span.start); };
        out.insert(out.end(), std::ranges::lower_bound(m_overviews[level], bucketStart(range.start), {}, bucketOf),
                   std::ranges::upper_bound(m_overviews[level], range.end, {}, bucketOf));
        return;
    }
    while (first < size() && bucketStart(m_start[first]) <= range.end) {
        const size_t last = firstFrom(bucketStart(m_start[first]) + bucket, first);
        out.push_back((*this)[last - first == 1 ? first : longestOf(first, last)]);
        first = last;
    }
}

std::optional<Lane::Slice> Lane::at(Nanos time, Nanos reach, Nanos bucket) const
{
    std::vector<Slice> near;
    visible({time - reach, time + reach}, bucket, near);
    const auto distance = [time](const Slice &slice) {
        return std::max<Nanos>({slice.span.start - time, time - slice.span.end, 0});
    };
    const auto nearest = std::ranges::min_element(near, {}, distance);
    return nearest != near.end() && distance(*nearest) <= reach ? std::optional(*nearest) : std::nullopt;
}

Nanos bucketFor(double nanosPerPixel)
{
    return static_cast<Nanos>(std::bit_floor(static_cast<uint64_t>(std::clamp(nanosPerPixel, 1.0, 1e17))));
}

TimelineIndex buildTimelineIndex(const Profile &profile, const Task &task)
{
    IdVector<TrackId, std::vector<EventId>> byTrack(profile.timeline.tracks.size());
    IdVector<AxisId, std::optional<Span>> slices(profile.timeline.axes.size());
    IdVector<AxisId, std::optional<Span>> markers(profile.timeline.axes.size());
    for (const EventId event : profile.timeline.events.ids()) {
        byTrack[profile.timeline.events.track[event]].push_back(event);
        // A stray marker far beyond the work must not squeeze the picture.
        auto &extents = profile.timeline.events.role[event] == Role::Marker ? markers : slices;
        extend(extents[profile.timeline.tracks[profile.timeline.events.track[event]].axis],
               profile.timeline.events.span(event));
    }
    for (const Counter &counter : profile.timeline.counters) {
        if (!counter.samples.empty())
            extend(markers.front(), {counter.samples.front().time, counter.samples.back().time});
    }
    TimelineIndex index{IdVector<TrackId, std::vector<Lane>>(byTrack.size()),
                        IdVector<EventId, uint32_t>(profile.timeline.events.size()),
                        {}};
    for (const AxisId axis : profile.timeline.axes.ids()) {
        const Span extent = slices[axis].value_or(markers[axis].value_or(Span()));
        index.extents.push_back({extent.start, std::max(extent.end, extent.start + 1)});
    }
    for (const Counter &counter : profile.timeline.counters) {
        auto &[least, greatest] = index.counterRanges.emplace_back(0, 0);
        for (const Counter::Sample &sample : counter.samples) {
            least = std::min(least, sample.value);
            greatest = std::max(greatest, sample.value);
        }
    }
    parallelFor(byTrack.size(), [&](size_t i) {
        task.check();
        packTrack(profile.timeline.events, std::move(byTrack[TrackId(i)]), index.lanes[TrackId(i)], index.laneOf);
    });
    return index;
}

TimelineMarks markEvents(const Profile &profile, const TimelineIndex &index, const IdVector<EventId, bool> &lit,
                         const Task &task)
{
    TimelineMarks marks{IdVector<TrackId, std::vector<Lane>>(index.lanes.size()),
                        IdVector<AxisId, std::vector<EventId>>(profile.timeline.axes.size()),
                        {}};
    if (lit.empty())
        return marks;
    for (const TrackId track : index.lanes.ids()) {
        task.check();
        for (const Lane &lane : index.lanes[track]) {
            Lane &marked = marks.lanes[track].emplace_back();
            for (size_t i = 0; i < lane.size(); ++i) {
                if (const Lane::Slice slice = lane[i]; lit[slice.event]) {
                    marked.add(slice.span, slice.event);
                    marks.events[profile.timeline.tracks[track].axis].push_back(slice.event);
                }
            }
            marked.finish();
        }
    }
    for (std::vector<EventId> &events : marks.events)
        std::ranges::stable_sort(events, {}, [&](EventId event) { return profile.timeline.events.start[event]; });

    // An operator launches through the calls inside it.
    const auto isInsideMark = [&](EventId call) {
        const Span span = profile.timeline.events.span(call);
        const std::vector<Lane> &lanes = marks.lanes[profile.timeline.events.track[call]];
        return profile.timeline.events.role[call] == Role::Call && std::ranges::any_of(lanes, [&](const Lane &lane) {
                   const auto outer = lane.size() ? lane.at(span.start, 0, 1) : std::nullopt;
                   return outer && outer->span.end >= span.end &&
                          profile.timeline.events.role[outer->event] == Role::Operator;
               });
    };
    for (const ItemCall &item : profile.calls.items) {
        if (item.launch && (lit[item.event] || lit[item.launch] || isInsideMark(item.launch)))
            marks.arrows.push_back({item.launch, item.event});
    }
    std::ranges::copy_if(profile.timeline.flows, std::back_inserter(marks.arrows),
                         [&](const Flow &flow) { return lit[flow.from] || lit[flow.to]; });
    return marks;
}

} // namespace layerscope
