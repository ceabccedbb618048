#include "ui/charts/plotfigure.h"

#include "ui/charts/barfigure.h"
#include "ui/charts/chartcanvas.h"
#include "ui/style/text.h"

#include <QLineSeries>
#include <QPainter>
#include <QScatterSeries>

namespace layerscope {

namespace {

using Style = PlotData::Series::Style;

class PlotFigure : public Figure
{
public:
    PlotFigure(PlotData data, const Colours &colours) : m_data(std::move(data))
    {
        title = plain(m_data.title);
        subtitle = plain(m_data.subtitle);
        for (const PlotData::Series &series : m_data.series) {
            m_colours.push_back(series.style == Style::Guide
                                    ? QColor(Qt::gray)
                                    : seriesColour(series.name, m_colours.size(), m_data.colourBy, colours));
            if (!series.name.empty())
                legend.push_back({plainShort(series.name), m_colours.back()});
        }
    }

    void paint(QPainter &painter, const QRect &area, const Theme &theme, const IsSelected &isSelected) override
    {
        if (!m_canvas || !m_canvas->fits(area, theme))
            build(area, theme, painter.font());
        m_canvas->render(painter);
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(theme.accent, 2));
        for (const PlotData::Series &series : m_data.series) {
            const double radius = series.style == Style::Dots ? 7 : 3;
            for (const PlotData::Point &point : series.points) {
                if (!point.subjects.empty() && isSelected(point.subjects))
                    painter.drawEllipse(pixelOf(point), radius, radius);
            }
        }
        if (m_data.callOut) {
            const QPointF at = pixelOf(*m_data.callOut);
            const QString label = plain(m_data.callOut->label);
            const int width = painter.fontMetrics().horizontalAdvance(label);
            painter.setPen(theme.text);
            painter.drawEllipse(at, 4, 4);
            const int height = painter.fontMetrics().height();
            const QRectF box(std::max<double>(m_canvas->plot().left() + 4,
                                              std::min<double>(at.x() - width / 2.0, area.right() - width - 4)),
                             at.y() - height - 6, width + 4, height);
            painter.fillRect(box, theme.base);
            painter.drawText(box, Qt::AlignCenter, label);
        }
        painter.restore();
    }

    bool usesQtCharts() const override { return true; }

    std::optional<Hit> hitAt(QPoint position) const override
    {
        if (!m_canvas)
            return std::nullopt;
        std::optional<Hit> hit;
        double nearest = 14;
        for (const PlotData::Series &series : m_data.series) {
            for (const PlotData::Point &point : series.points) {
                // Of two points equally near, the one that can be selected wins.
                const double distance = QLineF(pixelOf(point), position).length() + (point.subjects.empty() ? 3 : 0);
                if (distance >= nearest)
                    continue;
                nearest = distance;
                hit = Hit{.subjects = point.subjects, .toolTip = toolTipFor(series, point)};
            }
        }
        return hit;
    }

    std::vector<QPoint> stops() const override
    {
        if (!m_canvas)
            return {};
        std::vector<QPoint> points;
        for (const PlotData::Series &series : m_data.series) {
            for (const PlotData::Point &point : series.points) {
                if (!point.subjects.empty())
                    points.push_back(pixelOf(point).toPoint());
            }
        }
        std::ranges::stable_sort(points, {}, &QPoint::x);
        return points;
    }

private:
    QString toolTipFor(const PlotData::Series &series, const PlotData::Point &point) const
    {
        const std::string x = m_data.x.label + ": " + formatQuantity(point.x, m_data.x.unit);
        const std::string y = m_data.y.label + ": " + formatQuantity(point.y, m_data.y.unit);
        if (point.label.empty())
            return toolTipOf(series.name, {x, y});
        return toolTipOf(point.label, {series.name, x, y});
    }

    static QPen penFor(Style style, const QColor &colour)
    {
        if (style == Style::Dots)
            return {colour.darker(140), 0.8};
        return {colour, 1.6, style == Style::Guide ? Qt::DashLine : Qt::SolidLine};
    }

    QPointF valueOf(const PlotData::Point &point) const { return {point.x / m_divisors.x(), point.y / m_divisors.y()}; }
    QPointF pixelOf(const PlotData::Point &point) const { return m_canvas->toPixel(valueOf(point)); }

    double addAxis(Qt::Alignment side, const PlotData::Scale &scale, double PlotData::Point::*member)
    {
        double least = std::numeric_limits<double>::max();
        double greatest = std::numeric_limits<double>::lowest();
        for (const PlotData::Series &series : m_data.series) {
            for (const PlotData::Point &point : series.points) {
                least = std::min(least, point.*member);
                greatest = std::max(greatest, point.*member);
            }
        }
        if (scale.isLogarithmic) {
            m_canvas->addLogAxis(side, std::clamp(least, 1e-12, 1e30), std::clamp(greatest, 1e-12, 1e30), scale.label);
            return 1;
        }
        const bool isTimeAxis = side == Qt::AlignBottom && m_data.series.front().style == Style::Line;
        if (isTimeAxis)
            return m_canvas->addValueAxis(side, least, greatest, scale.label, scale.unit);
        return m_canvas->addValueAxis(side, std::min(least, 0.0), greatest * 1.04, scale.label, scale.unit);
    }

    void build(const QRect &area, const Theme &theme, const QFont &font)
    {
        m_canvas = std::make_unique<ChartCanvas>(area, area.adjusted(66, 18, -20, -42), theme, font);
        m_divisors = {addAxis(Qt::AlignBottom, m_data.x, &PlotData::Point::x),
                      addAxis(Qt::AlignLeft, m_data.y, &PlotData::Point::y)};
        for (size_t i = 0; i < m_data.series.size(); ++i) {
            const PlotData::Series &source = m_data.series[i];
            QXYSeries *series =
                source.style == Style::Dots ? static_cast<QXYSeries *>(new QScatterSeries) : new QLineSeries;
            QList<QPointF> points;
            for (const PlotData::Point &point : source.points)
                points << valueOf(point);
            series->replace(points);
            series->setMarkerSize(source.points.size() > 500 ? 5 : 9);
            series->setBrush(m_colours[i]);
            series->setPen(penFor(source.style, m_colours[i]));
            m_canvas->add(series);
        }
    }

    PlotData m_data;

    std::vector<QColor> m_colours;
    std::unique_ptr<ChartCanvas> m_canvas;
    QPointF m_divisors;
};

} // namespace

FigurePtr plotFigure(PlotData data, const Colours &colours)
{
    return std::make_shared<PlotFigure>(std::move(data), colours);
}

} // namespace layerscope
