#pragma once

#include "core/analysis/run.h"
#include "core/analysis/timeline/timelineindex.h"
#include "ui/style/colours.h"

#include <algorithm>
#include <set>

namespace layerscope {

/// All that a timeline shows of one run. Immutable, and built off the GUI thread.
struct TimelineData {
    TimelineData(RunPtr ofRun, std::shared_ptr<const Colours> runColours, const Task &task = {});

    /// The gap that a slice of `gapLanes` stands for.
    const Gap &gapOf(const Lane::Slice &slice) const { return *gapBefore(*run, slice.event); }

    RunPtr run;
    ProfilePtr profile;
    std::shared_ptr<const Colours> colours;
    TimelineIndex index;
    /// One for each of Run::gaps(). A slice's event is the item that ends the gap.
    std::vector<Lane> gapLanes;
    /// Those that occur.
    std::set<GapCause> gapCauses;
};

/// Which times lie across the picture.
struct TimeWindow {
    double start = 0;
    double nanosPerPixel = 1;

    static TimeWindow fitting(Span span, int width);
    double toPixel(Nanos time) const { return (static_cast<double>(time) - start) / nanosPerPixel; }
    Nanos toTime(double pixel) const
    {
        return std::llround(std::clamp(start + pixel * nanosPerPixel, -4.5e18, 4.5e18));
    }
};

/// The rows of one axis from top to bottom, as folded and pinned.
class TimelineScene
{
public:
    struct Row {
        enum class Kind : uint8_t { Heading, Track, Counter, Gaps };
        Kind kind;
        std::string label;
        /// The index of the track, counter or gap lane; for a heading, its own number.
        size_t source;
        bool folded = false;
        bool canFold = false;
        bool pinned = false;
        int top = 0;
        int height = 0;
        size_t lanes = 0;
    };

    TimelineScene() = default;
    TimelineScene(std::shared_ptr<const TimelineData> data, AxisId axis, int laneHeight);

    bool isEmpty() const { return !m_data; }
    const TimelineData &data() const { return *m_data; }
    const Profile &profile() const { return *m_data->profile; }
    AxisId axis() const { return m_axis; }
    Span extent() const { return m_data->index.extents[m_axis]; }
    int laneHeight() const { return m_laneHeight; }

    /// Pinned rows come first, and do not scroll.
    const std::vector<Row> &rows() const { return m_rows; }
    int height() const { return m_rows.empty() ? 0 : m_rows.back().top + m_rows.back().height; }
    int pinnedHeight() const { return m_pinnedHeight; }
    const Row *rowAt(int y) const;
    /// None while its group is folded.
    const Row *rowOf(TrackId track) const;
    /// The top of the event's lane, or of its track if that is folded.
    std::optional<int> topOf(EventId event) const;

    void toggleFolded(const Row &row);
    void togglePinned(const Row &row);
    /// Unfolds whatever hides the event.
    void reveal(EventId event);

private:
    using Key = std::pair<Row::Kind, size_t>;
    struct Group {
        std::string name;
        int64_t order;
        std::vector<Row> rows;
    };

    void layOut();
    void append(Row row);

    std::shared_ptr<const TimelineData> m_data;
    AxisId m_axis;
    int m_laneHeight = 0;
    std::vector<Group> m_groups;
    std::set<Key> m_folded;
    std::set<Key> m_pinned;
    std::vector<Row> m_rows;
    IdVector<TrackId, int> m_rowOfTrack;
    int m_pinnedHeight = 0;
};

} // namespace layerscope
