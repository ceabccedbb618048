#pragma once

#include "ui/timeline/timelinedata.h"

#include <algorithm>
#include <climits>
#include <set>

namespace layerscope {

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

/// The rows of one axis from top to bottom, as folded, pinned, hidden and filtered.
class TimelineScene
{
public:
    struct Row {
        enum class Kind : uint8_t { Heading, Track, Counter, Gaps, Blocks };
        Kind kind;
        std::string label;
        /// The index of the track, counter or gap lane; for blocks, of their track; for a heading, its own number.
        size_t source;
        bool folded = false;
        bool canFold = false;
        /// It does not scroll.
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
    bool isPinned(const Row &row) const { return m_pinned.contains(keyOf(row)); }
    /// Pinned rows that would leave no room for the others in this height scroll with them.
    void setRoom(int height);

    /// The tracks and counters, whether shown or not, each with its heading in its label.
    std::vector<Row> allTracks() const;
    bool isHidden(const Row &row) const { return m_hidden.contains(keyOf(row)); }
    size_t hiddenCount() const { return m_hidden.size(); }
    void setHidden(const Row &row, bool isHidden);
    void showAllTracks();
    /// Shows only the rows that have the text in their name or heading, hidden or not.
    void setFilter(std::string text);

    /// Unfolds whatever hides the event, and shows its track.
    void reveal(EventId event);

private:
    using Key = std::pair<Row::Kind, size_t>;
    struct Group {
        std::string name;
        int64_t order;
        std::vector<Row> rows;
    };

    /// Blocks are pinned and hidden with their track.
    static Key keyOf(const Row &row)
    {
        return {row.kind == Row::Kind::Blocks ? Row::Kind::Track : row.kind, row.source};
    }

    void gatherRows();
    void hideTrivialTracks();
    void pinBusiestStreams();
    bool isShown(const Group &group, const Row &row) const;
    void layOut();
    void append(Row row);

    std::shared_ptr<const TimelineData> m_data;
    AxisId m_axis;
    int m_laneHeight = 0;
    std::vector<Group> m_groups;
    std::set<Key> m_folded;
    std::set<Key> m_pinned;
    std::set<Key> m_hidden;
    std::string m_filter;
    int m_room = INT_MAX;
    std::vector<Row> m_rows;
    IdVector<TrackId, int> m_rowOfTrack;
    int m_pinnedHeight = 0;
};

} // namespace layerscope
