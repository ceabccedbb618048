#pragma once

#include "core/analysis/timeline/area.h"
#include "ui/timeline/timelinepainter.h"

#include <QAbstractScrollArea>

namespace layerscope {

/// The interactive timeline: an overview strip, a ruler and tracks.
class TimelineWidget : public QAbstractScrollArea
{
    Q_OBJECT
public:
    struct BlockHit {
        BlockId block;
        Span span;
    };

    TimelineWidget();

    /// Without data it shows `emptyText`.
    void setData(const std::shared_ptr<const TimelineData> &data, AxisId axis, const QString &emptyText = {});
    void setMarks(std::shared_ptr<const TimelineMarks> marks);
    /// Shades what is out of scope. A range can be dragged out only where `canChoose`.
    void setRange(std::optional<Span> range, bool canChoose);

    const TimelineScene &scene() const { return m_scene; }
    const TimelineFrame &frame() const { return m_frame; }
    std::optional<EventId> eventAt(QPoint point) const;
    const Gap *gapAt(QPoint point) const;
    std::optional<BlockHit> blockAt(QPoint point) const;
    /// The time across a part of the viewport, and the tracks that it touches.
    Area areaWithin(const QRect &box) const;
    const TimelineScene::Row *rowAt(QPoint point) const;

    void showSpan(Span span);
    /// Scrolls to the event, and zooms only if it would otherwise not be seen.
    void reveal(EventId event, bool mayZoom);
    /// For pinning, hiding and filtering tracks.
    void changeScene(const std::function<void(TimelineScene &)> &change);
    void setArea(std::optional<Area> area);
    QSize minimumSizeHint() const override { return {240, 90}; }

signals:
    /// None for a click on nothing.
    void eventClicked(std::optional<layerscope::EventId> event);
    void blockClicked(layerscope::BlockId block);
    /// One without tracks ends the last.
    void areaChosen(const layerscope::Area &area);
    void rangeChosen(std::optional<layerscope::Span> range);

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void scrollContentsBy(int dx, int dy) override;
    void wheelEvent(QWheelEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    bool viewportEvent(QEvent *event) override;

private:
    enum class Drag : uint8_t { None, Undecided, Pan, Overview, Range, Area };

    QRect overviewArea() const;
    std::optional<Lane::Slice> sliceAt(const Lane &lane, QPoint point) const;
    void layOut();
    void redraw();
    void setWindow(TimeWindow window);
    void zoom(double factor, double x);
    void pan(double pixels);
    void renderPicture();
    void paintViewFinder(QPainter &painter) const;
    void paintRange(QPainter &painter) const;
    void paintArea(QPainter &painter) const;
    void paintHover(QPainter &painter) const;
    size_t laneAt(const TimelineScene::Row &row, QPoint point) const;
    Qt::CursorShape cursorShape() const;
    QString toolTipOfEvent(EventId event) const;
    QString toolTipAt(QPoint point) const;

    TimelineScene m_scene;
    TimelineFrame m_frame;
    std::shared_ptr<const TimelineMarks> m_marks;
    QString m_emptyText;
    /// Everything but hover and range, which change without it.
    QImage m_picture;
    bool m_pictureIsStale = true;
    std::optional<EventId> m_hovered;
    std::optional<Span> m_range;
    std::optional<Area> m_area;
    bool m_canChooseRange = false;
    Drag m_drag = Drag::None;
    QPoint m_pressedAt;
    QPoint m_pointer;
};

} // namespace layerscope
