#include "ui/charts/treemapfigure.h"

#include "core/analysis/tree/tree.h"
#include "core/present/charts/chartdata.h"
#include "core/support/text.h"
#include "ui/style/text.h"

#include <QPainter>

#include <span>

namespace layerscope {

namespace {

/// The first of the areas, for as long as one more makes the worst rectangle of their row squarer.
std::span<const double> squarestRow(std::span<const double> areas, double side)
{
    double sum = 0;
    double best = std::numeric_limits<double>::infinity();
    for (size_t count = 0; count < areas.size(); ++count) {
        sum += areas[count];
        const double squaredThickness = std::pow(sum / side, 2);
        const double worst = std::max(areas[0] / squaredThickness, squaredThickness / areas[count]);
        if (worst > best)
            return areas.first(count);
        best = worst;
    }
    return areas;
}

/// Lays the areas, greatest first, in rows along the shorter side of what is still free.
std::vector<QRectF> squarify(std::span<const double> areas, QRectF free)
{
    std::vector<QRectF> rectangles;
    while (!areas.empty() && free.width() > 0.5 && free.height() > 0.5) {
        const double side = std::min(free.width(), free.height());
        const std::span<const double> row = squarestRow(areas, side);
        const double thickness = std::accumulate(row.begin(), row.end(), 0.0) / side;
        if (free.width() > free.height()) {
            double top = free.top();
            for (const double area : row) {
                rectangles.emplace_back(free.left(), top, thickness, area / thickness);
                top += area / thickness;
            }
            free.adjust(thickness, 0, 0, 0);
        } else {
            double left = free.left();
            for (const double area : row) {
                rectangles.emplace_back(left, free.top(), area / thickness, thickness);
                left += area / thickness;
            }
            free.adjust(0, thickness, 0, 0);
        }
        areas = areas.subspan(row.size());
    }
    return rectangles;
}

/// A name that is cut to a few letters says nothing.
QString legiblePart(const QString &name, const QFontMetrics &metrics, int width)
{
    constexpr qsizetype fewestLetters = 9;
    const QString shown = metrics.elidedText(name, name.contains(u" + "_s) ? Qt::ElideRight : Qt::ElideMiddle, width);
    return shown == name || shown.size() >= fewestLetters ? shown : QString();
}

class TreemapFigure : public Figure
{
public:
    TreemapFigure(TreemapData data, std::shared_ptr<const Colours> colours)
        : m_analysis(std::move(data.analysis)), m_colours(std::move(colours)), m_tree(std::move(data.tree))
    {
        title = plain(data.title);
        subtitle = plain(data.subtitle);
        naturalSize = {1100, 660};
        for (const std::string &type : m_colours->types())
            legend.push_back({plainShort(type), m_colours->ofType(type)});
    }

    void paint(QPainter &painter, const QRect &area, const Theme &theme, const IsSelected &isSelected) override
    {
        m_line = painter.fontMetrics().height() + 2;
        m_tiles.clear();
        if (m_top == Tree::noParent)
            layOut(m_tree.roots, costOf(m_tree.roots), area, 0);
        else
            layOut({m_top}, costOf({m_top}), area, 0);
        painter.save();
        std::vector<QRectF> outlined;
        Refs subject;
        for (const Tile &tile : m_tiles) {
            subject.assign({Ref(m_analysis->profile().id, tile.node)});
            const bool isLit = tile.node && isSelected(subject);
            // An outline would fill such a tile anyway, and takes far longer.
            if (isLit && std::min(tile.box.width(), tile.box.height()) < 6) {
                painter.fillRect(tile.box, theme.text);
                continue;
            }
            paintTile(painter, theme, tile);
            if (isLit)
                outlined.push_back(tile.box.adjusted(1, 1, -2, -2));
        }
        painter.setPen(QPen(theme.text, 2));
        for (const QRectF &box : outlined)
            painter.drawRect(box);
        painter.restore();
    }

    std::optional<Hit> hitAt(QPoint point) const override
    {
        const auto tile = std::find_if(m_tiles.rbegin(), m_tiles.rend(),
                                       [&](const Tile &entry) { return entry.box.contains(point); });
        if (tile == m_tiles.rend())
            return std::nullopt;
        const Tree::Entry &entry = m_tree[tile->entry];
        const QString figures = quantity(entry.cost, m_analysis->metric().unit) + u", "_s +
                                quantity(percentOf(entry.cost, m_tree.whole), Unit::Percent);
        const char *hint = tile->entry == m_top ? "Double-click to zoom out" : "Double-click to zoom in";
        return Hit{.subjects = m_tree.table.subjectsOf(tile->entry),
                   .toolTip = toolTipOf(entry.name, {figures.toStdString(), hint})};
    }

    std::vector<QPoint> stops() const override
    {
        std::vector<QPoint> points(m_tiles.size());
        std::ranges::transform(m_tiles, points.begin(), [](const Tile &tile) {
            return (tile.isOpen ? tile.box.topLeft() + QPointF(6, 6) : tile.box.center()).toPoint();
        });
        return points;
    }

    bool activate(QPoint point) override
    {
        const auto inner = std::ranges::find_if(
            m_tiles, [&](const Tile &tile) { return tile.entry != m_top && tile.box.contains(point); });
        if (inner == m_tiles.end() && m_top == Tree::noParent)
            return false;
        m_top = inner == m_tiles.end() ? m_tree[m_top].parent : inner->entry;
        return true;
    }

private:
    struct Tile {
        uint32_t entry;
        NodeId node;
        QRectF box;
        int depth;
        /// Its children are drawn inside it.
        bool isOpen;
    };

    QColor fillOf(const Tile &tile, const Theme &theme) const
    {
        const QColor colour = tile.node ? m_colours->ofNode(tile.node) : Colours::neutral();
        if (!tile.isOpen)
            return colour;
        // Groups have no colour of their own, so nested ones are told apart by their shade.
        return blend(theme.base, colour, tile.node ? 0.45F : 0.22F + 0.12F * static_cast<float>(tile.depth));
    }

    void paintTile(QPainter &painter, const Theme &theme, const Tile &tile) const
    {
        // A gap of a pixel, where the tile can spare it.
        QRectF box = tile.box;
        if (box.width() > 3)
            box.adjust(0, 0, -1, 0);
        if (box.height() > 3)
            box.adjust(0, 0, 0, -1);
        painter.fillRect(box, fillOf(tile, theme));
        if (box.width() < 36 || box.height() < m_line)
            return;

        const Tree::Entry &entry = m_tree[tile.entry];
        const QRectF text = box.adjusted(4, 1, -3, 0);
        const QString cost = quantity(entry.cost, m_analysis->metric().unit);
        QString name = plainShort(entry.name);
        if (tile.entry == m_top)
            name.prepend(u"↑ "_s);
        if (tile.isOpen && box.width() > 150)
            name += u"  "_s + cost;
        painter.setPen(tile.isOpen ? theme.text : Colours::ink());
        painter.drawText(text, Qt::AlignTop, legiblePart(name, painter.fontMetrics(), static_cast<int>(text.width())));
        const bool hasSecondLine = !tile.isOpen && box.height() > 2 * m_line;
        if (hasSecondLine && painter.fontMetrics().horizontalAdvance(cost) < text.width())
            painter.drawText(text.adjusted(0, m_line - 2, 0, 0), Qt::AlignTop, cost);
    }

    double costOf(const Rows &entries) const
    {
        double sum = 0;
        for (const uint32_t entry : entries)
            sum += std::max(0.0, m_tree[entry].cost.value_or(0));
        return sum;
    }

    /// What `whole` has beyond the entries' costs stays uncovered: that is their parent's own.
    void layOut(const Rows &siblings, double whole, const QRectF &box, int depth)
    {
        // The costs are copied out because a sort that looks each one up in the tree is slow.
        struct Ranked {
            double cost;
            uint32_t entry;
        };
        std::vector<Ranked> ranked;
        for (const uint32_t entry : siblings) {
            if (const double cost = m_tree[entry].cost.value_or(0); cost > 0)
                ranked.push_back({.cost = cost, .entry = entry});
        }
        std::ranges::stable_sort(ranked, std::greater(), &Ranked::cost);
        Numbers areas;
        areas.reserve(ranked.size());
        for (const Ranked &sibling : ranked)
            areas.push_back(sibling.cost / whole * box.width() * box.height());
        const std::vector<QRectF> boxes = squarify(areas, box);
        for (size_t i = 0; i < boxes.size(); ++i) {
            const Tree::Entry &entry = m_tree[ranked[i].entry];
            // An executed layer around its one operator would only show the same work twice.
            const bool isChain = entry.kind == NodeKind::Layer && entry.children.size() == 1 &&
                                 !m_analysis->profile().costModel.layersAreModules() && ranked[i].entry != m_top;
            const bool opens = depth < 4 && !isChain && costOf(entry.children) > 0;
            const bool hasHeading = boxes[i].width() > 50 && boxes[i].height() > 2.5 * m_line;
            if (hasHeading || !opens || entry.node)
                m_tiles.push_back({.entry = ranked[i].entry,
                                   .node = entry.node,
                                   .box = boxes[i],
                                   .depth = depth,
                                   .isOpen = opens && hasHeading});
            if (opens && (hasHeading || !entry.node))
                layOut(entry.children, std::max(*entry.cost, costOf(entry.children)),
                       hasHeading ? boxes[i].adjusted(2, m_line + 1, -2, -2) : boxes[i], depth + 1);
        }
    }

    AnalysisPtr m_analysis;
    std::shared_ptr<const Colours> m_colours;
    Tree m_tree;
    std::vector<Tile> m_tiles;
    uint32_t m_top = Tree::noParent;
    int m_line = 0;
};

} // namespace

FigurePtr treemapFigure(TreemapData data, std::shared_ptr<const Colours> colours)
{
    return std::make_shared<TreemapFigure>(std::move(data), std::move(colours));
}

} // namespace layerscope
