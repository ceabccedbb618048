#include "ui/charts/plotfigure.h"

#include "ui/charts/barfigure.h"
#include "ui/charts/chartcanvas.h"
#include "ui/text.h"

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

    std::optional<Hit> hitAt(QPoint position) const override
    {
        std::optional<Hit> hit;
        double nearest = 14;
        for (const PlotData::Series &series : m_canvas ? m_data.series : m_none) {
            for (const PlotData::Point &point : series.points) {
                const double distance = QLineF(pixelOf(point), position).length() + (point.subjects.empty() ? 3 : 0);
                if (distance >= nearest)
                    continue;
                nearest = distance;
                const auto line = [](const PlotData::Scale &scale, double value) {
                    return scale.label + ": " + quantity(value, scale.unit).toStdString();
                };
                hit = Hit{point.subjects, toolTipOf(point.label.empty() ? series.name : point.label,
                                                    {point.label.empty() ? "" : series.name, line(m_data.x, point.x),
                                                     line(m_data.y, point.y)})};
            }
        }
        return hit;
    }

    std::vector<QPoint> stops() const override
    {
        std::vector<QPoint> points;
        for (const PlotData::Series &series : m_canvas ? m_data.series : m_none) {
            for (const PlotData::Point &point : series.points) {
                if (!point.subjects.empty())
                    points.push_back(pixelOf(point).toPoint());
            }
        }
        std::ranges::stable_sort(points, {}, &QPoint::x);
        return points;
    }

private:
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
        return m_canvas->addValueAxis(side, isTimeAxis ? least : std::min(least, 0.0),
                                      greatest * (isTimeAxis ? 1 : 1.04), scale.label, scale.unit);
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
            series->setPen(source.style == Style::Dots
                               ? QPen(m_colours[i].darker(140), 0.8)
                               : QPen(m_colours[i], 1.6, source.style == Style::Guide ? Qt::DashLine : Qt::SolidLine));
            m_canvas->add(series);
        }
    }

    PlotData m_data;
    const std::vector<PlotData::Series> m_none;
    std::vector<QColor> m_colours;
    std::unique_ptr<ChartCanvas> m_canvas;
    QPointF m_divisors;
};

} // namespace

FigurePtr plotFigure(PlotData data, const Colours &colours)
{
    return std::make_shared<PlotFigure>(std::move(data), colours);
}

FigurePtr sequenceFigure(BarData data, const Colours &colours)
{
    constexpr size_t mostBars = 120;
    return data.categories.size() > mostBars ? plotFigure(asLines(data), colours) : barFigure(std::move(data), colours);
}

} // namespace layerscope
