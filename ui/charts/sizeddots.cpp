#include "ui/charts/sizeddots.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace layerscope {

namespace {

QRectF boundsOf(const SizedDot &dot)
{
    return {dot.centre - QPointF(dot.radius, dot.radius), QSizeF(2 * dot.radius, 2 * dot.radius)};
}

bool crosses(const QLineF &line, const QRectF &box)
{
    // Whatever passes through a box meets one of its diagonals.
    return line.intersects({box.topLeft(), box.bottomRight()}) == QLineF::BoundedIntersection ||
           line.intersects({box.bottomLeft(), box.topRight()}) == QLineF::BoundedIntersection;
}

/// Of the places around the dot that lie in the plot and on no other name, the one that hides least.
std::optional<QRectF> placeForName(const SizedDot &dot, QSizeF size, const std::vector<SizedDot> &dots,
                                   const QList<QLineF> &lines, const QList<QRectF> &taken, const QRect &plot)
{
    constexpr double badnessOfCrossing = 20;
    std::optional<QRectF> best;
    double leastBadness = 0;
    for (int step = -8; step <= 8; ++step) {
        for (const double left : {dot.radius + 10, -dot.radius - 10 - size.width(), -size.width() / 2}) {
            QRectF box(dot.centre + QPointF(left, (step - 0.5) * (size.height() + 2)), size);
            box.moveLeft(std::max<double>(plot.left() + 2, std::min(box.left(), plot.right() - size.width())));
            const auto overlaps = [&](const QRectF &other) { return other.intersects(box); };
            if (!QRectF(plot).contains(box) || overlaps(boundsOf(dot)) || std::ranges::any_of(taken, overlaps))
                continue;
            double badness = std::abs(step);
            for (const SizedDot &other : dots)
                badness += overlaps(boundsOf(other)) ? other.radius : 0;
            for (const QLineF &line : lines)
                badness += crosses(line, box) ? badnessOfCrossing : 0;
            if (!best || badness < leastBadness) {
                best = box;
                leastBadness = badness;
            }
        }
    }
    return best;
}

void paintNames(QPainter &painter, const std::vector<SizedDot> &dots, const QList<QLineF> &lines, const QRect &plot,
                const Theme &theme)
{
    const QFontMetrics metrics = painter.fontMetrics();
    QColor backing = theme.base;
    backing.setAlpha(210);
    QList<QRectF> taken;
    for (const SizedDot &dot : dots) {
        if (dot.name.isEmpty())
            continue;
        const QString name = metrics.elidedText(dot.name, Qt::ElideMiddle, std::min(300, plot.width() * 3 / 5));
        const std::optional<QRectF> box =
            placeForName(dot, QSizeF(metrics.horizontalAdvance(name) + 4, metrics.height()), dots, lines, taken, plot);
        if (!box)
            continue;
        taken << *box;
        const QPointF nearest(std::clamp(dot.centre.x(), box->left(), box->right()),
                              std::clamp(dot.centre.y(), box->top(), box->bottom()));
        painter.setPen(QPen(theme.muted, 0.8));
        painter.drawLine(dot.centre, nearest);
        painter.fillRect(*box, backing);
        painter.setPen(theme.text);
        painter.drawText(*box, Qt::AlignCenter, name);
    }
}

} // namespace

double radiusFor(double weight, const QRect &plot)
{
    constexpr double least = 2.5;
    const double greatest = std::clamp(std::min(plot.width(), plot.height()) / 18.0, 8.0, 18.0);
    return std::max(least, greatest * std::sqrt(weight));
}

void paintSizedDots(QPainter &painter, std::vector<SizedDot> dots, const QList<QLineF> &lines, const QRect &plot,
                    const Theme &theme)
{
    std::ranges::stable_sort(dots, std::greater(), &SizedDot::radius);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const SizedDot &dot : dots) {
        QColor fill = dot.colour;
        fill.setAlpha(190);
        painter.setBrush(fill);
        painter.setPen(QPen(dot.colour.darker(140), 0.8));
        painter.drawEllipse(boundsOf(dot));
    }
    paintNames(painter, dots, lines, plot, theme);
    painter.restore();
}

} // namespace layerscope
