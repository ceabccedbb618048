#include "ui/paint/figurewidget.h"

#include "ui/paint/keys.h"
#include "ui/paint/labels.h"
#include "ui/style/text.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace layerscope {

namespace {

/// Draws the sentences that the area can spare room for, or on request all. Gives the height used.
int drawSubtitle(QPainter &painter, const QRect &area, const QString &text, bool isUnfolded)
{
    const QFontMetrics metrics = painter.fontMetrics();
    const int mostLines = std::clamp(area.height() / (8 * metrics.height()), 1, 4);
    const QString shown =
        isUnfolded ? text : sentencesThatFit(text, metrics, area.width(), mostLines, u"  More\u00A0▾"_s);
    painter.drawText(area, Qt::TextWordWrap, shown);
    return wrappedHeight(shown, metrics, area.width());
}

} // namespace

FigureWidget::FigureWidget()
{
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setAccessibleName(u"Chart"_s);
}

void FigureWidget::setFigure(FigurePtr figure, const QString &emptyText)
{
    m_figure = std::move(figure);
    m_stop.reset();
    m_emptyText = emptyText;
    setAccessibleName(m_figure ? m_figure->title : u"Chart"_s);
    setAccessibleDescription(m_figure ? m_figure->subtitle : emptyText);
    update();
}

void FigureWidget::setSelected(Figure::IsSelected isSelected)
{
    m_isSelected = std::move(isSelected);
    update();
}

bool FigureWidget::event(QEvent *event)
{
    if (event->type() == QEvent::ToolTip && m_figure) {
        const auto *help = static_cast<QHelpEvent *>(event);
        const auto hit = m_figure->hitAt(help->pos());
        QToolTip::showText(
            help->globalPos(),
            hit ? hit->toolTip : toolTipOf(m_figure->title.toStdString(), {m_figure->subtitle.toStdString()}), this);
        return true;
    }
    if (event->type() == QEvent::Resize)
        emit resized();
    return QWidget::event(event);
}

void FigureWidget::paintEvent(QPaintEvent *)
{
    if (!m_figure)
        return drawEmptyState(*this, m_emptyText);
    const Theme &theme = Theme::current();
    QPainter painter(this);
    QFont small = font();
    small.setPixelSize(fontInfo().pixelSize() - 1);
    painter.setFont(small);
    QRect area = rect().adjusted(8, 4, -8, -4);
    painter.setPen(theme.muted);
    m_subtitleBottom = area.top() + drawSubtitle(painter, area, m_figure->subtitle, m_isSubtitleUnfolded);
    area.setTop(m_subtitleBottom + 3);
    // In a small dock the legend gives way to the chart; tooltips still name the series.
    Legend legend = m_figure->legend;
    legend.resize(std::min<size_t>(legend.size(), 40));
    while (legend.size() > 1 && drawLegend(nullptr, small, area, legend, theme) > area.height() / 4)
        legend.pop_back();
    area.setTop(area.top() + drawLegend(&painter, small, area, legend, theme) + 2);
    if (area.isValid())
        m_figure->paint(painter, area, theme, m_isSelected);
}

void FigureWidget::toggleSubtitle()
{
    m_isSubtitleUnfolded = !m_isSubtitleUnfolded;
    update();
}

void FigureWidget::mousePressEvent(QMouseEvent *event)
{
    if (!m_figure)
        return;
    if (event->pos().y() < m_subtitleBottom)
        return toggleSubtitle();
    if (const auto hit = m_figure->hitAt(event->pos()))
        choose(*hit);
}

void FigureWidget::choose(const Figure::Hit &hit)
{
    if (!hit.subjects.empty())
        emit chosen(hit.subjects);
    if (hit.index)
        emit picked(*hit.index);
}

void FigureWidget::keyPressEvent(QKeyEvent *event)
{
    if (!m_figure)
        return QWidget::keyPressEvent(event);
    if (event->key() == Qt::Key_Space)
        return toggleSubtitle();
    const std::vector<QPoint> stops = m_figure->stops();
    const int key = event->key();
    const int step = stepOfKey(key, Qt::Key_Left, Qt::Key_Right) + stepOfKey(key, Qt::Key_Up, Qt::Key_Down);
    if (key == Qt::Key_Return && m_stop && *m_stop < stops.size()) {
        const bool hasChanged = m_figure->activate(stops[*m_stop]);
        if (hasChanged) {
            m_stop = 0;
            return update();
        }
    }
    if (step == 0 || stops.empty())
        return QWidget::keyPressEvent(event);
    m_stop = m_stop ? (*m_stop + stops.size() + step) % stops.size() : 0;
    if (const auto hit = m_figure->hitAt(stops[*m_stop])) {
        QToolTip::showText(mapToGlobal(stops[*m_stop]), hit->toolTip, this);
        choose(*hit);
    }
}

void FigureWidget::mouseDoubleClickEvent(QMouseEvent *event)
{
    if (m_figure && m_figure->activate(event->pos()))
        update();
}

} // namespace layerscope
