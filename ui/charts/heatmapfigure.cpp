#include "ui/charts/heatmapfigure.h"

#include "ui/style/colours.h"
#include "ui/style/text.h"

#include <QPainter>

namespace layerscope {

namespace {

constexpr int naturalRowHeight = 22;
constexpr int padding = 6;

class HeatmapFigure : public Figure
{
public:
    explicit HeatmapFigure(HeatmapData data) : m_data(std::move(data))
    {
        title = plain(m_data.title);
        subtitle = plain(m_data.subtitle);
        naturalSize.setHeight(naturalRowHeight * (static_cast<int>(m_data.rows.size()) + 1));
        for (const HeatmapData::Row &row : m_data.rows)
            m_greatest = std::max(m_greatest, std::ranges::max(row.values));
    }

    void paint(QPainter &painter, const QRect &area, const Theme &theme, const IsSelected &isSelected) override
    {
        layOut(area, painter.fontMetrics());
        painter.setPen(theme.muted);
        const QRectF heading(area.left(), area.top(), area.width(), m_cells.top() - area.top());
        for (size_t column = 0; column < m_data.columns.size(); ++column)
            drawIfItFits(painter, cellIn(heading, column), plain(m_data.columns[column]));
        painter.drawText(heading, Qt::AlignRight | Qt::AlignVCenter, plain(m_data.remarkHeading));
        for (size_t i = 0; i < m_data.rows.size(); ++i) {
            if (isSelected(m_data.rows[i].subjects))
                painter.fillRect(bandOf(i), theme.selection);
            paintRow(painter, m_data.rows[i], bandOf(i), theme);
        }
    }

    std::optional<Hit> hitAt(QPoint point) const override
    {
        for (size_t i = 0; i < m_data.rows.size(); ++i) {
            if (!bandOf(i).contains(point))
                continue;
            const HeatmapData::Row &row = m_data.rows[i];
            Names lines;
            for (size_t column = 0; column < row.values.size(); ++column)
                lines.push_back(m_data.columns[column] + ": " + formatQuantity(row.values[column], m_data.unit));
            lines.push_back(m_data.remarkHeading + ": " + row.remark);
            return Hit{.subjects = row.subjects, .toolTip = toolTipOf(row.label, lines)};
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
        for (const HeatmapData::Row &row : m_data.rows)
            labelWidth = std::max(labelWidth, metrics.horizontalAdvance(plainShort(row.label)));
        labelWidth = std::min(labelWidth, area.width() / 3) + 2 * padding;
        m_area = area;
        m_cells = area.adjusted(labelWidth, metrics.height() + 4,
                                -metrics.horizontalAdvance(plain(m_data.remarkHeading)) - padding, 0);
        m_cells.setHeight(std::min(m_cells.height(), tallestRow * static_cast<double>(m_data.rows.size())));
    }

    QRectF bandOf(size_t row) const
    {
        const double height = m_cells.height() / static_cast<double>(m_data.rows.size());
        return {m_area.left(), m_cells.top() + static_cast<double>(row) * height, m_area.width(), height};
    }

    QRectF cellIn(const QRectF &band, size_t column) const
    {
        const double width = m_cells.width() / static_cast<double>(m_data.columns.size());
        return {m_cells.left() + static_cast<double>(column) * width, band.top(), width - 1, band.height() - 1};
    }

    static void drawIfItFits(QPainter &painter, const QRectF &box, const QString &text)
    {
        if (painter.fontMetrics().horizontalAdvance(text) < box.width())
            painter.drawText(box, Qt::AlignCenter, text);
    }

    void paintRow(QPainter &painter, const HeatmapData::Row &row, const QRectF &band, const Theme &theme) const
    {
        const QRectF label(band.topLeft(), QPointF(m_cells.left() - padding, band.bottom()));
        painter.setPen(theme.text);
        painter.drawText(
            label, Qt::AlignRight | Qt::AlignVCenter,
            painter.fontMetrics().elidedText(plainShort(row.label), Qt::ElideMiddle, static_cast<int>(label.width())));
        painter.drawText(band, Qt::AlignRight | Qt::AlignVCenter, plain(row.remark));
        for (size_t column = 0; column < row.values.size(); ++column) {
            const auto heat =
                static_cast<float>(std::clamp(quotient(row.values[column], m_greatest).value_or(0), 0.0, 1.0));
            const QColor fill = blend(theme.stripe, Colours::ofSeries(4), heat);
            const QRectF cell = cellIn(band, column);
            painter.fillRect(cell, fill);
            painter.setPen(fill.lightnessF() > 0.45F ? Colours::ink() : theme.text);
            drawIfItFits(painter, cell, quantity(row.values[column], m_data.unit));
        }
    }

    HeatmapData m_data;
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
