#include "ui/timeline/timelinewidget.h"

#include "ui/paint/keys.h"
#include "ui/paint/labels.h"
#include "ui/style/text.h"

#include <QApplication>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>
#include <QWheelEvent>

namespace layerscope {
namespace {

using Row = TimelineScene::Row;
constexpr int overviewHeight = 14;

QColor translucent(QColor colour, int alpha)
{
    colour.setAlpha(alpha);
    return colour;
}

/// A profiler can take far longer to start than the work that it then records.
Span firstViewOf(const TimelineScene &scene)
{
    const Profile &profile = scene.profile();
    const Span all = scene.extent();
    if (profile.timeline.axes.size() > 1 || profile.info.duration.value_or(all.length()) >= all.length() / 4)
        return all;
    std::optional<Span> work;
    for (const ItemCall &item : profile.calls.items)
        extend(work, profile.timeline.events.span(item.event));
    for (const OperatorCall &call : profile.calls.operators)
        extend(work, profile.timeline.events.span(call.event));
    return lengthOf(work) > 0 ? work.value_or(all) : all;
}

} // namespace

TimelineWidget::TimelineWidget()
{
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(u"Timeline"_s);
    viewport()->setMouseTracking(true);
    verticalScrollBar()->setSingleStep(20);
}

void TimelineWidget::setData(const std::shared_ptr<const TimelineData> &data, AxisId axis, const QString &emptyText)
{
    if (m_scene.isEmpty() || data.get() != &m_scene.data())
        m_marks.reset();
    m_scene = data ? TimelineScene(data, axis, fontMetrics().height() + 2) : TimelineScene();
    m_area.reset();
    m_emptyText = emptyText;
    m_hovered.reset();
    m_drag = Drag::None;
    verticalScrollBar()->setValue(0);
    layOut();
    if (data)
        setWindow(TimeWindow::fitting(firstViewOf(m_scene), m_frame.slices().width()));
}

void TimelineWidget::setMarks(std::shared_ptr<const TimelineMarks> marks)
{
    m_marks = std::move(marks);
    redraw();
}

void TimelineWidget::setRange(std::optional<Span> range, bool canChoose)
{
    m_range = range;
    m_canChooseRange = canChoose;
    viewport()->update();
}

QRect TimelineWidget::overviewArea() const
{
    return {m_frame.slices().left(), 2, m_frame.slices().width(), overviewHeight};
}

void TimelineWidget::layOut()
{
    const int oldWidth = m_frame.slices().width();
    m_frame.rows = viewport()->rect().adjusted(0, overviewHeight + 2 + TimelinePainter::rulerHeight, 0, 0);
    m_frame.labelWidth = std::min(25 * fontMetrics().horizontalAdvance(u'0'), viewport()->width() / 3);
    if (oldWidth > 0 && m_frame.slices().width() > 0)
        m_frame.window.nanosPerPixel *= static_cast<double>(oldWidth) / m_frame.slices().width();
    m_scene.setRoom(m_frame.rows.height());
    verticalScrollBar()->setPageStep(m_frame.rows.height());
    verticalScrollBar()->setRange(0, std::max(0, m_scene.height() - m_frame.rows.height()));
    m_frame.scroll = verticalScrollBar()->value();
    redraw();
}

void TimelineWidget::redraw()
{
    m_pictureIsStale = true;
    viewport()->update();
}

void TimelineWidget::setWindow(TimeWindow window)
{
    const int width = m_frame.slices().width();
    const TimeWindow whole = TimeWindow::fitting(m_scene.extent(), width);
    window.nanosPerPixel = std::min(std::max(window.nanosPerPixel, 0.01), whole.nanosPerPixel);
    window.start = std::clamp(window.start, whole.start,
                              whole.start + std::max(0.0, width * (whole.nanosPerPixel - window.nanosPerPixel)));
    m_frame.window = window;
    redraw();
}

void TimelineWidget::zoom(double factor, double x)
{
    const double pixel = std::clamp<double>(x - m_frame.slices().left(), 0, std::max(m_frame.slices().width(), 0));
    const TimeWindow old = m_frame.window;
    const double scale = std::max(old.nanosPerPixel / factor, 0.01);
    setWindow({old.start + pixel * (old.nanosPerPixel - scale), scale});
}

void TimelineWidget::pan(double pixels)
{
    setWindow({m_frame.window.start + pixels * m_frame.window.nanosPerPixel, m_frame.window.nanosPerPixel});
}

void TimelineWidget::showSpan(Span span)
{
    const Nanos margin = std::max<Nanos>(span.length() / 12, span.length() > 0 ? 0 : 500);
    if (!m_scene.isEmpty())
        setWindow(TimeWindow::fitting({span.start - margin, span.end + margin}, m_frame.slices().width()));
}

void TimelineWidget::reveal(EventId event, bool mayZoom)
{
    m_scene.reveal(event);
    layOut();
    Span span = m_scene.profile().timeline.events.span(event);
    // A gap is chosen through the item that ends it.
    if (const Gap *gap = mayZoom ? gapBefore(*m_scene.data().run, event) : nullptr)
        span.start = gap->span.start;
    const double pixels = static_cast<double>(span.length()) / m_frame.window.nanosPerPixel;
    if (mayZoom && pixels < 8)
        showSpan({span.start - 4 * span.length(), span.end + 4 * span.length()});
    else if (span.end < m_frame.span().start || span.start > m_frame.span().end)
        pan(m_frame.window.toPixel(span.start) - std::max(20.0, (m_frame.slices().width() - pixels) / 2));
    const int top = m_scene.topOf(event).value_or(0);
    const int y = m_frame.yOf(m_scene, top) - m_frame.rows.top();
    if (top >= m_scene.pinnedHeight() &&
        (y < m_scene.pinnedHeight() || y + m_scene.laneHeight() > m_frame.rows.height()))
        verticalScrollBar()->setValue(top - (m_scene.pinnedHeight() + m_frame.rows.height()) / 2);
}

void TimelineWidget::changeScene(const std::function<void(TimelineScene &)> &change)
{
    change(m_scene);
    layOut();
}

void TimelineWidget::setArea(std::optional<Area> area)
{
    m_area = std::move(area);
    viewport()->update();
}

void TimelineWidget::paintArea(QPainter &painter) const
{
    if (!m_area)
        return;
    const QColor accent = Theme::current().accent;
    const int left = static_cast<int>(m_frame.xOf(m_area->span.start));
    const int right = static_cast<int>(m_frame.xOf(m_area->span.end));
    for (const TrackId track : m_area->tracks) {
        const Row *row = m_scene.rowOf(track);
        if (!row)
            continue;
        const QRect box(left, m_frame.yOf(m_scene, row->top), right - left, row->height - 1);
        painter.setClipRect(m_frame.slices().adjusted(0, row->pinned ? 0 : m_scene.pinnedHeight(), 0, 0));
        painter.fillRect(box, translucent(accent, 45));
        painter.setPen(accent);
        painter.drawRect(box);
    }
}

void TimelineWidget::paintEvent(QPaintEvent *)
{
    if (m_scene.isEmpty())
        return drawEmptyState(*viewport(), m_emptyText);
    renderPicture();
    QPainter painter(viewport());
    painter.drawImage(0, 0, m_picture);
    paintViewFinder(painter);
    paintRange(painter);
    paintArea(painter);
    paintHover(painter);
    if (m_scene.rows().empty())
        drawEmptyState(painter, m_frame.rows, u"No track is shown. See the filter, and the Tracks menu."_s);
}

void TimelineWidget::renderPicture()
{
    const QSize pixels = viewport()->size() * devicePixelRatio();
    if (m_picture.size() != pixels)
        m_picture = QImage(pixels, QImage::Format_RGB32);
    else if (!m_pictureIsStale)
        return;
    m_pictureIsStale = false;
    m_picture.setDevicePixelRatio(devicePixelRatio());
    m_picture.fill(Theme::current().base);
    QPainter painter(&m_picture);
    painter.setFont(font());
    TimelinePainter timeline(painter, m_scene, m_frame, Theme::current());
    timeline.paintRows();
    timeline.paintOverview(overviewArea());
    if (m_marks)
        timeline.paintMarks(*m_marks);
}

/// Marks, on the overview strip, the part that is in view.
void TimelineWidget::paintViewFinder(QPainter &painter) const
{
    const Theme &theme = Theme::current();
    const TimelineFrame whole{.rows = overviewArea(),
                              .window = TimeWindow::fitting(m_scene.extent(), overviewArea().width())};
    QRectF shown = overviewArea();
    shown.setLeft(whole.xOf(m_frame.span().start));
    shown.setRight(std::max(whole.xOf(m_frame.span().end), shown.left() + 2) - 1);
    for (const QRect &outside : QRegion(overviewArea()) - shown.toRect())
        painter.fillRect(outside, translucent(theme.base, 150));
    painter.setPen(theme.accent);
    painter.drawRect(shown);
    painter.setPen(theme.muted);
    painter.drawText(QRect(8, 2, m_frame.labelWidth, overviewHeight), Qt::AlignVCenter,
                     u"All "_s + lengthText(m_scene, m_scene.extent()));
}

void TimelineWidget::paintHover(QPainter &painter) const
{
    if (!m_hovered)
        return;
    const std::optional<int> top = m_scene.topOf(*m_hovered);
    if (!top)
        return;
    const Span span = m_scene.profile().timeline.events.span(*m_hovered);
    painter.setClipRect(m_frame.slices());
    painter.setPen(Theme::current().accent);
    painter.drawRect(QRectF(QPointF(m_frame.xOf(span.start), m_frame.yOf(m_scene, *top)),
                            QSizeF(m_frame.xOf(span.end) - m_frame.xOf(span.start), m_scene.laneHeight() - 2)));
}

void TimelineWidget::paintRange(QPainter &painter) const
{
    if (!m_range)
        return;
    const Theme &theme = Theme::current();
    const QRect area = m_frame.slices().adjusted(0, -TimelinePainter::rulerHeight, 0, 0);
    const QRect inside(QPoint(static_cast<int>(m_frame.xOf(m_range->start)), area.top()),
                       QPoint(static_cast<int>(m_frame.xOf(m_range->end)), area.bottom()));
    painter.setClipRect(area);
    for (const QRect &outside : QRegion(area) - inside)
        painter.fillRect(outside, translucent(theme.window, 165));
    painter.fillRect(inside.left(), area.top(), 1, area.height(), theme.accent);
    painter.fillRect(inside.right(), area.top(), 1, area.height(), theme.accent);
    const QString length = lengthText(m_scene, *m_range);
    QRect label(0, area.top() + 1, fontMetrics().horizontalAdvance(length) + 12, TimelinePainter::rulerHeight - 3);
    label.moveCenter({(inside & area).center().x(), label.center().y()});
    painter.fillRect(label, theme.accent);
    painter.setPen(theme.base);
    painter.drawText(label, Qt::AlignCenter, length);
}

void TimelineWidget::resizeEvent(QResizeEvent *)
{
    layOut();
}

void TimelineWidget::scrollContentsBy(int, int)
{
    layOut();
}

void TimelineWidget::wheelEvent(QWheelEvent *event)
{
    const QPoint delta = event->angleDelta();
    if (m_scene.isEmpty() || event->position().x() < m_frame.labelWidth)
        QAbstractScrollArea::wheelEvent(event);
    else if (std::abs(delta.x()) > std::abs(delta.y()) || event->modifiers() & Qt::ShiftModifier)
        pan(-(delta.x() + delta.y()));
    else
        zoom(std::pow(1.35, delta.y() / 120.0), event->position().x());
}

void TimelineWidget::mousePressEvent(QMouseEvent *event)
{
    if (m_scene.isEmpty() || event->button() == Qt::RightButton)
        return event->ignore();
    m_pressedAt = event->pos();
    m_pointer = event->pos();
    m_drag = overviewArea().contains(event->pos()) ? Drag::Overview : Drag::Undecided;
    mouseMoveEvent(event);
}

void TimelineWidget::mouseMoveEvent(QMouseEvent *event)
{
    if (m_scene.isEmpty())
        return;
    const QPoint moved = event->pos() - m_pointer;
    m_pointer = event->pos();
    if (m_drag == Drag::Undecided && (m_pointer - m_pressedAt).manhattanLength() > 4) {
        if (event->buttons() & Qt::MiddleButton || event->modifiers() & Qt::ShiftModifier)
            m_drag = Drag::Pan;
        else
            m_drag = m_pressedAt.y() < m_frame.rows.top() ? Drag::Range : Drag::Area;
    }
    if (m_drag == Drag::Pan) {
        pan(-moved.x());
        verticalScrollBar()->setValue(verticalScrollBar()->value() - moved.y());
    } else if (m_drag == Drag::Overview) {
        const Nanos time =
            TimeWindow::fitting(m_scene.extent(), overviewArea().width()).toTime(m_pointer.x() - overviewArea().left());
        pan(m_frame.window.toPixel(time) - m_frame.slices().width() / 2.0);
    } else if (m_drag == Drag::Area) {
        m_area = areaWithin(QRect::span(m_pressedAt, m_pointer) & m_frame.slices());
    } else if (m_drag == Drag::Range) {
        m_range = Span{m_frame.timeAt(std::min(m_pressedAt.x(), m_pointer.x())),
                       m_frame.timeAt(std::max(m_pressedAt.x(), m_pointer.x()))};
    }
    m_hovered = m_drag == Drag::None ? eventAt(m_pointer) : std::nullopt;
    viewport()->setCursor(cursorShape());
    viewport()->update();
}

Qt::CursorShape TimelineWidget::cursorShape() const
{
    if (m_drag == Drag::Pan)
        return Qt::ClosedHandCursor;
    const bool isOnRuler = m_pointer.y() > overviewHeight && m_pointer.y() < m_frame.rows.top();
    return isOnRuler ? Qt::IBeamCursor : Qt::ArrowCursor;
}

void TimelineWidget::mouseReleaseEvent(QMouseEvent *event)
{
    const Drag drag = std::exchange(m_drag, Drag::None);
    if (drag == Drag::Range && m_canChooseRange)
        emit rangeChosen(m_range);
    if (drag == Drag::Area)
        emit areaChosen(*m_area);
    if (drag != Drag::Undecided)
        return;
    const Row *row = rowAt(event->pos());
    if (!m_canChooseRange) // There a range only measures, until the next click.
        m_range.reset();
    if (row && row->canFold && (row->kind == Row::Kind::Heading || event->pos().x() < m_frame.labelWidth)) {
        m_scene.toggleFolded(*row);
        layOut();
    } else if (const auto hit = blockAt(event->pos())) {
        emit blockClicked(hit->block);
    } else if (const Gap *gap = gapAt(event->pos())) {
        emit eventClicked(m_scene.profile().calls.items[gap->item].event);
    } else if (m_frame.slices().contains(event->pos())) {
        emit eventClicked(eventAt(event->pos()));
    }
}

void TimelineWidget::mouseDoubleClickEvent(QMouseEvent *event)
{
    if (const auto hit = eventAt(event->pos()))
        showSpan(m_scene.profile().timeline.events.span(*hit));
    else if (const Gap *gap = gapAt(event->pos()))
        showSpan(gap->span);
    else if (const auto block = blockAt(event->pos()))
        showSpan(block->span);
    else
        mousePressEvent(event);
}

void TimelineWidget::keyPressEvent(QKeyEvent *event)
{
    if (m_scene.isEmpty() || event->modifiers() & (Qt::ControlModifier | Qt::AltModifier))
        return QAbstractScrollArea::keyPressEvent(event);
    const int key = event->key();
    const int panStep = stepOfKey(key, Qt::Key_A, Qt::Key_D) + stepOfKey(key, Qt::Key_Left, Qt::Key_Right);
    const double focusX =
        underMouse() && m_frame.slices().contains(m_pointer) ? m_pointer.x() : m_frame.slices().center().x();
    if (key == Qt::Key_W || key == Qt::Key_Plus)
        zoom(1.5, focusX);
    else if (key == Qt::Key_S || key == Qt::Key_Minus)
        zoom(1 / 1.5, focusX);
    else if (panStep != 0)
        pan(panStep * 0.12 * m_frame.slices().width());
    else if (key == Qt::Key_Escape && m_area)
        emit areaChosen({});
    else if (key == Qt::Key_Escape)
        emit rangeChosen(std::nullopt);
    else
        QAbstractScrollArea::keyPressEvent(event);
}

bool TimelineWidget::viewportEvent(QEvent *event)
{
    if (event->type() == QEvent::ToolTip && !m_scene.isEmpty()) {
        const auto *help = static_cast<QHelpEvent *>(event);
        QToolTip::showText(help->globalPos(), toolTipAt(help->pos()), this);
        return true;
    }
    if (event->type() == QEvent::Leave || event->type() == QEvent::PaletteChange) {
        m_hovered.reset();
        redraw();
    }
    return QAbstractScrollArea::viewportEvent(event);
}

} // namespace layerscope
