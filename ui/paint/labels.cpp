#include "ui/paint/labels.h"

#include "ui/style/text.h"
#include "ui/style/theme.h"

#include <QPainter>

namespace layerscope {

Caption::Caption(int lines) : m_lines(lines)
{
    setTextFormat(Qt::PlainText);
    setContentsMargins(6, 2, 6, 2);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void Caption::setCaption(const QString &text)
{
    setText(text);
    setToolTip(text.isEmpty() ? text : toolTipOf(text.toStdString()));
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
