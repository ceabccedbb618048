#include "ui/charts/figure.h"

#include "ui/text.h"

namespace layerscope {

Picture toPicture(const FigurePtr &figure, const QString &runName)
{
    return {figure->title, runName + u". "_s + figure->subtitle, figure->legend, figure->naturalSize,
            [figure](QPainter &painter, const QRect &area) {
                figure->paint(painter, area, Theme::light(), [](const Refs &) { return false; });
            }};
}

} // namespace layerscope
