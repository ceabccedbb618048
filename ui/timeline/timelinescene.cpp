#include "ui/timeline/timelinescene.h"

#include "core/support/containers.h"
#include "core/support/text.h"

#include <algorithm>
#include <ranges>

namespace layerscope {

TimeWindow TimeWindow::fitting(Span span, int width)
{
    constexpr double margin = 6;
    const double scale = static_cast<double>(std::max<Nanos>(span.length(), 1)) / std::max(width - 2 * margin, 1.0);
    return {.start = static_cast<double>(span.start) - margin * scale, .nanosPerPixel = scale};
}

TimelineScene::TimelineScene(std::shared_ptr<const TimelineData> data, AxisId axis, int laneHeight)
    : m_data(std::move(data)), m_axis(axis), m_laneHeight(laneHeight)
{
    gatherRows();
    if (profile().timeline.axes[axis].recorded) {
        hideTrivialTracks();
        pinBusiestStreams();
    }
    layOut();
}

void TimelineScene::gatherRows()
{
    std::map<std::string, Group> groups;
    const auto add = [&](const std::string &group, int64_t order, Row row, bool folded) {
        if (folded)
            m_folded.emplace(row.kind, row.source);
        groups.try_emplace(group, Group{.name = group, .order = order, .rows = {}});
        groups.at(group).rows.push_back(std::move(row));
    };
    std::vector<TrackId> tracks;
    for (const TrackId id : profile().timeline.tracks.ids()) {
        if (profile().timeline.tracks[id].axis == m_axis && !m_data->index.lanes[id].empty())
            tracks.push_back(id);
    }
    std::ranges::stable_sort(tracks, [this](TrackId a, TrackId b) {
        const Track &x = profile().timeline.tracks[a];
        const Track &y = profile().timeline.tracks[b];
        return x.order != y.order ? x.order < y.order : naturalLess(x.name, y.name);
    });
    for (const TrackId id : tracks) {
        const Track &track = profile().timeline.tracks[id];
        if (!m_data->bands[id].empty())
            add(track.group, track.groupOrder, {.kind = Row::Kind::Blocks, .label = "Blocks", .source = id.index()},
                track.folded);
        add(track.group, track.groupOrder, {.kind = Row::Kind::Track, .label = track.name, .source = id.index()},
            track.folded);
    }
    for (size_t i = 0; i < m_data->gapLanes.size(); ++i) {
        const auto group = groups.find(m_data->run->gaps()[i].heading);
        if (group != groups.end() && m_data->gapLanes[i].size() > 0)
            group->second.rows.insert(group->second.rows.begin(),
                                      {.kind = Row::Kind::Gaps, .label = "Idle, by cause", .source = i});
    }
    if (profile().timeline.axes[m_axis].recorded) {
        const std::vector<Counter> &counters = profile().timeline.counters;
        for (size_t i = 0; i < counters.size(); ++i)
            add(counters[i].group, INT64_MAX, {.kind = Row::Kind::Counter, .label = counters[i].name, .source = i},
                counters[i].folded);
    }
    for (auto &entry : groups)
        m_groups.push_back(std::move(entry.second));
    std::ranges::stable_sort(m_groups, [](const Group &a, const Group &b) {
        return a.order != b.order ? a.order < b.order : naturalLess(a.name, b.name);
    });
}

/// Those with next to nothing on them, such as the profiler's own span, or a thread that made one short call.
void TimelineScene::hideTrivialTracks()
{
    constexpr size_t fewSlices = 3;
    constexpr Nanos littleOfAll = 200;
    bool hasOthers = false;
    for (const Row &row : allTracks()) {
        bool isTrivial = false;
        if (row.kind == Row::Kind::Counter) {
            isTrivial = m_data->index.counterRanges[row.source] == std::pair(0.0, 0.0);
        } else {
            const TimelineData::TrackUse &use = m_data->uses[TrackId(row.source)];
            const bool onlyFrames = !use.hasCalls && profile().timeline.tracks[TrackId(row.source)].isAccountedFor;
            isTrivial = use.slices <= fewSlices && (onlyFrames || use.busy < extent().length() / littleOfAll);
            hasOthers = hasOthers || !isTrivial;
        }
        if (isTrivial)
            m_hidden.insert(keyOf(row));
    }
    if (!hasOthers)
        m_hidden.clear();
}

/// A host's deep stacks would push them out of view, and following a selection there would too.
void TimelineScene::pinBusiestStreams()
{
    constexpr size_t mostPinned = 2;
    constexpr Nanos leastOfBusiest = 5;
    std::vector<TrackId> streams;
    for (const Row &row : allTracks()) {
        if (row.kind == Row::Kind::Track && m_data->index.streamLanes[TrackId(row.source)])
            streams.emplace_back(row.source);
    }
    const auto busyOf = [this](TrackId track) { return m_data->uses[track].busy; };
    std::ranges::stable_sort(streams, std::greater(), busyOf);
    for (const TrackId stream : streams | std::views::take(mostPinned)) {
        if (busyOf(stream) < busyOf(streams.front()) / leastOfBusiest)
            break;
        // However little it did, that is what one wants to see.
        m_hidden.erase({Row::Kind::Track, stream.index()});
        m_pinned.emplace(Row::Kind::Track, stream.index());
        for (size_t i = 0; i < m_data->gapLanes.size(); ++i) {
            if (m_data->run->gaps()[i].heading == profile().timeline.tracks[stream].group)
                m_pinned.emplace(Row::Kind::Gaps, i);
        }
    }
}

std::vector<TimelineScene::Row> TimelineScene::allTracks() const
{
    std::vector<Row> tracks;
    for (const Group &group : m_groups) {
        for (const Row &row : group.rows) {
            if (row.kind == Row::Kind::Track || row.kind == Row::Kind::Counter)
                tracks.push_back(
                    {.kind = row.kind, .label = joinNonEmpty({group.name, row.label}, " · "), .source = row.source});
        }
    }
    return tracks;
}

bool TimelineScene::isShown(const Group &group, const Row &row) const
{
    if (m_filter.empty())
        return !isHidden(row);
    const std::string &name =
        row.kind == Row::Kind::Blocks ? profile().timeline.tracks[TrackId(row.source)].name : row.label;
    return containsIgnoringCase(group.name + " " + name, m_filter);
}

void TimelineScene::append(Row row)
{
    size_t lanes = row.kind == Row::Kind::Gaps ? 1 : 2;
    if (row.kind == Row::Kind::Track)
        lanes = m_data->index.lanes[TrackId(row.source)].size();
    else if (row.kind == Row::Kind::Blocks)
        lanes = m_data->bands[TrackId(row.source)].size();
    row.folded = m_folded.contains({row.kind, row.source});

    row.canFold = lanes > 1;
    row.lanes = row.folded || row.kind == Row::Kind::Heading ? 1 : std::min<size_t>(lanes, 1'000'000);
    row.top = height();
    row.height = static_cast<int>(row.lanes) * m_laneHeight + (row.kind == Row::Kind::Heading ? 0 : 3);
    if (row.kind == Row::Kind::Track)
        m_rowOfTrack[TrackId(row.source)] = static_cast<int>(m_rows.size());
    m_rows.push_back(std::move(row));
}

void TimelineScene::layOut()
{
    m_rows.clear();
    m_rowOfTrack.assign(profile().timeline.tracks.size(), -1);
    for (const Group &group : m_groups) {
        for (Row row : group.rows) {
            if (!isPinned(row) || !isShown(group, row))
                continue;
            // It has left its heading behind.
            if (row.kind != Row::Kind::Blocks)
                row.label = joinNonEmpty({std::string(before(group.name, " · ")), row.label}, " · ");
            append(std::move(row));
        }
    }
    m_pinnedHeight = 0;
    for (const Row &row : m_rows) {
        if (row.kind != Row::Kind::Blocks && row.top + row.height + 2 * m_laneHeight <= m_room)
            m_pinnedHeight = row.top + row.height;
    }
    for (Row &row : m_rows)
        row.pinned = row.top < m_pinnedHeight;
    for (size_t i = 0; i < m_groups.size(); ++i) {
        const Group &group = m_groups[i];
        const auto staysHere = [&](const Row &row) { return !isPinned(row) && isShown(group, row); };
        if (!group.name.empty() && std::ranges::any_of(group.rows, staysHere))
            append({.kind = Row::Kind::Heading, .label = group.name, .source = i});
        if (m_folded.contains({Row::Kind::Heading, i}))
            continue;
        for (const Row &row : group.rows) {
            if (staysHere(row))
                append(row);
        }
    }
}

const TimelineScene::Row *TimelineScene::rowAt(int y) const
{
    const auto row = std::ranges::upper_bound(m_rows, y, {}, [](const Row &entry) { return entry.top + entry.height; });
    return y < 0 || row == m_rows.end() ? nullptr : &*row;
}

const TimelineScene::Row *TimelineScene::rowOf(TrackId track) const
{
    return m_rowOfTrack[track] < 0 ? nullptr : &m_rows[m_rowOfTrack[track]];
}

std::optional<int> TimelineScene::topOf(EventId event) const
{
    const Row *row = rowOf(profile().timeline.events.track[event]);
    if (!row)
        return std::nullopt;
    const size_t lane = std::min<size_t>(m_data->index.laneOf[event], row->lanes - 1);
    return row->top + 2 + static_cast<int>(lane) * m_laneHeight;
}

void TimelineScene::toggleFolded(const Row &row)
{
    toggle(m_folded, Key(row.kind, row.source));
    layOut();
}

void TimelineScene::togglePinned(const Row &row)
{
    toggle(m_pinned, keyOf(row));
    layOut();
}

void TimelineScene::setRoom(int height)
{
    if (std::exchange(m_room, height) != height && !isEmpty())
        layOut();
}

void TimelineScene::setHidden(const Row &row, bool isHidden)
{
    if (isHidden)
        m_hidden.insert(keyOf(row));
    else
        m_hidden.erase(keyOf(row));
    layOut();
}

void TimelineScene::showAllTracks()
{
    m_hidden.clear();
    layOut();
}

void TimelineScene::setFilter(std::string text)
{
    m_filter = std::move(text);
    if (!isEmpty())
        layOut();
}

void TimelineScene::reveal(EventId event)
{
    const TrackId track = profile().timeline.events.track[event];
    m_hidden.erase({Row::Kind::Track, track.index()});
    if (m_data->index.laneOf[event] > 0)
        m_folded.erase({Row::Kind::Track, track.index()});
    const auto group = std::ranges::find(m_groups, profile().timeline.tracks[track].group, &Group::name);
    m_folded.erase({Row::Kind::Heading, static_cast<size_t>(group - m_groups.begin())});
    layOut();
}

} // namespace layerscope
