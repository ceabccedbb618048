#include "ui/charts/densemarks.h"

#include <algorithm>

namespace layerscope {

QList<QRect> denseDots(const std::vector<QPointF> &pixels)
{
    constexpr int cell = 3;
    std::vector<std::pair<int, int>> cells; // Row and column.
    cells.reserve(pixels.size());
    for (const QPointF &pixel : pixels)
        cells.emplace_back(static_cast<int>(pixel.y()) / cell, static_cast<int>(pixel.x()) / cell);
    std::ranges::sort(cells);

    QList<QRect> marks;
    for (const auto &[row, column] : cells) {
        const QRect mark = QRect(column * cell, row * cell, cell, cell).adjusted(-1, -1, 1, 1);
        if (!marks.isEmpty() && marks.back().top() == mark.top() && marks.back().right() >= mark.left())
            marks.back() |= mark;
        else
            marks << mark;
    }
    return marks;
}

QList<QRect> denseLine(const std::vector<QPointF> &pixels)
{
    QList<QRect> marks;
    for (size_t i = 0; i < pixels.size(); ++i) {
        const QPoint to = pixels[i].toPoint();
        const int fromY = pixels[i == 0 ? 0 : i - 1].toPoint().y();
        const QRect mark(QPoint(to.x(), std::min(fromY, to.y())), QPoint(to.x() + 1, std::max(fromY, to.y()) + 1));
        if (!marks.isEmpty() && marks.back().left() == mark.left())
            marks.back() |= mark;
        else
            marks << mark;
    }
    return marks;
}

} // namespace layerscope
