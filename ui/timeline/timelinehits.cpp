// What lies under the pointer in a TimelineWidget, and what its tooltip says.
#include "ui/timeline/timelinewidget.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/blocks/blocknames.h"
#include "core/model/names.h"
#include "core/present/whytext.h"
#include "core/support/containers.h"
#include "ui/style/text.h"

namespace layerscope {

using Row = TimelineScene::Row;

const Row *TimelineWidget::rowAt(QPoint point) const
{
    return m_frame.rows.contains(point) ? m_scene.rowAt(m_frame.sceneYAt(m_scene, point.y())) : nullptr;
}

std::optional<Lane::Slice> TimelineWidget::sliceAt(const Lane &lane, QPoint point) const
{
    if (!m_frame.slices().contains(point))
        return std::nullopt;
    const double scale = m_frame.window.nanosPerPixel;
    return lane.at(m_frame.timeAt(point.x() + 0.5), std::llround(std::min(3 * scale, 1e17)), bucketFor(scale));
}

std::optional<EventId> TimelineWidget::eventAt(QPoint point) const
{
    const Row *row = rowAt(point);
    if (!row || row->kind != Row::Kind::Track)
        return std::nullopt;
    const size_t lane = laneAt(*row, point);
    const auto slice = sliceAt(m_scene.data().index.lanes[TrackId(row->source)][lane], point);
    return slice ? std::optional(slice->event) : std::nullopt;
}

const Gap *TimelineWidget::gapAt(QPoint point) const
{
    const Row *row = rowAt(point);
    if (!row || row->kind != Row::Kind::Gaps)
        return nullptr;
    const auto slice = sliceAt(m_scene.data().gapLanes[row->source], point);
    return slice ? &m_scene.data().gapOf(*slice) : nullptr;
}

std::optional<TimelineWidget::BlockHit> TimelineWidget::blockAt(QPoint point) const
{
    const Row *row = rowAt(point);
    if (!row || row->kind != Row::Kind::Blocks)
        return std::nullopt;
    const BlockBand &band = m_scene.data().bands[TrackId(row->source)][laneAt(*row, point)];
    const auto slice = sliceAt(band.lane, point);
    if (!slice)
        return std::nullopt;
    return BlockHit{.block = band.blockOf(*slice), .span = slice->span};
}

size_t TimelineWidget::laneAt(const Row &row, QPoint point) const
{
    return std::min<size_t>(std::max(0, m_frame.sceneYAt(m_scene, point.y()) - row.top - 2) / m_scene.laneHeight(),
                            row.lanes - 1);
}

Area TimelineWidget::areaWithin(const QRect &box) const
{
    Area area{.span = {m_frame.timeAt(box.left()), m_frame.timeAt(box.right() + 1)}, .tracks = {}};
    for (int y = box.top(); y <= box.bottom(); ++y) {
        const Row *row = rowAt({m_frame.rows.left(), y});
        if (row && (row->kind == Row::Kind::Track || row->kind == Row::Kind::Blocks))
            appendUnique(area.tracks, TrackId(row->source));
    }
    return area;
}

QString TimelineWidget::toolTipOfEvent(EventId event) const
{
    const Profile &profile = m_scene.profile();
    const Events &events = profile.timeline.events;
    const Axis &axis = profile.timeline.axes[m_scene.axis()];
    Names lines;
    if (events.role[event] == Role::Unmeasured)
        lines.emplace_back("Not measured; the width means nothing");
    else if (events.role[event] == Role::Layer)
        lines.push_back(lengthText(m_scene, events.span(event)).toStdString());
    else if (events.role[event] != Role::Marker)
        lines.push_back(axisQuantity(axis, events.duration[event]).toStdString());
    if (axis.recorded)
        lines.push_back("at " + axisQuantity(axis, events.start[event]).toStdString());
    if (const LayerId layer = profile.layerOf(event))
        lines.push_back(profile.network.layers[layer].type + " " + profile.network.layers[layer].precisionText());
    const std::string label = labelOfSlice(*m_scene.data().run, event);
    if (const std::string_view name = fullNameOf(profile, {profile.id, event}); name != label)
        lines.emplace_back(name);
    return toolTipOf(label, lines);
}

QString TimelineWidget::toolTipAt(QPoint point) const
{
    if (const auto event = eventAt(point))
        return toolTipOfEvent(*event);
    if (const auto hit = blockAt(point))
        return toolTipOf(pathLabel(m_scene.data().blocks->blocks.pathOf(hit->block)),
                         {lengthText(m_scene, hit->span).toStdString() + " from its first item here to its last"});
    if (const Gap *gap = gapAt(point)) {
        Names lines;
        for (const Field &field : describeGap(*m_scene.data().run, *gap))
            lines.push_back(field.name + ": " + field.value);
        return toolTipOf("The device is idle", lines);
    }
    const Row *row = rowAt(point);
    if (row && row->kind == Row::Kind::Counter && m_frame.slices().contains(point)) {
        const Counter &counter = m_scene.profile().timeline.counters[row->source];
        const auto next =
            std::ranges::upper_bound(counter.samples, m_frame.timeAt(point.x()), {}, &Counter::Sample::time);
        if (next == counter.samples.begin())
            return {};
        return toolTipOf(counter.name, {formatQuantity(std::prev(next)->value, counter.unit)});
    }
    return row && point.x() < m_frame.labelWidth ? toolTipOf(row->label) : QString();
}

} // namespace layerscope
