#include "ui/graph/graphwidget.h"

#include "ui/paint/keys.h"
#include "ui/paint/labels.h"

#include <QPainter>
#include <QToolTip>
#include <QtGui/qevent.h>

namespace layerscope {

GraphWidget::GraphWidget()
{
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(200, 100);
}

void GraphWidget::setDrawing(std::optional<GraphPainter> drawing, const QString &emptyText)
{
    if (!drawing)
        m_scale = 1; // The zoom that fitted a large graph would make a speck of the next one.
    m_drawing = std::move(drawing);
    m_emptyText = emptyText;
    update();
}

void GraphWidget::setColourBy(GraphColour colourBy)
{
    if (m_drawing)
        m_drawing->colourBy = colourBy;
    update();
}

void GraphWidget::setSelected(Figure::IsSelected isSelected)
{
    m_isSelected = std::move(isSelected);
    update();
}

QTransform GraphWidget::transform() const
{
    return QTransform::fromTranslate(width() / 2.0, height() / 2.0)
        .scale(m_scale, m_scale)
        .translate(-m_centre.x(), -m_centre.y());
}

void GraphWidget::moveTo(QPointF centre)
{
    const QRectF bounds = m_drawing ? m_drawing->bounds() : QRectF();
    m_centre = {std::clamp(centre.x(), bounds.left(), bounds.right()),
                std::clamp(centre.y(), bounds.top(), bounds.bottom())};
    update();
}

bool GraphWidget::reveal(const std::function<bool(const GraphScene::Card &)> &test)
{
    if (!m_drawing)
        return false;
    const auto card = std::ranges::find_if(m_drawing->scene.cards, test);
    if (card != m_drawing->scene.cards.end() &&
        !QRectF(rect()).contains(transform().mapRect(GraphPainter::rectOf(*card))))
        moveTo(GraphPainter::rectOf(*card).center());
    return card != m_drawing->scene.cards.end();
}

void GraphWidget::fit()
{
    if (!m_drawing)
        return;
    m_scale = std::min({1.0, width() / m_drawing->bounds().width(), height() / m_drawing->bounds().height()});
    moveTo(m_drawing->bounds().center());
}

void GraphWidget::zoom(double factor, QPointF about)
{
    const QPointF held = toScene(about);
    m_scale = std::clamp(m_scale * factor, 0.005, 3.0);
    moveTo(m_centre + held - toScene(about));
}

bool GraphWidget::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip || !m_drawing)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    QToolTip::showText(help->globalPos(), m_drawing->hitAt(toScene(help->pos())).value_or(Figure::Hit()).toolTip, this);
    return true;
}

void GraphWidget::paintEvent(QPaintEvent *)
{
    if (!m_drawing)
        return drawEmptyState(*this, m_emptyText);
    QPainter painter(this);
    const QRect area = rect().adjusted(8, 3, -8, 0);
    const int legendHeight = drawLegend(nullptr, font(), area, m_drawing->legend(), Theme::current());
    painter.save();
    painter.setClipRect(rect().adjusted(0, legendHeight + 3, 0, 0));
    painter.setTransform(transform());
    m_drawing->paint(painter, transform().inverted().mapRect(QRectF(rect())), Theme::current(), m_isSelected);
    painter.restore();
    drawLegend(&painter, font(), area, m_drawing->legend(), Theme::current());
}

void GraphWidget::wheelEvent(QWheelEvent *event)
{
    zoom(std::pow(1.2, event->angleDelta().y() / 120.0), event->position());
}

void GraphWidget::keyPressEvent(QKeyEvent *event)
{
    const int key = event->key();
    const QPointF step(stepOfKey(key, Qt::Key_Left, Qt::Key_Right), stepOfKey(key, Qt::Key_Up, Qt::Key_Down));
    if (!step.isNull())
        moveTo(m_centre + step * 80 / m_scale);
    else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus)
        zoom(key == Qt::Key_Minus ? 0.8 : 1.25, rect().center());
    else if (key == Qt::Key_Home)
        fit();
    else if (key == Qt::Key_Return)
        toggleSelected();
    else
        QWidget::keyPressEvent(event);
}

void GraphWidget::toggleSelected()
{
    if (!m_drawing)
        return;
    for (const GraphScene::Card &card : m_drawing->scene.cards) {
        if (card.originCount > 0 && card.subject && m_isSelected({*card.subject})) {
            emit toggled(card.vertex);
            return;
        }
    }
}

void GraphWidget::mousePressEvent(QMouseEvent *event)
{
    m_grabbed = toScene(event->position());
    if (!m_drawing)
        return;
    const auto hit = m_drawing->hitAt(m_grabbed);
    if (hit && !hit->subjects.empty())
        emit chosen(hit->subjects);
}

void GraphWidget::mouseMoveEvent(QMouseEvent *event)
{
    moveTo(m_centre + m_grabbed - toScene(event->position()));
}

void GraphWidget::mouseDoubleClickEvent(QMouseEvent *event)
{
    if (!m_drawing)
        return;
    const GraphScene::Card *card = m_drawing->cardAt(toScene(event->position()));
    if (card && card->originCount > 0)
        emit toggled(card->vertex);
}

} // namespace layerscope
