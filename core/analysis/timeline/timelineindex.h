#pragma once

#include "core/model/profile.h"
#include "core/support/task.h"

namespace layerscope {

/// Slices that do not overlap, in order of time, with the longest of every 16, of every 16 of those, and so on.
/// Finding what to draw therefore costs by the pixel, not by the event.
class Lane
{
public:
    struct Slice {
        Span span;
        EventId event;
    };

    /// The slice must not start before the last one ends.
    void add(Span span, EventId event);
    void finish();

    size_t size() const { return m_start.size(); }
    Slice operator[](size_t i) const { return {{m_start[i], m_start[i] + m_length[i]}, m_event[i]}; }

    /// For each bucket that touches the range, the longest slice that starts in it; and the one that reaches in from
    /// the left. Buckets start at multiples of their width, a power of two, so that panning does not change the
    /// picture.
    void visible(Span range, Nanos bucket, std::vector<Slice> &out) const;
    /// The indexes of the slices that lie in the range or reach into it: the first, and the one after the last.
    std::pair<size_t, size_t> within(Span range) const;
    /// The slice at that time, else the nearest drawn one within `reach`.
    std::optional<Slice> at(Nanos time, Nanos reach, Nanos bucket) const;

private:
    struct Peak {
        Nanos length;
        size_t index;
    };

    /// The first slice, from `hint` on, that does not start before that time.
    size_t firstFrom(Nanos time, size_t hint) const;
    /// The earliest of the longest slices from `first` up to, but not including, `last`.
    size_t longestOf(size_t first, size_t last) const;
    /// Level 0 is the slices themselves, level 1 the longest of every 16, and so on.
    Peak peakAt(size_t level, size_t i) const;
    void buildOverviews();
    const std::vector<Slice> *overviewFor(Nanos bucket) const;

    std::vector<Nanos> m_start;
    std::vector<Nanos> m_length;
    std::vector<EventId> m_event;
    std::vector<std::vector<Peak>> m_longest;
    /// The answers for buckets of m_finestBucket, twice that, and so on. Far out, finding them would miss the cache at
    /// every pixel.
    std::vector<std::vector<Slice>> m_overviews;
    Nanos m_finestBucket = 0;
};

/// The power of two at or just under a pixel's time.
Nanos bucketFor(double nanosPerPixel);

struct TimelineIndex {
    /// One lane a depth of nesting, and more where slices overlap in part; no slice is dropped. Markers come last.
    IdVector<TrackId, std::vector<Lane>> lanes;
    IdVector<EventId, uint32_t> laneOf;
    IdVector<AxisId, Span> extents;
    /// Each counter's least and greatest value; the least is at most 0.
    std::vector<std::pair<double, double>> counterRanges = {};
    /// For a track with kernels or copies, their first lane. The lanes above it hold ranges, which are no work.
    IdVector<TrackId, std::optional<size_t>> streamLanes = {};
    /// For the caller to fill, from FormatExtension::furtherFlows().
    std::vector<Flow> furtherFlows = {};
};

TimelineIndex buildTimelineIndex(const Profile &profile, const Task &task = {});

/// The selected events on their own, so that a short one does not hide behind its bucket's longest.
struct TimelineMarks {
    IdVector<TrackId, std::vector<Lane>> lanes;
    /// For each axis, in order of time.
    IdVector<AxisId, std::vector<EventId>> events;
    std::vector<Flow> arrows;
};

TimelineMarks markEvents(const Profile &profile, const TimelineIndex &index, const IdVector<EventId, bool> &lit,
                         const Task &task = {});

} // namespace layerscope
