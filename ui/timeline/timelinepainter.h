#pragma once

#include "ui/style/theme.h"
#include "ui/timeline/timelinescene.h"

#include <QRect>

#include <algorithm>

class QPainter;

namespace layerscope {

/// Where the parts of a timeline lie, and what it looks at.
struct TimelineFrame {
    /// Labels and slices, below the ruler.
    QRect rows;
    int labelWidth = 0;
    int scroll = 0;
    TimeWindow window = {};

    QRect slices() const { return rows.adjusted(labelWidth, 0, 0, 0); }
    /// Far-off times stay near the picture, where painters can cope with them.
    double xOf(Nanos time) const
    {
        return slices().left() + std::clamp(window.toPixel(time), -100.0, slices().width() + 100.0);
    }
    Nanos timeAt(double x) const { return window.toTime(x - slices().left()); }
    Span span() const { return {window.toTime(0), window.toTime(slices().width())}; }
    int yOf(const TimelineScene &scene, int sceneY) const
    {
        return rows.top() + sceneY - (sceneY < scene.pinnedHeight() ? 0 : scroll);
    }
    int sceneYAt(const TimelineScene &scene, int y) const
    {
        return y - rows.top() + (y - rows.top() < scene.pinnedHeight() ? 0 : scroll);
    }
};

/// Draws a timeline, for the window and for export alike.
class TimelinePainter
{
public:
    static constexpr int rulerHeight = 18;

    TimelinePainter(QPainter &painter, const TimelineScene &scene, const TimelineFrame &frame, const Theme &theme)
        : m_painter(painter), m_scene(scene), m_frame(frame), m_theme(theme)
    {}

    /// The ruler, the labels and the slices.
    void paintRows();
    /// The whole axis in small.
    void paintOverview(const QRect &area);
    void paintMarks(const TimelineMarks &marks);

private:
    using Row = TimelineScene::Row;

    template <class Paint>
    void forVisibleRows(Paint paint);
    template <class Paint>
    void forVisibleLanes(const Row &row, int top, Paint paint);
    template <class Paint>
    void forRowsWithin(const QRect &clip, int sceneTop, bool pinned, Paint &paint);
    void paintRuler();
    void paintLabel(const Row &row, int top);
    void paintSlices(const std::vector<Lane::Slice> &slices, const TimelineFrame &frame, int top, int height);
    /// One fill for each slice.
    void fillSlices(const std::vector<Lane::Slice> &slices, const std::vector<QRgb> &fills, const TimelineFrame &frame,
                    int top, int height);
    /// Its part in view.
    QRectF boxOf(const Lane::Slice &slice, int top) const;
    void paintSliceLabel(const QRectF &box, const QString &label);
    void paintGaps(const Row &row, int top);
    void paintTrack(const Row &row, int top);
    void paintBlocks(const Row &row, int top);
    /// As outlines, so that they are not taken for work.
    void paintRanges(const std::vector<Lane::Slice> &slices, int top, const QColor &colour,
                     const std::function<std::string(const Lane::Slice &)> &labelOf);
    void paintSliceDetails(const std::vector<Lane::Slice> &slices, int top);
    void paintCounter(const Row &row, int top);
    void paintArrows(const std::vector<Flow> &arrows);

    QPainter &m_painter;
    const TimelineScene &m_scene;
    const TimelineFrame &m_frame;
    const Theme &m_theme;
    std::vector<Lane::Slice> m_slices;
};

/// A time or a length on the axis, in its unit.
QString axisQuantity(const Axis &axis, Nanos time);
/// How long a span of the scene's axis is, without the room that unmeasured work was given.
QString lengthText(const TimelineScene &scene, Span span);

} // namespace layerscope
