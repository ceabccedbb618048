#include "ui/fusion/fusioncanvas.h"

#include "core/support/containers.h"
#include "ui/paint/keys.h"
#include "ui/paint/labels.h"
#include "ui/style/text.h"

#include <QHelpEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace layerscope {

FusionCanvas::FusionCanvas()
{
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(u"Fusion map"_s);
    viewport()->setMouseTracking(true);
    verticalScrollBar()->setSingleStep(24);
}

void FusionCanvas::setMap(FusionMap map, std::shared_ptr<const Colours> colours)
{
    m_drawing = FusionPainter(std::move(map), std::move(colours), font());
    m_focus.reset();
    verticalScrollBar()->setValue(0);
    layOut();
}

void FusionCanvas::setChosen(Refs refs)
{
    // A selection can be far too large to sort here, and the map is small.
    Refs onMap;
    for (const FusionMap::Column &column : m_drawing.map().columns) {
        for (const FusionMap::Card &card : column.cards) {
            if (card.subject)
                onMap.push_back(*card.subject);
        }
    }
    sortUnique(onMap);
    std::erase_if(refs, [&](Ref ref) { return !std::ranges::binary_search(onMap, ref); });
    m_chosen = std::move(refs);
    sortUnique(m_chosen);
    viewport()->update();
    if (m_focus && isChosen(m_drawing.card(*m_focus)))
        return;
    for (size_t column = 0; column < m_drawing.map().columns.size(); ++column) {
        const auto &cards = m_drawing.map().columns[column].cards;
        const auto found = std::ranges::find_if(cards, [this](const FusionMap::Card &card) { return isChosen(card); });
        if (found != cards.end())
            return focusOn({column, static_cast<size_t>(found - cards.begin())});
    }
}

bool FusionCanvas::isChosen(const FusionMap::Card &card) const
{
    return card.subject && std::ranges::binary_search(m_chosen, *card.subject);
}

void FusionCanvas::layOut()
{
    m_drawing.setWidth(viewport()->width());
    QScrollBar *bar = verticalScrollBar();
    bar->setPageStep(viewport()->height());
    bar->setRange(0, std::max(0, m_drawing.fullHeight() - viewport()->height()));
    m_drawing.setView(viewport()->rect(), bar->maximum() ? static_cast<double>(bar->value()) / bar->maximum() : 0);
    viewport()->update();
}

void FusionCanvas::focusOn(FusionPainter::Place place)
{
    m_focus = place;
    if (!viewport()->rect().adjusted(0, 20, 0, 0).contains(m_drawing.rectOf(place)))
        verticalScrollBar()->setValue(static_cast<int>(m_drawing.scrollFor(place) * verticalScrollBar()->maximum()));
    setAccessibleDescription(plainShort(m_drawing.card(place).title));
    viewport()->update();
}

void FusionCanvas::paintEvent(QPaintEvent *)
{
    if (m_drawing.map().isEmpty())
        return drawEmptyState(*viewport(), plain(m_drawing.map().note));
    QPainter painter(viewport());
    const bool showsFocus = hasFocus() && m_focus && !isChosen(m_drawing.card(*m_focus));
    m_drawing.paint(
        painter, Theme::current(), [this](const FusionMap::Card &card) { return isChosen(card); },
        showsFocus ? m_focus : std::nullopt);
}

void FusionCanvas::resizeEvent(QResizeEvent *)
{
    layOut();
}

void FusionCanvas::scrollContentsBy(int, int)
{
    layOut();
}

void FusionCanvas::mousePressEvent(QMouseEvent *event)
{
    m_focus = m_drawing.placeAt(event->pos());
    if (const auto subject = m_focus ? m_drawing.card(*m_focus).subject : std::nullopt)
        emit chosen(*subject);
}

void FusionCanvas::mouseMoveEvent(QMouseEvent *event)
{
    const auto place = m_drawing.placeAt(event->pos());
    viewport()->setCursor(place && m_drawing.card(*place).subject ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void FusionCanvas::keyPressEvent(QKeyEvent *event)
{
    const int key = event->key();
    const int columnStep = stepOfKey(key, Qt::Key_Left, Qt::Key_Right);
    const int cardStep = stepOfKey(key, Qt::Key_Up, Qt::Key_Down) +
                         10 * stepOfKey(key, Qt::Key_PageUp, Qt::Key_PageDown) +
                         1'000'000 * stepOfKey(key, Qt::Key_Home, Qt::Key_End);
    if (m_drawing.map().isEmpty() || (columnStep == 0 && cardStep == 0) || event->modifiers() & Qt::AltModifier)
        return QAbstractScrollArea::keyPressEvent(event);
    const auto &columns = m_drawing.map().columns;
    const auto filled = static_cast<size_t>(
        std::ranges::find_if(columns, [](const auto &column) { return !column.cards.empty(); }) - columns.begin());
    const FusionPainter::Place next =
        m_focus ? m_drawing.neighbour(*m_focus, columnStep, cardStep) : FusionPainter::Place{filled, 0};
    focusOn(next);
    if (const auto subject = m_drawing.card(next).subject)
        emit chosen(*subject);
}

bool FusionCanvas::viewportEvent(QEvent *event)
{
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    QString text;
    if (const auto place = m_drawing.placeAt(help->pos())) {
        const FusionMap::Card &card = m_drawing.card(*place);
        Names lines = {card.subtitle, card.shapes.text(), card.costText()};
        for (const FusionMap::CoreBars &bars : card.bars)
            lines.push_back(bars.label + " by core: " + formatValue(bars.values, bars.unit));
        text = toolTipOf(card.title, lines);
    }
    QToolTip::showText(help->globalPos(), text, this);
    return true;
}

} // namespace layerscope
