#pragma once

#include "ui/style/theme.h"

#include <QLineF>
#include <QList>
#include <QRect>
#include <QString>

#include <vector>

class QPainter;

namespace layerscope {

/// A dot whose area says something. Qt Charts has only one size for a series.
struct SizedDot {
    QPointF centre;
    double radius;
    QColor colour;
    /// Empty for most.
    QString name;
};

/// For a weight from 0 to 1. The least can still be seen and hit.
double radiusFor(double weight, const QRect &plot);
/// Draws the small ones over the large, and each name where it covers no other, nor if possible one of the lines.
void paintSizedDots(QPainter &painter, std::vector<SizedDot> dots, const QList<QLineF> &lines, const QRect &plot,
                    const Theme &theme);

} // namespace layerscope
