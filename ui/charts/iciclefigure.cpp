#include "ui/charts/iciclefigure.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/present/blocktext.h"
#include "ui/style/colours.h"
#include "ui/style/text.h"

#include <QPainter>

#include <ranges>

namespace layerscope {

namespace {

class IcicleFigure : public Figure
{
public:
    explicit IcicleFigure(IcicleData data) : m_analysis(std::move(data.analysis)), m_tree(std::move(data.tree))
    {
        title = plain(data.title);
        subtitle = plain(data.subtitle);
        legend = legendOf(m_tree.passes);
        constexpr int naturalWidth = 1200;
        constexpr int naturalRow = 46;
        constexpr int mostNaturalRows = 14;
        layOut(naturalWidth);
        naturalSize = {naturalWidth, naturalRow * std::min(m_rowCount, mostNaturalRows)};
    }

    void paint(QPainter &painter, const QRect &area, const Theme &theme, const IsSelected &isSelected) override
    {
        m_line = painter.fontMetrics().height();
        m_area = area;
        layOut(area.width());
        const int strip = m_tree.passes.empty() ? 0 : stripHeight;
        m_rowHeight = std::clamp(area.height() / std::max(1, m_rowCount), m_line + 3 + strip, 3 * m_line);
        std::erase_if(m_bars, [&](const Bar &bar) { return (bar.row + 1) * m_rowHeight > area.height(); });

        painter.save();
        for (const Bar &bar : m_bars)
            paintBar(painter, theme, bar);
        outlineSelection(painter, theme, isSelected);
        painter.restore();
    }

    std::optional<Hit> hitAt(QPoint point) const override
    {
        const Bar *bar = barAt(point);
        if (!bar)
            return std::nullopt;
        Names lines = linesAbout(*m_analysis, m_tree, bar->entry);
        lines.emplace_back(bar->isAbove || bar->entry == m_top ? "Double-click to zoom out"
                                                               : "Double-click to zoom in");
        return Hit{.subjects = m_tree.table.subjectsOf(bar->entry),
                   .toolTip = toolTipOf(m_tree[bar->entry].name, lines)};
    }

    std::vector<QPoint> stops() const override
    {
        std::vector<QPoint> points(m_bars.size());
        std::ranges::transform(m_bars, points.begin(),
                               [this](const Bar &bar) { return boxOf(bar).center().toPoint(); });
        return points;
    }

    bool activate(QPoint point) override
    {
        const Bar *bar = barAt(point);
        if (!bar)
            return false;
        m_top = bar->isAbove || bar->entry == m_top ? m_tree[m_top].parent : bar->entry;
        return true;
    }

private:
    static constexpr int stripHeight = 5;

    struct Bar {
        uint32_t entry;
        int row;
        double left;
        double width;
        /// It lies around the zoomed one, so its width means nothing.
        bool isAbove = false;
    };

    double costOf(uint32_t entry) const { return std::max(0.0, m_tree[entry].cost.value_or(0)); }

    void layOut(double width)
    {
        m_bars.clear();
        m_rowCount = 0;
        if (m_top == Tree::noParent)
            return addBars(m_tree.roots, 0, {.entry = m_top, .row = -1, .left = 0, .width = width});
        const uint32_t above = m_tree[m_top].parent;
        if (above != Tree::noParent)
            m_bars.push_back({.entry = above, .row = 0, .left = 0, .width = width, .isAbove = true});
        addBars({m_top}, 0, {.entry = above, .row = static_cast<int>(m_bars.size()) - 1, .left = 0, .width = width});
    }

    /// What `whole` has beyond the entries' costs stays empty: that is their parent's own.
    void addBars(Rows entries, double whole, Bar parent)
    {
        std::ranges::stable_sort(entries, std::greater(), [this](uint32_t entry) { return costOf(entry); });
        double sum = 0;
        for (const uint32_t entry : entries)
            sum += costOf(entry);
        double left = parent.left;
        for (const uint32_t entry : entries) {
            const double width = parent.width * quotient(costOf(entry), std::max(whole, sum)).value_or(0);
            if (width < 1)
                return;
            const Bar bar{.entry = entry, .row = parent.row + 1, .left = left, .width = width};
            m_bars.push_back(bar);
            m_rowCount = std::max(m_rowCount, bar.row + 1);
            // An executed layer's operator and tactic would only show the same work again.
            const bool isWhole = m_tree[entry].kind == NodeKind::Layer && entry != m_top;
            if (!isWhole)
                addBars(m_tree[entry].children, costOf(entry), bar);
            left += width;
        }
    }

    /// Only the outermost bar is outlined, since a block selects all that is in it. A row stands for its instances.
    void outlineSelection(QPainter &painter, const Theme &theme, const IsSelected &isSelected) const
    {
        const Hierarchy &blocks = m_analysis->blockMap().blocks;
        const auto isChosen = [&](BlockId block) { return isSelected({Ref(m_analysis->profile().id, block)}); };
        const bool hasChosenBlock = std::ranges::any_of(
            *m_tree.entries, [&](const Tree::Entry &entry) { return entry.block && isChosen(entry.block); });
        const auto isLit = [&](uint32_t index) {
            const Tree::Entry &entry = m_tree[index];
            if (hasChosenBlock)
                return entry.block && std::ranges::any_of(blocks[entry.block].instances, isChosen);
            return isSelected(entry.modules) ||
                   (entry.kind != NodeKind::Group && isSelected(m_tree.table.subjectsOf(index)));
        };
        painter.setPen(QPen(theme.text, 2));
        std::vector<bool> liesInLit(m_tree.entries->size());
        for (const Bar &bar : m_bars) {
            const uint32_t parent = m_tree[bar.entry].parent;
            const bool isInside = parent != Tree::noParent && liesInLit[parent];
            liesInLit[bar.entry] = isInside || isLit(bar.entry);
            if (liesInLit[bar.entry] && !isInside)
                painter.drawRect(boxOf(bar).adjusted(1, 1, -1, -1));
        }
    }

    QRectF boxOf(const Bar &bar) const
    {
        return {m_area.left() + bar.left, static_cast<double>(m_area.top() + bar.row * m_rowHeight),
                bar.width > 3 ? bar.width - 1 : bar.width, m_rowHeight - 1.0};
    }

    const Bar *barAt(QPoint point) const
    {
        const auto bar = std::ranges::find_if(
            m_bars, [&](const Bar &any) { return boxOf(any).adjusted(-0.5, 0, 0.5, 0).contains(point); });
        return bar == m_bars.end() ? nullptr : &*bar;
    }

    bool hasFamilyColour(const Tree::Entry &entry) const { return entry.family && m_tree.passes.empty(); }

    /// Blocks are of one calm colour, and the work in them grey, which leaves the legend's colours to the passes. In a
    /// run without passes, those are the families'.
    QColor fillOf(const Tree::Entry &entry, const Theme &theme) const
    {
        if (hasFamilyColour(entry))
            return Colours::ofFamily(*entry.family);
        if (!entry.block || m_analysis->blockMap().blocks[entry.block].source == BlockSource::Unplaced)
            return blend(theme.base, Colours::neutral(), 0.35F);
        return blend(theme.base, Colours::ofBlock(), theme.dark ? 0.55F : 0.42F);
    }

    void paintBar(QPainter &painter, const Theme &theme, const Bar &bar) const
    {
        const Tree::Entry &entry = m_tree[bar.entry];
        QRectF box = boxOf(bar);
        painter.fillRect(box, bar.isAbove ? theme.stripe : fillOf(entry, theme));
        if (!m_tree.passes.empty() && entry.block && !bar.isAbove) {
            box.setHeight(box.height() - stripHeight);
            QRectF part(box.left(), box.bottom(), 0, stripHeight);
            for (const Pass pass : m_tree.passes) {
                part = {part.right(), part.top(), box.width() * entry.passes.of(pass) / costOf(bar.entry),
                        part.height()};
                painter.fillRect(part, Colours::ofPass(pass));
            }
        }
        // A name cut to a letter or two says nothing.
        const int narrowestLabelled = 8 + std::min(painter.fontMetrics().horizontalAdvance(plainShort(entry.name)), 50);
        if (box.width() < narrowestLabelled)
            return;

        const QFontMetrics metrics = painter.fontMetrics();
        const QRectF text = box.adjusted(4, 0, -3, 0);
        const QString share = quantity(percentOf(entry.cost, m_tree.whole), Unit::Percent);
        QString figures = share + u" · "_s + quantity(entry.cost, m_tree.cost.unit);
        QString label = (bar.isAbove ? u"↑ "_s : QString()) + plainShort(entry.name);
        const bool hasSecondLine = box.height() >= 2 * m_line;
        const double room = text.width() - (hasSecondLine ? 0 : metrics.horizontalAdvance(label + u"  "_s));
        if (metrics.horizontalAdvance(figures) > room)
            figures = share;
        label = metrics.elidedText(label,
                                   entry.kind == NodeKind::Operator || (entry.block && contains(entry.name, "."))
                                       ? Qt::ElideLeft
                                       : Qt::ElideRight,
                                   static_cast<int>(text.width()));
        if (metrics.horizontalAdvance(figures) <= room)
            label += (hasSecondLine ? u"\n"_s : u"  "_s) + figures;
        painter.setPen(hasFamilyColour(entry) && !bar.isAbove ? Colours::ink() : theme.text);
        painter.drawText(text, Qt::AlignVCenter, label);
    }

    AnalysisPtr m_analysis;

    Tree m_tree;
    uint32_t m_top = Tree::noParent;

    // As last laid out. Parents come first.
    std::vector<Bar> m_bars;
    int m_rowCount = 0;
    QRect m_area;
    int m_rowHeight = 0;
    int m_line = 0;
};

} // namespace

FigurePtr icicleFigure(IcicleData data)
{
    return std::make_shared<IcicleFigure>(std::move(data));
}

} // namespace layerscope
