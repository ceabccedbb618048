#include "ui/paint/labels.h"

#include "ui/style/text.h"
#include "ui/style/theme.h"

#include <QPainter>

namespace layerscope {

Caption::Caption(int leastLines, int mostLines) : m_leastLines(leastLines), m_mostLines(mostLines), m_lines(leastLines)
{
    setTextFormat(Qt::PlainText);
    setContentsMargins(6, 2, 6, 2);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void Caption::setCaption(const QString &text)
{
    setText(text);
    setToolTip(text.isEmpty() ? text : toolTipOf(text.toStdString()));
    fitLines();
}

void Caption::resizeEvent(QResizeEvent *event)
{
    QLabel::resizeEvent(event);
    fitLines();
}

void Caption::fitLines()
{
    const int needed = 1 + fontMetrics().horizontalAdvance(text()) / std::max(1, contentsRect().width());
    const int lines = std::clamp(needed, m_leastLines, m_mostLines);
    if (std::exchange(m_lines, lines) != lines)
        updateGeometry();
}

void Caption::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    painter.setPen(Theme::current().muted);
    QString rest = text();
    QRect line = contentsRect();
    line.setHeight(line.height() / m_lines);
    for (int left = m_lines; left > 0 && !rest.isEmpty(); --left, line.translate(0, line.height())) {
        QString shown = fontMetrics().elidedText(rest, Qt::ElideRight, line.width());
        if (left > 1 && shown != rest)
            shown.truncate(shown.lastIndexOf(u' ') + 1);
        painter.drawText(line, Qt::AlignVCenter, shown);
        rest = rest.mid(shown.size());
    }
}

QLabel *makeNote(const QString &text)
{
    auto *label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setProperty("muted", true);
    label->setContentsMargins(6, 2, 6, 2);
    label->setText(text);
    return label;
}

void drawEmptyState(QWidget &widget, const QString &text)
{
    QPainter painter(&widget);
    painter.setPen(Theme::current().muted);
    painter.drawText(widget.rect().adjusted(24, 8, -24, -8), Qt::AlignCenter | Qt::TextWordWrap, text);
}

} // namespace layerscope
