#include "ui/widgets/splitbar.h"

#include "ui/paint/keys.h"
#include "ui/style/colours.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"
#include "ui/widgets/statementbutton.h"

#include <QHelpEvent>
#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

namespace layerscope {
namespace {

constexpr int sideMargin = 12;
constexpr int swatchWidth = 12;

/// The costliest is the strongest.
QColor shadeOf(size_t rank, const Theme &theme)
{
    if (rank == 0)
        return blend(Colours::ofBlock(), theme.text, 0.2F);
    return blend(theme.base, Colours::ofBlock(), std::max(0.3F, 0.95F - 0.16F * static_cast<float>(rank)));
}

QFont boldened(QFont font)
{
    font.setBold(true);
    return font;
}

} // namespace

SplitBar::SplitBar()
{
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    QFont small = font();
    small.setPixelSize(fontInfo().pixelSize() - 1);
    setFont(small);
}

void SplitBar::setSplit(CostSplit split)
{
    m_split = std::move(split);
    m_current.reset();
    QStringList labels;
    for (size_t part = 0; part < m_split.parts.size(); ++part)
        labels << labelOf(part);
    setEnabled(!m_split.parts.empty());
    setAccessibleName(m_split.title.empty() ? u"Costliest parts"_s : plain(m_split.title));
    setAccessibleDescription(labels.join(u", "_s));
    update();
}

QString SplitBar::labelOf(size_t part) const
{
    return plainShort(m_split.parts[part].name) + u' ' + quantity(m_split.parts[part].percent, Unit::Percent);
}

QRectF SplitBar::wholeBar() const
{
    return QRect(sideMargin, fontMetrics().height() + 6, width() - 2 * sideMargin, 13);
}

QRectF SplitBar::barOf(size_t part) const
{
    const QRectF whole = wholeBar();
    double before = 0;
    for (size_t i = 0; i < part; ++i)
        before += m_split.parts[i].percent;
    return QRectF(whole.left() + whole.width() * before / 100, whole.top(),
                  whole.width() * m_split.parts[part].percent / 100, whole.height()) &
           whole;
}

std::vector<QRect> SplitBar::labelBoxes() const
{
    constexpr double leastPercent = 1;
    const QRect bar = wholeBar().toRect();
    const int line = fontMetrics().height() + 1;
    std::vector<QRect> boxes;
    QPoint at(bar.left(), bar.bottom() + 4);
    for (size_t part = 0; part < m_split.parts.size() && (part == 0 || m_split.parts[part].percent >= leastPercent);
         ++part) {
        const QFontMetrics metrics(part == 0 ? boldened(font()) : font());
        const int width = std::min(swatchWidth + metrics.horizontalAdvance(labelOf(part)) + 2, bar.width());
        if (at.x() + width > bar.right() + 1)
            at = {bar.left(), at.y() + line};
        if (at.y() + line > height())
            break;
        boxes.emplace_back(at, QSize(width, line));
        at.rx() += width + 10;
    }
    return boxes;
}

std::optional<size_t> SplitBar::partAt(QPoint point) const
{
    const std::vector<QRect> labels = labelBoxes();
    for (size_t part = 0; part < m_split.parts.size(); ++part) {
        if (barOf(part).contains(point) || (part < labels.size() && labels[part].contains(point)))
            return part;
    }
    return std::nullopt;
}

void SplitBar::paintEvent(QPaintEvent *)
{
    if (m_split.parts.empty())
        return;
    const Theme &theme = Theme::current();
    QPainter painter(this);
    paintVerdictPart(painter, *this);
    const QRect heading = rect().adjusted(sideMargin, 3, -sideMargin, 0);
    painter.setPen(theme.muted);
    painter.drawText(heading, Qt::AlignTop,
                     fontMetrics().elidedText(accessibleName(), Qt::ElideMiddle, heading.width()));
    painter.fillRect(wholeBar(), blend(theme.base, theme.border, 0.5F));
    for (size_t part = 0; part < m_split.parts.size(); ++part) {
        painter.fillRect(barOf(part), shadeOf(part, theme));
        painter.fillRect(QRectF(barOf(part).topRight() - QPointF(1, 0), QSizeF(1, wholeBar().height())), theme.base);
    }
    const std::vector<QRect> labels = labelBoxes();
    for (size_t part = 0; part < labels.size(); ++part) {
        const QRect text = labels[part].adjusted(swatchWidth, 0, 0, 0);
        painter.fillRect(labels[part].left(), labels[part].center().y() - 3, 8, 8, shadeOf(part, theme));
        painter.setFont(part == 0 ? boldened(font()) : font());
        painter.setPen(hasFocus() && part == m_current ? theme.accent : theme.text);
        painter.drawText(text, Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(labelOf(part), Qt::ElideMiddle, text.width()));
    }
}

bool SplitBar::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip || m_split.parts.empty())
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    QString text = toolTipOf(m_split.title, {m_split.note, "The grey part of the bar is all the rest."});
    if (const std::optional<size_t> index = partAt(help->pos())) {
        const CostSplit::Part &part = m_split.parts[*index];
        text = toolTipOf(
            part.name,
            {formatAmount(part.cost, m_split.unit) + ", " + formatQuantity(part.percent, Unit::Percent), m_split.note});
    }
    QToolTip::showText(help->globalPos(), text, this);
    return true;
}

void SplitBar::mousePressEvent(QMouseEvent *event)
{
    emit chosen(m_split.parts[partAt(event->pos()).value_or(0)].subjects);
    emit evidenceWanted(m_split.isOfBlocks);
}

void SplitBar::keyPressEvent(QKeyEvent *event)
{
    const int step = stepOfKey(event->key(), Qt::Key_Left, Qt::Key_Right);
    const bool isReturn = event->key() == Qt::Key_Return || event->key() == Qt::Key_Space;
    if (step == 0 && !isReturn)
        return QWidget::keyPressEvent(event);
    m_current = m_current ? (*m_current + m_split.parts.size() + step) % m_split.parts.size() : 0;
    emit chosen(m_split.parts[*m_current].subjects);
    if (isReturn)
        emit evidenceWanted(m_split.isOfBlocks);
    update();
}

} // namespace layerscope
