#include "ui/paint/figure.h"

#include "ui/style/text.h"

namespace layerscope {

Picture toPicture(const FigurePtr &figure, const QString &runName)
{
    const auto paint = [figure](QPainter &painter, const QRect &area) {
        figure->paint(painter, area, Theme::light(), Figure::nothingSelected);
    };
    return {.title = figure->title,
            .subtitle = runName + u". "_s + figure->subtitle,
            .legend = figure->legend,
            .size = figure->naturalSize,
            .paint = paint,
            .paintsOnGuiThread = figure->usesQtCharts()};
}

} // namespace layerscope
