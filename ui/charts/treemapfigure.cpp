#include "ui/charts/treemapfigure.h"

#include "core/analysis/chartdata.h"
#include "core/analysis/names.h"
#include "core/analysis/ranking.h"
#include "core/analysis/tree.h"
#include "core/support/text.h"
#include "ui/text.h"

#include <QPainter>
#include <span>

namespace layerscope {

namespace {

/// Squarified: rows are filled for as long as that makes their worst rectangle squarer. `areas` falls.
std::vector<QRectF> squarify(std::span<const double> areas, QRectF free)
{
    std::vector<QRectF> rectangles;
    while (!areas.empty() && free.width() > 0.5 && free.height() > 0.5) {
        const bool upright = free.width() > free.height();
        const double side = upright ? free.height() : free.width();
        size_t count = 0;
        double sum = 0;
        for (double best = std::numeric_limits<double>::infinity(); count < areas.size(); sum += areas[count++]) {
            const double squared = std::pow((sum + areas[count]) / side, 2);
            const double worst = std::max(areas[0] / squared, squared / areas[count]);
            if (worst > best)
                break;
            best = worst;
        }
        const double thickness = sum / side;
        double at = upright ? free.top() : free.left();
        for (const double area : areas.first(count)) {
            rectangles.push_back(upright ? QRectF(free.left(), at, thickness, area / thickness)
                                         : QRectF(at, free.top(), area / thickness, thickness));
            at += area / thickness;
        }
        free.adjust(upright ? thickness : 0, upright ? 0 : thickness, 0, 0);
        areas = areas.subspan(count);
    }
    return rectangles;
}

class TreemapFigure : public Figure
{
public:
    TreemapFigure(AnalysisPtr analysis, std::shared_ptr<const Colours> colours, Grouping grouping)
        : m_analysis(std::move(analysis)), m_colours(std::move(colours)),
          m_tree(buildTree(*m_analysis, {grouping, TreeLayout::TopDown, true}))
    {
        if (costOf(m_tree.roots) <= 0)
            throw NothingToDraw("This run has no costs to draw.");
        title = u"Treemap of "_s + plain(inSentence(m_tree.costLabel));
        subtitle = u"Area is cost. "_s + plain(m_tree.caption);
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
        for (const Tile &tile : m_tiles) {
            const Tree::Entry &entry = m_tree[tile.entry];
            const QColor colour = entry.node ? m_colours->ofNode(entry.node) : Colours::neutral();
            const QRectF box = tile.box.adjusted(0, 0, tile.box.width() > 3 ? -1 : 0, tile.box.height() > 3 ? -1 : 0);
            painter.fillRect(box, !tile.isOpen
                                      ? colour
                                      : blend(theme.base, colour,
                                              entry.node ? 0.45F : 0.22F + 0.12F * static_cast<float>(tile.depth)));
            if (box.width() < 36 || box.height() < m_line)
                continue;
            const QRectF text = box.adjusted(4, 1, -3, 0);
            const QString cost = quantity(entry.cost, m_tree.unit);
            const bool hasSecondLine = !tile.isOpen && box.height() > 2 * m_line;
            const QString name = (tile.entry == m_top ? u"↑ "_s : QString()) + plainShort(entry.name) +
                                 (tile.isOpen && box.width() > 150 ? u"  "_s + cost : QString());
            painter.setPen(tile.isOpen ? theme.text : Colours::ink());
            painter.drawText(text, Qt::AlignTop,
                             painter.fontMetrics().elidedText(name, Qt::ElideMiddle, static_cast<int>(text.width())));
            if (hasSecondLine && painter.fontMetrics().horizontalAdvance(cost) < text.width())
                painter.drawText(text.adjusted(0, m_line - 2, 0, 0), Qt::AlignTop, cost);
        }
        painter.setPen(QPen(theme.text, 2));
        for (const Tile &tile : m_tiles) {
            if (const NodeId node = m_tree[tile.entry].node; node && isSelected({Ref(m_analysis->profile().id, node)}))
                painter.drawRect(tile.box.adjusted(1, 1, -2, -2));
        }
        painter.restore();
    }

    std::optional<Hit> hitAt(QPoint point) const override
    {
        const auto tile = std::find_if(m_tiles.rbegin(), m_tiles.rend(),
                                       [&](const Tile &entry) { return entry.box.contains(point); });
        if (tile == m_tiles.rend())
            return std::nullopt;
        const Tree::Entry &entry = m_tree[tile->entry];
        const QString figures =
            quantity(entry.cost, m_tree.unit) + u", "_s + quantity(percentOf(entry.cost, m_tree.whole), Unit::Percent);
        return Hit{m_tree.table.subjectsOf(tile->entry),
                   toolTipOf(entry.name, {figures.toStdString(), tile->entry == m_top ? "Double-click to zoom out"
                                                                                      : "Double-click to zoom in"})};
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
        QRectF box;
        int depth;
        /// Its children are drawn inside it.
        bool isOpen;
    };

    double costOf(const Rows &entries) const
    {
        double sum = 0;
        for (const uint32_t entry : entries)
            sum += std::max(0.0, m_tree[entry].cost.value_or(0));
        return sum;
    }

    /// What `whole` has beyond the entries' costs stays uncovered: that is their parent's own.
    void layOut(Rows entries, double whole, const QRectF &box, int depth)
    {
        std::erase_if(entries, [&](uint32_t entry) { return costOf({entry}) <= 0; });
        std::ranges::stable_sort(entries, std::greater(), [&](uint32_t entry) { return m_tree[entry].cost; });
        Numbers areas;
        for (const uint32_t entry : entries)
            areas.push_back(*m_tree[entry].cost / whole * box.width() * box.height());
        const std::vector<QRectF> boxes = squarify(areas, box);
        for (size_t i = 0; i < boxes.size(); ++i) {
            const Tree::Entry &entry = m_tree[entries[i]];
            const bool isChain = entry.kind == NodeKind::Layer && entry.children.size() == 1 &&
                                 !m_analysis->profile().layersArePartial && entries[i] != m_top;
            const bool opens = depth < 4 && !isChain && costOf(entry.children) > 0;
            const bool hasHeading = boxes[i].width() > 50 && boxes[i].height() > 2.5 * m_line;
            if (hasHeading || !opens || entry.node)
                m_tiles.push_back({entries[i], boxes[i], depth, opens && hasHeading});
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

FigurePtr treemapFigure(const AnalysisPtr &analysis, const std::shared_ptr<const Colours> &colours,
                        std::optional<Grouping> grouping)
{
    return std::make_shared<TreemapFigure>(analysis, colours,
                                           grouping ? *grouping : naturalGrouping(analysis->profile()));
}

} // namespace layerscope
