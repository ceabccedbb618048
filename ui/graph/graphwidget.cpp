#include "ui/graph/graphwidget.h"

#include "ui/paint/keys.h"
#include "ui/paint/labels.h"
#include "ui/style/text.h"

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
    m_current.reset();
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
    // The graph cannot be pushed out of view: one that is larger than the view always fills it.
    const auto kept = [this](double wanted, double start, double end, int room) {
        const double half = room / 2.0 / m_scale;
        return std::clamp(wanted, std::min(start + half, end - half), std::max(start + half, end - half));
    };
    m_centre = {kept(centre.x(), bounds.left(), bounds.right(), width()),
                kept(centre.y(), bounds.top(), bounds.bottom(), height())};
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
    m_scale = std::min({1.25, width() / m_drawing->bounds().width(), height() / m_drawing->bounds().height()});
    moveTo(m_drawing->bounds().center());
}

void GraphWidget::fitLegibly()
{
    constexpr double smallestLegible = 0.72;
    fit();
    if (!m_drawing || m_scale >= smallestLegible)
        return;
    const QRectF bounds = m_drawing->bounds();
    m_scale = std::clamp(width() / bounds.width(), smallestLegible, 1.0);
    moveTo(bounds.topLeft() + QPointF(bounds.width() / 2, 0));
}

void GraphWidget::hold(QPointF point, QPointF pixel)
{
    moveTo(m_centre + point - toScene(pixel));
}

QRectF GraphWidget::minimap() const
{
    if (!m_drawing || QRectF(rect()).adjusted(-2, -2, 2, 2).contains(transform().mapRect(m_drawing->bounds())))
        return {};
    constexpr double narrowest = 56;
    const QSizeF size =
        m_drawing->bounds().size().scaled(170, height() * 0.55, Qt::KeepAspectRatio).expandedTo({narrowest, 30});
    return {QPointF(width() - 10 - size.width(), height() - 10 - size.height()), size};
}

/// A long, thin graph is stretched across, so that it stays more than a line.
QTransform GraphWidget::minimapTransform() const
{
    const QRectF map = minimap();
    const QRectF bounds = m_drawing->bounds();
    return QTransform::fromTranslate(map.left(), map.top())
        .scale(map.width() / bounds.width(), map.height() / bounds.height())
        .translate(-bounds.left(), -bounds.top());
}

void GraphWidget::paintMinimap(QPainter &painter) const
{
    const QRectF map = minimap();
    if (map.isEmpty())
        return;
    const Theme &theme = Theme::current();
    painter.fillRect(map, theme.window);
    painter.save();
    painter.setTransform(minimapTransform());
    m_drawing->paintCardsInSmall(painter, theme, m_isSelected);
    painter.restore();
    painter.setPen(theme.border);
    painter.drawRect(map);
    painter.setPen(QPen(theme.accent, 1.5));
    painter.drawRect(minimapTransform().mapRect(transform().inverted().mapRect(QRectF(rect()))) & map);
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
    painter.save();
    painter.setTransform(transform());
    m_drawing->paint(painter, transform().inverted().mapRect(QRectF(rect())), Theme::current(), m_isSelected);
    painter.restore();
    paintMinimap(painter);
}

void GraphWidget::wheelEvent(QWheelEvent *event)
{
    zoom(std::pow(1.2, event->angleDelta().y() / 120.0), event->position());
}

void GraphWidget::keyPressEvent(QKeyEvent *event)
{
    const int key = event->key();
    const QPointF step(stepOfKey(key, Qt::Key_Left, Qt::Key_Right), stepOfKey(key, Qt::Key_Up, Qt::Key_Down));
    const std::optional<size_t> current = currentCard();
    if (!step.isNull() && event->modifiers() & Qt::ShiftModifier)
        moveTo(m_centre + step * 80 / m_scale);
    else if (!step.isNull())
        walk(step);
    else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus)
        zoom(key == Qt::Key_Minus ? 0.8 : 1.25, rect().center());
    else if (key == Qt::Key_Home)
        fit();
    else if (key == Qt::Key_Return && current && m_drawing->scene.cards[*current].canOpen())
        emit cardToggled(*current);
    else if (key == Qt::Key_Backspace && current && m_drawing->scene.cards[*current].frame)
        emit frameClosed(*m_drawing->scene.cards[*current].frame);
    else
        QWidget::keyPressEvent(event);
}

std::optional<size_t> GraphWidget::currentCard() const
{
    if (!m_drawing)
        return std::nullopt;
    const std::vector<GraphScene::Card> &cards = m_drawing->scene.cards;
    if (m_current && m_isSelected(cards[*m_current].members))
        return m_current;
    const auto selected =
        std::ranges::find_if(cards, [this](const GraphScene::Card &card) { return m_isSelected(card.members); });
    return selected == cards.end() ? std::nullopt : std::optional<size_t>(selected - cards.begin());
}

/// Goes to the nearest card in that direction; with none selected, to the first.
void GraphWidget::walk(QPointF direction)
{
    if (!m_drawing)
        return;
    const std::vector<GraphScene::Card> &cards = m_drawing->scene.cards;
    const std::optional<size_t> current = currentCard();
    std::optional<std::pair<double, size_t>> nearest;
    for (size_t i = 0; i < cards.size(); ++i) {
        const QPointF way =
            GraphPainter::rectOf(cards[i]).center() - GraphPainter::rectOf(cards[current.value_or(i)]).center();
        const double ahead = QPointF::dotProduct(way, direction);
        // Cards are wide, so being off to the side weighs little when going down, and much when going across.
        const double distance = ahead + (direction.x() == 0 ? 0.3 * std::abs(way.x()) : 6 * std::abs(way.y()));
        if (!cards[i].subjects.empty() && (!current || ahead > 1) && (!nearest || distance < nearest->first))
            nearest = {distance, i};
    }
    if (!nearest)
        return;
    m_current = nearest->second;
    const GraphScene::Card &next = cards[nearest->second];
    setAccessibleDescription(plainShort(next.title));
    reveal([&](const GraphScene::Card &card) { return &card == &next; });
    emit chosen(next.subjects);
}

void GraphWidget::mousePressEvent(QMouseEvent *event)
{
    m_grabbed = toScene(event->position());
    m_isOnMinimap = minimap().contains(event->position());
    if (m_isOnMinimap)
        return mouseMoveEvent(event);
    const auto hit = m_drawing ? m_drawing->hitAt(m_grabbed) : std::nullopt;
    if (!hit || hit->subjects.empty())
        return;
    m_current = m_drawing->cardAt(m_grabbed) - m_drawing->scene.cards.data();
    emit chosen(hit->subjects);
}

void GraphWidget::mouseMoveEvent(QMouseEvent *event)
{
    if (m_isOnMinimap && !minimap().isEmpty())
        moveTo(minimapTransform().inverted().map(event->position()));
    else
        hold(m_grabbed, event->position());
}

void GraphWidget::mouseDoubleClickEvent(QMouseEvent *event)
{
    if (!m_drawing || minimap().contains(event->position()))
        return;
    const QPointF point = toScene(event->position());
    if (const GraphScene::Card *card = m_drawing->cardAt(point)) {
        if (card->canOpen())
            emit cardToggled(static_cast<size_t>(card - m_drawing->scene.cards.data()));
    } else if (const GraphScene::Frame *frame = m_drawing->frameAt(point)) {
        emit frameClosed(static_cast<size_t>(frame - m_drawing->scene.frames.data()));
    }
}

} // namespace layerscope
