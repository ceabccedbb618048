#pragma once

#include "ui/style/theme.h"

#include <QFont>
#include <QPainter>

#include <vector>

namespace layerscope {

struct LegendEntry {
    QString label;
    QColor colour;
};
using Legend = std::vector<LegendEntry>;

/// Wraps within the area's width, and gives the height used. Without a painter it only measures.
int drawLegend(QPainter *painter, const QFont &font, const QRect &area, const Legend &legend, const Theme &theme);

} // namespace layerscope
