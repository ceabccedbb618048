#include "core/analysis/timeline/timelineindex.h"

#include "core/support/parallel.h"

#include <algorithm>
#include <bit>

namespace layerscope {
namespace {

constexpr size_t fanOut = 16;

/// Buckets start at multiples of their width, which is a power of two.
constexpr Nanos bucketStart(Nanos time, Nanos bucket)
{
    return time & -bucket;
}

/// `slices` is a Lane or a vector of its slices.
template <class Slices>
std::vector<Lane::Slice> longestInBuckets(const Slices &slices, Nanos bucket)
{
    std::vector<Lane::Slice> longest;
    for (size_t i = 0; i < slices.size(); ++i) {
        const Lane::Slice slice = slices[i];
        if (longest.empty() || bucketStart(longest.back().span.start, bucket) != bucketStart(slice.span.start, bucket))
            longest.push_back(slice);
        else if (slice.span.length() > longest.back().span.length())
            longest.back() = slice;
    }
    return longest;
}

void sortOuterFirst(const Events &events, std::vector<EventId> &order)
{
    const auto outerFirst = [&](EventId a, EventId b) {
        if (events.start[a] != events.start[b])
            return events.start[a] < events.start[b];
        return events.duration[a] > events.duration[b];
    };
    if (!std::ranges::is_sorted(order, outerFirst))
        std::ranges::stable_sort(order, outerFirst);
}

/// The first lane from `first` on that is free at that time. The number of lanes stands for a new one.
size_t freeLane(const std::vector<Nanos> &busyUntil, size_t first, Nanos time)
{
    // With thousands of slices open at once, a new lane is cheaper than a search for the first free one.
    constexpr size_t longestSearch = 256;
    for (size_t lane = first; lane < busyUntil.size() && lane - first <= longestSearch; ++lane) {
        if (busyUntil[lane] <= time)
            return lane;
    }
    return busyUntil.size();
}

/// A kernel may start just before the last one has ended. It then stays in that one's lane, and is drawn from its end.
void packStream(const Events &events, const std::vector<EventId> &items, std::vector<Lane> &lanes,
                IdVector<EventId, uint32_t> &laneOf)
{
    constexpr Nanos slightOverlap = 1000;
    const size_t firstLane = lanes.size();
    std::vector<Nanos> busyUntil;
    for (const EventId item : items) {
        const Span span = events.span(item);
        const Nanos tolerated = std::max(span.length() / 2, std::min(slightOverlap, span.length() - 1));
        const size_t lane = freeLane(busyUntil, 0, span.start + tolerated);
        if (lane == busyUntil.size()) {
            busyUntil.push_back(span.start);
            lanes.emplace_back();
        }
        const Nanos start = std::max(span.start, busyUntil[lane]);
        busyUntil[lane] = std::max(span.end, start + 1);
        lanes[firstLane + lane].add({start, span.end}, item);
        laneOf[item] = static_cast<uint32_t>(firstLane + lane);
    }
}

/// Gives the first lane of the track's kernels and copies, if it has any.
std::optional<size_t> packTrack(const Events &events, std::vector<EventId> order, std::vector<Lane> &lanes,
                                IdVector<EventId, uint32_t> &laneOf)
{
    sortOuterFirst(events, order);
    std::vector<EventId> items;
    std::vector<Nanos> busyUntil;
    std::vector<EventId> open;
    std::vector<EventId> markers;
    for (const EventId event : order) {
        const Span span = events.span(event);
        if (events.role[event] == Role::Marker) {
            markers.push_back(event);
            continue;
        }
        if (isDeviceItem(events.role[event]) && events.role[event] != Role::NpuNode) {
            items.push_back(event);
            continue;
        }
        while (!open.empty() && (span.start >= events.end(open.back()) || span.end > events.end(open.back())))
            open.pop_back();
        const size_t belowParent = open.empty() ? 0 : laneOf[open.back()] + 1;
        const size_t lane = freeLane(busyUntil, belowParent, span.start);
        if (lane == busyUntil.size()) {
            busyUntil.emplace_back();
            lanes.emplace_back();
        }
        busyUntil[lane] = std::max(span.end, span.start + 1); // Or a slice of no length would hide under the next.
        lanes[lane].add(span, event);
        laneOf[event] = static_cast<uint32_t>(lane);
        open.push_back(event);
    }
    const std::optional<size_t> streamLane = items.empty() ? std::nullopt : std::optional(lanes.size());
    packStream(events, items, lanes, laneOf);
    if (!markers.empty())
        lanes.emplace_back();
    for (const EventId marker : markers) {
        lanes.back().add({events.start[marker], events.start[marker]}, marker);
        laneOf[marker] = static_cast<uint32_t>(lanes.size() - 1);
    }
    for (Lane &lane : lanes)
        lane.finish();
    return streamLane;
}

/// What each axis shows when zoomed out. Markers and counters count only on an axis without slices, because a stray
/// one far beyond the work would squeeze the picture.
IdVector<AxisId, Span> extentsOf(const Timeline &timeline)
{
    IdVector<AxisId, std::optional<Span>> slices(timeline.axes.size());
    IdVector<AxisId, std::optional<Span>> markers(timeline.axes.size());
    for (const EventId event : timeline.events.ids()) {
        const AxisId axis = timeline.tracks[timeline.events.track[event]].axis;
        if (timeline.events.role[event] == Role::Marker)
            extend(markers[axis], timeline.events.span(event));
        else
            extend(slices[axis], timeline.events.span(event));
    }
    for (const Counter &counter : timeline.counters) {
        if (!counter.samples.empty())
            extend(markers.front(), {counter.samples.front().time, counter.samples.back().time});
    }
    IdVector<AxisId, Span> extents;
    for (const AxisId axis : timeline.axes.ids()) {
        const Span extent = slices[axis].value_or(markers[axis].value_or(Span()));
        extents.push_back({extent.start, std::max(extent.end, extent.start + 1)});
    }
    return extents;
}

std::pair<double, double> rangeOf(const Counter &counter)
{
    double least = 0;
    double greatest = 0;
    for (const Counter::Sample &sample : counter.samples) {
        least = std::min(least, sample.value);
        greatest = std::max(greatest, sample.value);
    }
    return {least, greatest};
}

/// An operator launches its work through the runtime calls inside it, and a backward step holds the linked operator.
bool liesInMarkedOperator(const Events &events, const TimelineMarks &marks, EventId inner)
{
    const Span span = events.span(inner);
    return std::ranges::any_of(marks.lanes[events.track[inner]], [&](const Lane &lane) {
        if (lane.size() == 0)
            return false;
        const auto outer = lane.at(span.start, 0, 1);
        return outer && outer->span.end >= span.end && events.role[outer->event] == Role::Operator;
    });
}

void addArrows(const Profile &profile, const TimelineIndex &index, const IdVector<EventId, bool> &lit,
               TimelineMarks &marks)
{
    const Events &events = profile.timeline.events;
    for (const ItemCall &item : profile.calls.items) {
        if (!item.launch)
            continue;
        if (lit[item.event] || lit[item.launch] ||
            (events.role[item.launch] == Role::Call && liesInMarkedOperator(events, marks, item.launch)))
            marks.arrows.push_back({.from = item.launch, .to = item.event});
    }
    std::ranges::copy_if(profile.timeline.flows, std::back_inserter(marks.arrows),
                         [&](const Flow &flow) { return lit[flow.from] || lit[flow.to]; });
    std::ranges::copy_if(index.furtherFlows, std::back_inserter(marks.arrows), [&](const Flow &flow) {
        return liesInMarkedOperator(events, marks, flow.from) || liesInMarkedOperator(events, marks, flow.to);
    });
}

} // namespace

void Lane::add(Span span, EventId event)
{
    m_start.push_back(span.start);
    m_length.push_back(span.length());
    m_event.push_back(event);
}

inline Lane::Peak Lane::peakAt(size_t level, size_t i) const
{
    if (level == 0)
        return {.length = m_length[i], .index = i};
    return m_longest[level - 1][i];
}

void Lane::finish()
{
    buildOverviews();
    for (size_t count = size(); count >= fanOut; count /= fanOut) {
        std::vector<Peak> level(count / fanOut, {.length = -1, .index = 0});
        for (size_t i = 0; i < level.size() * fanOut; ++i) {
            const Peak below = peakAt(m_longest.size(), i);
            if (below.length > level[i / fanOut].length)
                level[i / fanOut] = below;
        }
        m_longest.push_back(std::move(level));
    }
}

void Lane::buildOverviews()
{
    constexpr double slicesInBucket = 8;
    constexpr size_t fewestSlices = 32;
    if (size() < fewestSlices)
        return;
    m_finestBucket =
        bucketFor(slicesInBucket * static_cast<double>(m_start.back() - m_start.front()) / static_cast<double>(size()));
    Nanos bucket = m_finestBucket;
    m_overviews.push_back(longestInBuckets(*this, bucket));
    while (m_overviews.back().size() > 2 && bucket < INT64_MAX / 4) {
        bucket *= 2;
        m_overviews.push_back(longestInBuckets(m_overviews.back(), bucket));
    }
}

const std::vector<Lane::Slice> *Lane::overviewFor(Nanos bucket) const
{
    if (m_finestBucket == 0 || bucket < m_finestBucket)
        return nullptr;
    const auto level = static_cast<size_t>(std::countr_zero(static_cast<uint64_t>(bucket / m_finestBucket)));
    if (level >= m_overviews.size())
        return nullptr;
    return &m_overviews[level];
}

size_t Lane::firstFrom(Nanos time, size_t hint) const
{
    // The answer is mostly near the hint, so steps that double find a short range for the binary search.
    size_t step = 1;
    while (hint + step < size() && m_start[hint + step] < time) {
        hint += step;
        step *= 2;
    }
    const auto begin = m_start.begin() + static_cast<ptrdiff_t>(hint);
    const auto end = begin + static_cast<ptrdiff_t>(std::min(step, size() - hint));
    return static_cast<size_t>(std::lower_bound(begin, end, time) - m_start.begin());
}

std::pair<size_t, size_t> Lane::within(Span range) const
{
    size_t first = firstFrom(range.start, 0);
    if (first > 0 && (*this)[first - 1].span.end > range.start)
        --first;
    return {first, firstFrom(range.end, first)};
}

size_t Lane::longestOf(size_t first, size_t last) const
{
    Peak best{.length = -1, .index = 0};
    const auto consider = [&best](Peak peak) {
        if (peak.length > best.length || (peak.length == best.length && peak.index < best.index))
            best = peak;
    };
    // Each level takes the ends of the range that fill no whole group, and leaves the rest to the next.
    for (size_t level = 0; first < last; ++level) {
        while (first < last && first % fanOut != 0) {
            consider(peakAt(level, first));
            ++first;
        }
        while (first < last && last % fanOut != 0) {
            --last;
            consider(peakAt(level, last));
        }
        first /= fanOut;
        last /= fanOut;
    }
    return best.index;
}

void Lane::visible(Span range, Nanos bucket, std::vector<Slice> &out) const
{
    const Nanos firstBucket = bucketStart(range.start, bucket);
    size_t first = firstFrom(firstBucket, 0);
    if (first > 0 && (*this)[first - 1].span.end > range.start)
        out.push_back((*this)[first - 1]);
    if (const std::vector<Slice> *overview = overviewFor(bucket)) {
        const auto bucketOf = [bucket](const Slice &slice) { return bucketStart(slice.span.start, bucket); };
        out.insert(out.end(), std::ranges::lower_bound(*overview, firstBucket, {}, bucketOf),
                   std::ranges::upper_bound(*overview, range.end, {}, bucketOf));
        return;
    }
    while (first < size() && bucketStart(m_start[first], bucket) <= range.end) {
        const size_t last = firstFrom(bucketStart(m_start[first], bucket) + bucket, first);
        const size_t longest = last - first == 1 ? first : longestOf(first, last);
        out.push_back((*this)[longest]);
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
    if (nearest == near.end() || distance(*nearest) > reach)
        return std::nullopt;
    return *nearest;
}

Nanos bucketFor(double nanosPerPixel)
{
    constexpr double widestPixel = 1e17;
    return static_cast<Nanos>(std::bit_floor(static_cast<uint64_t>(std::clamp(nanosPerPixel, 1.0, widestPixel))));
}

TimelineIndex buildTimelineIndex(const Profile &profile, const Task &task)
{
    IdVector<TrackId, std::vector<EventId>> byTrack(profile.timeline.tracks.size());
    for (const EventId event : profile.timeline.events.ids()) {
        if (profile.timeline.events.role[event] != Role::Replayed)
            byTrack[profile.timeline.events.track[event]].push_back(event);
    }
    TimelineIndex index{.lanes = IdVector<TrackId, std::vector<Lane>>(byTrack.size()),
                        .laneOf = IdVector<EventId, uint32_t>(profile.timeline.events.size()),
                        .extents = extentsOf(profile.timeline)};
    index.streamLanes.resize(byTrack.size());
    for (const Counter &counter : profile.timeline.counters)
        index.counterRanges.push_back(rangeOf(counter));
    parallelFor(byTrack.size(), [&](size_t i) {
        task.check();
        index.streamLanes[TrackId(i)] =
            packTrack(profile.timeline.events, std::move(byTrack[TrackId(i)]), index.lanes[TrackId(i)], index.laneOf);
    });
    return index;
}

TimelineMarks markEvents(const Profile &profile, const TimelineIndex &index, const IdVector<EventId, bool> &lit,
                         const Task &task)
{
    TimelineMarks marks{.lanes = IdVector<TrackId, std::vector<Lane>>(index.lanes.size()),
                        .events = IdVector<AxisId, std::vector<EventId>>(profile.timeline.axes.size()),
                        .arrows = {}};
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
    addArrows(profile, index, lit, marks);
    return marks;
}

} // namespace layerscope
