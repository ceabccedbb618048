#include "ui/charts/heatmapfigure.h"

#include "ui/style/colours.h"
#include "ui/style/text.h"

#include <QPainter>

namespace layerscope {

namespace {

constexpr int naturalRowHeight = 22;
constexpr int tallestPicture = 1100;
constexpr int padding = 6;

class HeatmapFigure : public Figure
{
public:
    explicit HeatmapFigure(HeatmapData data) : m_data(std::move(data))
    {
        title = plain(m_data.title);
        subtitle = plain(m_data.subtitle);
        naturalSize.setHeight(std::min(tallestPicture, naturalRowHeight * (static_cast<int>(m_data.rows.size()) + 1)));
        Numbers greatest;
        for (const HeatmapData::Row &row : m_data.rows)
            greatest.push_back(std::ranges::max(row.values).value_or(0));
        m_paintOrder.resize(greatest.size());
        std::iota(m_paintOrder.begin(), m_paintOrder.end(), 0);
        std::ranges::stable_sort(m_paintOrder, {}, [&](size_t row) { return greatest[row]; });
        if (!greatest.empty())
            m_greatest = greatest[m_paintOrder.back()];
    }

    void paint(QPainter &painter, const QRect &area, const Theme &theme, const IsSelected &isSelected) override
    {
        layOut(area, painter.fontMetrics());
        painter.setPen(theme.muted);
        const QRectF heading(area.left(), area.top(), area.width(), m_cells.top() - area.top());
        paintColumnLabels(painter, heading);
        painter.drawText(heading, Qt::AlignRight | Qt::AlignVCenter, plain(m_data.remarkHeading));
        for (const size_t i : m_paintOrder) {
            if (isSelected(m_data.rows[i].subjects))
                painter.fillRect(bandOf(i), theme.selection);
            paintCells(painter, m_data.rows[i], bandOf(i), theme);
        }
        paintRowLabels(painter, theme);
    }

    std::optional<Hit> hitAt(QPoint point) const override
    {
        for (size_t i = 0; i < m_data.rows.size(); ++i) {
            if (!bandOf(i).contains(point))
                continue;
            const HeatmapData::Row &row = m_data.rows[i];
            Names lines;
            constexpr size_t mostLines = 16;
            for (size_t column = 0; column < row.values.size(); ++column) {
                const QRectF cell = cellIn(bandOf(i), column);
                if (row.values.size() <= mostLines ||
                    (point.x() >= cell.left() && point.x() < cell.left() + columnWidth()))
                    lines.push_back(m_data.columns[column] + ": " + formatQuantity(row.values[column], m_data.unit));
            }
            lines.push_back(m_data.remarkHeading + ": " + row.remark);
            return Hit{.subjects = row.subjects, .toolTip = toolTipOf(row.label, lines), .index = i};
        }
        return std::nullopt;
    }

    std::vector<QPoint> stops() const override
    {
        std::vector<QPoint> points(m_data.rows.size());
        for (size_t i = 0; i < points.size(); ++i)
            points[i] = bandOf(i).center().toPoint();
        return points;
    }

private:
    void layOut(const QRect &area, const QFontMetrics &metrics)
    {
        constexpr int tallestRow = 34;
        int labelWidth = 0;
        for (const HeatmapData::Row &row : m_data.rows) // With room for bold type.
            labelWidth =
                std::max(labelWidth, metrics.horizontalAdvance(plainShort(row.label)) * (row.standsOut ? 12 : 10) / 10);
        labelWidth = std::min(labelWidth, area.width() / 3) + 2 * padding;
        m_area = area;
        m_cells = area.adjusted(labelWidth, metrics.height() + 4,
                                -metrics.horizontalAdvance(plain(m_data.remarkHeading)) - 2 * padding, 0);
        m_cells.setHeight(std::min(m_cells.height(), tallestRow * static_cast<double>(m_data.rows.size())));
    }

    QRectF bandOf(size_t row) const
    {
        const double height = m_cells.height() / static_cast<double>(m_data.rows.size());
        return {m_area.left(), m_cells.top() + static_cast<double>(row) * height, m_area.width(), height};
    }

    double columnWidth() const { return m_cells.width() / static_cast<double>(m_data.columns.size()); }

    /// With a line between it and the next, unless they are too small for that.
    QRectF cellIn(const QRectF &band, size_t column) const
    {
        const auto lessLine = [](double size) { return size > 5 ? size - 1 : std::max(size, 1.5); };
        return {m_cells.left() + static_cast<double>(column) * columnWidth(), band.top(), lessLine(columnWidth()),
                lessLine(band.height())};
    }

    void paintColumnLabels(QPainter &painter, const QRectF &heading) const
    {
        double free = m_cells.left() - padding;
        for (size_t column = 0; column < m_data.columns.size(); ++column) {
            const QString label = plain(m_data.columns[column]);
            QRectF box(0, 0, painter.fontMetrics().horizontalAdvance(label) + padding, heading.height());
            box.moveCenter(cellIn(heading, column).center());
            if (box.left() >= free && box.right() <= m_cells.right() + padding) {
                painter.drawText(box, Qt::AlignCenter, label);
                free = box.right();
            }
        }
    }

    void paintCells(QPainter &painter, const HeatmapData::Row &row, const QRectF &band, const Theme &theme) const
    {
        const QFontMetrics metrics = painter.fontMetrics();
        const bool hasRoomForText = band.height() >= metrics.height() - 1 && columnWidth() > 2 * metrics.height();
        for (size_t column = 0; column < row.values.size(); ++column) {
            const Number value = row.values[column];
            const auto heat = static_cast<float>(std::clamp(quotient(value, m_greatest).value_or(0), 0.0, 1.0));
            const QColor fill = value ? blend(theme.window, Colours::ofSeries(4), heat) : theme.base;
            const QRectF cell = cellIn(band, column);
            painter.fillRect(cell, fill);
            if (!hasRoomForText)
                continue;
            painter.setPen(fill.lightnessF() > 0.45F ? Colours::ink() : theme.text);
            if (const QString text = quantity(value, m_data.unit); metrics.horizontalAdvance(text) < cell.width())
                painter.drawText(cell, Qt::AlignCenter, text);
        }
    }

    /// As many as have room, and first those that stand out.
    void paintRowLabels(QPainter &painter, const Theme &theme) const
    {
        const QFont usual = painter.font();
        const double line = painter.fontMetrics().height() - 2;
        std::vector<double> taken;
        painter.setPen(theme.text);
        for (const bool standsOut : {true, false}) {
            QFont font = usual;
            font.setBold(standsOut);
            painter.setFont(font);
            for (size_t i = 0; i < m_data.rows.size(); ++i) {
                const HeatmapData::Row &row = m_data.rows[i];
                const double middle = bandOf(i).center().y();
                if (row.standsOut != standsOut ||
                    std::ranges::any_of(taken, [&](double y) { return std::abs(y - middle) < line; }))
                    continue;
                taken.push_back(middle);
                const QRectF band(m_area.left(), middle - line, m_area.width(), 2 * line);
                const QRectF label(band.topLeft(), QPointF(m_cells.left() - padding, band.bottom()));
                painter.drawText(label, Qt::AlignRight | Qt::AlignVCenter,
                                 painter.fontMetrics().elidedText(plainShort(row.label), Qt::ElideMiddle,
                                                                  static_cast<int>(label.width())));
                painter.drawText(band, Qt::AlignRight | Qt::AlignVCenter, plain(row.remark));
            }
        }
    }

    HeatmapData m_data;
    /// The hottest rows come last, so that they show where rows are thinner than a pixel.
    std::vector<size_t> m_paintOrder;
    double m_greatest = 0;
    QRectF m_area;
    QRectF m_cells;
};

} // namespace

FigurePtr heatmapFigure(HeatmapData data)
{
    return std::make_shared<HeatmapFigure>(std::move(data));
}

} // namespace layerscope
