#include "ui/timeline/timelinescene.h"

#include "core/support/containers.h"
#include "core/support/parallel.h"
#include "core/support/text.h"

#include <algorithm>

namespace layerscope {

TimelineData::TimelineData(RunPtr ofRun, std::shared_ptr<const Colours> runColours, const Task &task)
    : run(std::move(ofRun)), profile(profileOf(run)), colours(std::move(runColours))
{
    const auto indexGaps = [this] {
        for (const DeviceGaps &device : run->gaps()) {
            Lane &lane = gapLanes.emplace_back();
            for (const Gap &gap : device.gaps) {
                lane.add(gap.span, profile->calls.items[gap.item].event);
                // The first question about the host builds its indexes, which a tooltip must not wait for.
                if (gapCauses.insert(gap.cause).second)
                    userCodeDuring(*run, gap);
            }
            lane.finish();
        }
    };
    const std::array<std::function<void()>, 2> parts = {[&] { index = buildTimelineIndex(*profile, task); }, indexGaps};
    parallelFor(parts.size(), [&](size_t i) { parts[i](); });
}

TimeWindow TimeWindow::fitting(Span span, int width)
{
    constexpr double margin = 6;
    const double scale = static_cast<double>(std::max<Nanos>(span.length(), 1)) / std::max(width - 2 * margin, 1.0);
    return {.start = static_cast<double>(span.start) - margin * scale, .nanosPerPixel = scale};
}

TimelineScene::TimelineScene(std::shared_ptr<const TimelineData> data, AxisId axis, int laneHeight)
    : m_data(std::move(data)), m_axis(axis), m_laneHeight(laneHeight)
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
        if (profile().timeline.tracks[id].axis == axis && !m_data->index.lanes[id].empty())
            tracks.push_back(id);
    }
    std::ranges::stable_sort(tracks, [this](TrackId a, TrackId b) {
        const Track &x = profile().timeline.tracks[a];
        const Track &y = profile().timeline.tracks[b];
        return x.order != y.order ? x.order < y.order : naturalLess(x.name, y.name);
    });
    for (const TrackId id : tracks) {
        const Track &track = profile().timeline.tracks[id];
        add(track.group, track.groupOrder, {.kind = Row::Kind::Track, .label = track.name, .source = id.index()},
            track.folded);
    }
    for (size_t i = 0; i < m_data->gapLanes.size(); ++i) {
        const auto group = groups.find(m_data->run->gaps()[i].heading);
        if (group != groups.end() && m_data->gapLanes[i].size() > 0)
            group->second.rows.insert(group->second.rows.begin(),
                                      {.kind = Row::Kind::Gaps, .label = "Idle, by cause", .source = i});
    }
    if (profile().timeline.axes[axis].recorded) {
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
    layOut();
}

void TimelineScene::append(Row row)
{
    size_t lanes = row.kind == Row::Kind::Gaps ? 1 : 2;
    if (row.kind == Row::Kind::Track)
        lanes = m_data->index.lanes[TrackId(row.source)].size();
    row.folded = m_folded.contains({row.kind, row.source});
    row.pinned = m_pinned.contains({row.kind, row.source});
    row.canFold = lanes > 1;
    row.lanes = row.folded || row.kind == Row::Kind::Heading ? 1 : std::min<size_t>(lanes, 1'000'000);
    row.top = height();
    row.height = static_cast<int>(row.lanes) * m_laneHeight + (row.kind == Row::Kind::Heading ? 0 : 4);
    if (row.kind == Row::Kind::Track)
        m_rowOfTrack[TrackId(row.source)] = static_cast<int>(m_rows.size());
    m_rows.push_back(std::move(row));
}

void TimelineScene::layOut()
{
    m_rows.clear();
    m_rowOfTrack.assign(profile().timeline.tracks.size(), -1);
    for (const Group &group : m_groups) {
        for (const Row &row : group.rows) {
            if (m_pinned.contains({row.kind, row.source}))
                append(row);
        }
    }
    m_pinnedHeight = height();
    for (size_t i = 0; i < m_groups.size(); ++i) {
        if (!m_groups[i].name.empty())
            append({.kind = Row::Kind::Heading, .label = m_groups[i].name, .source = i});
        if (m_folded.contains({Row::Kind::Heading, i}))
            continue;
        for (const Row &row : m_groups[i].rows) {
            if (!m_pinned.contains({row.kind, row.source}))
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
    toggle(m_pinned, Key(row.kind, row.source));
    layOut();
}

void TimelineScene::reveal(EventId event)
{
    const TrackId track = profile().timeline.events.track[event];
    if (m_data->index.laneOf[event] > 0)
        m_folded.erase({Row::Kind::Track, track.index()});
    const auto group = std::ranges::find(m_groups, profile().timeline.tracks[track].group, &Group::name);
    m_folded.erase({Row::Kind::Heading, static_cast<size_t>(group - m_groups.begin())});
    layOut();
}

} // namespace layerscope
