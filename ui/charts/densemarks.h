#pragma once

#include <QList>
#include <QPointF>
#include <QRect>

#include <vector>

namespace layerscope {

// Qt Charts makes an item of each point, which takes seconds for many. These give rectangles that cover the same
// pixels. Their number is bound by the plot's size, and not by that of the data.

/// A small square around each point. Neighbours merge, and no point is left out.
QList<QRect> denseDots(const std::vector<QPointF> &pixels);
/// For each column of pixels, a stroke over all that the line reaches in it. The points go from left to right.
QList<QRect> denseLine(const std::vector<QPointF> &pixels);

} // namespace layerscope
