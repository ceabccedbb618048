#include "ui/charts/plotfigure.h"

#include "core/support/containers.h"
#include "ui/charts/barfigure.h"
#include "ui/charts/chartcanvas.h"
#include "ui/charts/densemarks.h"
#include "ui/charts/sizeddots.h"
#include "ui/style/text.h"

#include <QLineSeries>
#include <QPainter>
#include <QScatterSeries>

namespace layerscope {

namespace {

using Style = PlotData::Series::Style;

/// Qt Charts draws up to this many dots, and points of lines, in a few frames' time.
constexpr size_t mostDots = 500;
constexpr size_t mostLinePoints = 4000;

/// A ceiling is named after its precision, or grey.
QColor guideColour(std::string_view name)
{
    return Colours::ofPrecision(before(name, ",")).darker(135);
}

/// For a line that starts inside the rectangle and is carried on beyond its end.
QPointF whereItLeaves(const QLineF &line, const QRectF &rect)
{
    double reach = std::numeric_limits<double>::max();
    if (line.dx() != 0)
        reach = ((line.dx() > 0 ? rect.right() : rect.left()) - line.x1()) / line.dx();
    if (line.dy() != 0)
        reach = std::min(reach, ((line.dy() > 0 ? rect.bottom() : rect.top()) - line.y1()) / line.dy());
    return line.isNull() ? line.p2() : line.pointAt(reach);
}

class PlotFigure : public Figure
{
public:
    PlotFigure(PlotData data, const Colours &colours) : m_data(std::move(data))
    {
        title = plain(m_data.title);
        subtitle = plain(m_data.subtitle);
        for (const PlotData::Series &series : m_data.series) {
            m_colours.push_back(series.style == Style::Guide
                                    ? guideColour(series.name)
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
        for (size_t i = 0; i < m_drawn.size(); ++i)
            fill(painter, m_drawn[i].marks, m_colours[i]);
        paintSizedDots(painter, m_sizedDots, m_guides, m_canvas->plot(), theme);
        markSelection(painter, theme.accent, isSelected);
        painter.setRenderHint(QPainter::Antialiasing);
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
        const PlotData::Series *series = nullptr;
        const PlotData::Point *point = nullptr;
        double nearest = 14;
        for (size_t i = 0; i < m_drawn.size(); ++i) {
            for (size_t n = 0; n < m_drawn[i].pixels.size(); ++n) {
                const PlotData::Point &candidate = m_data.series[i].points[n];
                // Of two points equally near, the one that can be selected wins.
                double distance =
                    QLineF(m_drawn[i].pixels[n], position).length() + (candidate.subjects.empty() ? 3 : 0);
                // All of a large dot can be hit.
                if (candidate.weight && distance <= radiusOf(m_data.series[i], candidate))
                    distance = std::min(distance, 6.0);
                if (distance >= nearest)
                    continue;
                nearest = distance;
                series = &m_data.series[i];
                point = &candidate;
            }
        }
        if (!point)
            return std::nullopt;
        return Hit{.subjects = point->subjects, .toolTip = toolTipFor(*series, *point)};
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
    /// A series on the canvas.
    struct Drawn {
        std::vector<QPointF> pixels;
        /// Empty where Qt Charts draws the series.
        QList<QRect> marks;
    };

    static void fill(QPainter &painter, const QList<QRect> &marks, const QColor &colour)
    {
        painter.save();
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawRects(marks);
        painter.restore();
    }

    double radiusOf(const PlotData::Series &series, const PlotData::Point &point) const
    {
        if (point.weight)
            return radiusFor(*point.weight, m_canvas->plot());
        return series.style == Style::Dots ? 4.5 : 0.5;
    }

    /// Among many, those too small for their size to show are drawn as plain marks.
    void addSizedDots(size_t index, bool areDense)
    {
        constexpr double leastWeightAmongMany = 0.05;
        const PlotData::Series &series = m_data.series[index];
        std::vector<QPointF> small;
        for (const PlotData::Point &point : series.points) {
            const bool isCrowded = areDense && (point.weight < leastWeightAmongMany || m_sizedDots.size() >= mostDots);
            if (isCrowded && !point.isNamed)
                small.push_back(pixelOf(point));
            else
                m_sizedDots.push_back({.centre = pixelOf(point),
                                       .radius = radiusOf(series, point),
                                       .colour = m_colours[index],
                                       .name = point.isNamed ? plainShort(point.label) : QString()});
        }
        m_drawn[index].marks = denseDots(small);
    }

    void markSelection(QPainter &painter, const QColor &colour, const IsSelected &isSelected) const
    {
        for (size_t i = 0; i < m_drawn.size(); ++i) {
            const PlotData::Series &series = m_data.series[i];
            std::vector<QPointF> selected;
            Numbers radii;
            for (size_t n = 0; n < series.points.size(); ++n) {
                if (series.points[n].subjects.empty() || !isSelected(series.points[n].subjects))
                    continue;
                selected.push_back(m_drawn[i].pixels[n]);
                radii.push_back(radiusOf(series, series.points[n]) + 2.5);
            }
            if (selected.size() > mostDots) {
                fill(painter, denseDots(selected), colour);
                continue;
            }
            painter.save();
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(QPen(colour, 2));
            for (size_t n = 0; n < selected.size(); ++n)
                painter.drawEllipse(selected[n], radii[n], radii[n]);
            painter.restore();
        }
    }

    bool isDense(Style style) const
    {
        size_t count = 0;
        for (const PlotData::Series &series : m_data.series)
            count += series.style == style ? series.points.size() : 0;
        return count > (style == Style::Dots ? mostDots : mostLinePoints);
    }

    QString toolTipFor(const PlotData::Series &series, const PlotData::Point &point) const
    {
        const std::string x = m_data.x.label + ": " + formatQuantity(point.x, m_data.x.unit);
        const std::string y = m_data.y.label + ": " + formatQuantity(point.y, m_data.y.unit);
        if (point.label.empty())
            return toolTipOf(series.name, {x, y});
        Names lines = {series.name, x, y};
        appendAll(lines, point.notes);
        return toolTipOf(point.label, lines);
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
        m_canvas = std::make_unique<ChartCanvas>(area, area.adjusted(m_data.y.isLogarithmic ? 88 : 72, 18, -20, -42),
                                                 theme, font);
        m_divisors = {addAxis(Qt::AlignBottom, m_data.x, &PlotData::Point::x),
                      addAxis(Qt::AlignLeft, m_data.y, &PlotData::Point::y)};
        // Only a series ties the axes to pixels.
        m_canvas->add(new QLineSeries);
        const bool areDotsDense = isDense(Style::Dots);
        const bool areLinesDense = isDense(Style::Line);
        m_drawn.assign(m_data.series.size(), {});
        m_sizedDots.clear();
        m_guides.clear();
        for (size_t i = 0; i < m_data.series.size(); ++i) {
            const PlotData::Series &source = m_data.series[i];
            Drawn &drawn = m_drawn[i];
            for (const PlotData::Point &point : source.points)
                drawn.pixels.push_back(pixelOf(point));
            if (!source.points.empty() && source.points.front().weight)
                addSizedDots(i, areDotsDense);
            else if (source.style == Style::Dots && areDotsDense)
                drawn.marks = denseDots(drawn.pixels);
            else if (source.style == Style::Line && areLinesDense)
                drawn.marks = denseLine(drawn.pixels);
            else if (source.style == Style::Guide && drawn.pixels.size() > 1)
                addGuide(drawn.pixels, m_colours[i]);
            else
                addToChart(valuesOf(source), source.style, m_colours[i]);
        }
    }

    QList<QPointF> valuesOf(const PlotData::Series &series) const
    {
        QList<QPointF> values;
        for (const PlotData::Point &point : series.points)
            values << valueOf(point);
        return values;
    }

    /// A ceiling has no ends, so it is drawn on to the plot's edges.
    void addGuide(std::vector<QPointF> pixels, const QColor &colour)
    {
        const QRectF plot = QRectF(m_canvas->plot()).adjusted(1, 1, -1, -1);
        pixels.front() = whereItLeaves({pixels[1], pixels.front()}, plot);
        pixels.back() = whereItLeaves({pixels[pixels.size() - 2], pixels.back()}, plot);
        QList<QPointF> values = {m_canvas->toValue(pixels.front())};
        for (size_t i = 1; i < pixels.size(); ++i) {
            m_guides << QLineF(pixels[i - 1], pixels[i]);
            values << m_canvas->toValue(pixels[i]);
        }
        addToChart(values, Style::Guide, colour);
    }

    void addToChart(const QList<QPointF> &values, Style style, const QColor &colour)
    {
        QXYSeries *series = style == Style::Dots ? static_cast<QXYSeries *>(new QScatterSeries) : new QLineSeries;
        series->replace(values);
        series->setMarkerSize(9);
        series->setBrush(colour);
        series->setPen(penFor(style, colour));
        m_canvas->add(series);
    }

    PlotData m_data;

    std::vector<QColor> m_colours;
    std::unique_ptr<ChartCanvas> m_canvas;
    std::vector<Drawn> m_drawn;
    std::vector<SizedDot> m_sizedDots;
    QList<QLineF> m_guides;
    QPointF m_divisors;
};

} // namespace

FigurePtr plotFigure(PlotData data, const Colours &colours)
{
    return std::make_shared<PlotFigure>(std::move(data), colours);
}

} // namespace layerscope
