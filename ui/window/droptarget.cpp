#include "ui/window/droptarget.h"

#include "ui/style/text.h"
#include "ui/style/theme.h"

#include <QPainter>

namespace layerscope {

DropTarget::DropTarget(QWidget *parent) : QWidget(parent)
{
    setObjectName(u"dropTarget"_s);
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
}

void DropTarget::offer(const QString &text)
{
    setAccessibleName(text);
    setGeometry(parentWidget()->rect());
    raise();
    show();
}

void DropTarget::paintEvent(QPaintEvent *)
{
    const Theme &theme = Theme::current();
    QColor veil = blend(theme.base, theme.selection, 0.6F);
    veil.setAlpha(225);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(veil);
    painter.setPen(QPen(theme.accent, 3, Qt::DashLine));
    painter.drawRoundedRect(rect().adjusted(10, 10, -10, -10), 12, 12);
    QFont large = font();
    large.setPixelSize(fontInfo().pixelSize() * 2);
    painter.setFont(large);
    painter.setPen(theme.text);
    painter.drawText(rect(), Qt::AlignCenter, accessibleName());
}

} // namespace layerscope
