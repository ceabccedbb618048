#include "ui/paint/picture.h"

#include "core/support/limits.h"
#include "ui/paint/labels.h"

#include <QPainter>

namespace layerscope {
namespace {

constexpr int margin = 20;
constexpr int titleHeight = 28;

QFont pictureFont(int pixels, QFont::Weight weight = QFont::Normal)
{
    QFont font;
    font.setPixelSize(pixels);
    font.setWeight(weight);
    return font;
}

int paragraphHeight(const QString &text, int width)
{
    return text.isEmpty() ? 0 : wrappedHeight(text, QFontMetrics(pictureFont(12)), width) + 8;
}

int headHeight(const Picture &picture, int width)
{
    return titleHeight + paragraphHeight(picture.subtitle, width) + paragraphHeight(picture.warning, width) +
           drawLegend(nullptr, pictureFont(12), {0, 0, width, 0}, picture.legend, Theme::light()) + 4;
}

} // namespace

QSize framedSize(const Picture &picture)
{
    const QSize whole = picture.size + QSize(2 * margin, 2 * margin + headHeight(picture, picture.size.width()));
    return whole.boundedTo({limits::pictureSide, limits::pictureSide});
}

void paintFramed(QPaintDevice &device, const Picture &picture, QSize size)
{
    const Theme &theme = Theme::light();
    QPainter painter(&device);
    painter.fillRect(QRect({}, size), theme.base);
    QRect area = QRect({}, size).adjusted(margin, margin, -margin, -margin);
    const int contentTop = area.top() + headHeight(picture, area.width());
    painter.setPen(theme.text);
    painter.setFont(pictureFont(17, QFont::Bold));
    painter.drawText(area, Qt::AlignLeft,
                     painter.fontMetrics().elidedText(picture.title, Qt::ElideMiddle, area.width()));
    area.setTop(area.top() + titleHeight);
    painter.setPen(theme.muted);
    painter.setFont(pictureFont(12));
    painter.drawText(area, Qt::TextWordWrap, picture.subtitle);
    area.setTop(area.top() + paragraphHeight(picture.subtitle, area.width()));
    painter.setPen(theme.warning);
    painter.drawText(area, Qt::TextWordWrap, picture.warning);
    area.setTop(area.top() + paragraphHeight(picture.warning, area.width()));
    drawLegend(&painter, painter.font(), area, picture.legend, theme);
    area.setTop(contentTop);
    if (area.isValid())
        picture.paint(painter, area);
}

} // namespace layerscope
