#include "ui/charts/barfigure.h"

#include "ui/charts/chartcanvas.h"
#include "ui/style/text.h"

#include <QBarSet>
#include <QHorizontalBarSeries>
#include <QHorizontalStackedBarSeries>
#include <QPainter>
#include <QStackedBarSeries>

namespace layerscope {
namespace {

constexpr int rowHeight = 20;
constexpr int axisHeight = 42;

QColor verdictColour(std::string_view name)
{
    // None of these is a colour of a kind of work, and the first two differ in lightness as well as in hue.
    static const std::map<std::string_view, QRgb> colours = {{verdict::faster, 0xFF2E9E7A},
                                                             {verdict::slower, 0xFFC2402F},
                                                             {verdict::waiting, 0xFFF2C14E},
                                                             {verdict::added, 0xFFE8A090},
                                                             {verdict::removed, 0xFF9AD4BE}};
    return lookUp(colours, name).value_or(Colours::neutral().rgb());
}

class BarFigure : public Figure
{
public:
    BarFigure(BarData data, const Colours &colours) : m_data(std::move(data))
    {
        title = plain(m_data.title);
        subtitle = plain(m_data.subtitle);
        for (size_t i = 0; i < m_data.series.size(); ++i) {
            BarData::Series &series = m_data.series[i];
            series.values.resize(count());
            QColor colour = colourOfSeries(i, colours);
            if (m_data.tellsSeriesApart && hasElement(m_colours, colour))
                colour = colour.darker(130);
            m_colours.push_back(colour);
            if (m_data.hasLegend && (!series.name.empty() || m_data.series.size() > 1))
                legend.push_back({series.name.empty() ? u"unknown"_s : plainShort(series.name), m_colours.back()});
        }
        if (inRows())
            naturalSize.setHeight(static_cast<int>(count()) * (isStacked() ? 24 : 36) + axisHeight);
    }

    void paint(QPainter &painter, const QRect &area, const Theme &theme, const IsSelected &isSelected) override
    {
        if (!m_canvas || !m_canvas->fits(area, theme))
            build(area, theme, painter.font());
        m_left = area.left();
        for (size_t i = 0; i < count(); ++i) {
            if (isSelected(m_data.categories[i].subjects))
                painter.fillRect(bandOf(i), theme.selection);
        }
        m_canvas->render(painter);
        if (inRows())
            paintRowLabels(painter, theme);
        else
            paintColumnLabels(painter, area, theme);
    }

    bool usesQtCharts() const override { return true; }

    std::optional<Hit> hitAt(QPoint point) const override
    {
        for (size_t i = 0; m_canvas && i < count(); ++i) {
            if (!bandOf(i).contains(point))
                continue;
            const BarData::Category &category = m_data.categories[i];
            Names lines;
            for (const BarData::Series &series : m_data.series) {
                if (series.values[i])
                    lines.push_back((series.name.empty() || m_data.colourBy == ColourBy::Subject ? m_data.valueLabel
                                                                                                 : series.name) +
                                    ": " + quantity(series.values[i], m_data.unit).toStdString());
            }
            lines.push_back(category.note);
            return Hit{.subjects = category.subjects, .toolTip = toolTipOf(category.label, lines)};
        }
        return std::nullopt;
    }

    std::vector<QPoint> stops() const override
    {
        std::vector<QPoint> points(m_canvas ? count() : 0);
        for (size_t i = 0; i < points.size(); ++i)
            points[i] = bandOf(i).center().toPoint();
        return points;
    }

private:
    QColor colourOfSeries(size_t index, const Colours &colours) const
    {
        // Side by side stand a base and a new run.
        if (!isStacked())
            return index == 0 ? Colours::neutral() : Colours::ofBlock();
        if (m_data.colourBy != ColourBy::Subject)
            return seriesColour(m_data.series[index].name, index, m_data.colourBy, colours);
        const Refs &subjects = m_data.categories[index].subjects;
        return (subjects.empty() ? std::nullopt : colours.ofSubject(subjects.front())).value_or(Colours::ofBlock());
    }

    size_t count() const { return m_data.categories.size(); }
    bool inRows() const { return m_data.layout != BarData::Layout::Columns; }
    bool isStacked() const { return m_data.layout != BarData::Layout::RowsSideBySide; }

    Number lengthOf(size_t category) const
    {
        Number length;
        for (const BarData::Series &series : m_data.series) {
            if (isStacked())
                accumulate(length, series.values[category]);
            else
                length = std::max(length, series.values[category]);
        }
        return length;
    }

    QRectF bandOf(size_t category) const
    {
        const QRectF plot = m_canvas->plot();
        if (inRows()) {
            const double height = plot.height() / static_cast<double>(count());
            return {static_cast<double>(m_left), plot.top() + static_cast<double>(category) * height,
                    plot.right() - m_left, height};
        }
        const double width = plot.width() / static_cast<double>(count());
        return {plot.left() + static_cast<double>(category) * width, plot.top(), width, plot.height()};
    }

    QAbstractBarSeries *newSeries() const
    {
        if (!inRows())
            return new QStackedBarSeries;
        if (isStacked())
            return new QHorizontalStackedBarSeries;
        return new QHorizontalBarSeries;
    }

    void build(const QRect &area, const Theme &theme, const QFont &font)
    {
        const QFontMetrics metrics(font);
        double least = 0;
        double greatest = 0;
        int labelWidth = 0;
        for (size_t i = 0; i < count(); ++i) {
            least = std::min(least, lengthOf(i).value_or(0));
            greatest = std::max(greatest, lengthOf(i).value_or(0));
            labelWidth = std::max(labelWidth, metrics.horizontalAdvance(plainShort(m_data.categories[i].label)));
        }
        QRect plot = area.adjusted(62, 8, -10, -axisHeight);
        if (inRows()) {
            // Names stand to the left of the bars, and values to their right.
            plot = area.adjusted(std::min(labelWidth + 14, area.width() / 2), 0,
                                 -metrics.horizontalAdvance(u"−888.8 MB"_s), -axisHeight);
            plot.setHeight(std::min(plot.height(), static_cast<int>(count()) * 2 * rowHeight));
        }
        m_canvas = std::make_unique<ChartCanvas>(area, plot, theme, font);
        m_canvas->addCategoryAxis(inRows() ? Qt::AlignLeft : Qt::AlignBottom, count());
        m_divisor = m_canvas->addValueAxis(inRows() ? Qt::AlignBottom : Qt::AlignLeft, least, greatest,
                                           m_data.valueLabel, m_data.unit);
        QAbstractBarSeries *bars = newSeries();
        bars->setBarWidth(inRows() ? 0.7 : 0.85);
        // Qt counts rows, and the bars within a row, from the bottom.
        for (size_t n = 0; n < m_data.series.size(); ++n) {
            const size_t series = isStacked() ? n : m_data.series.size() - 1 - n;
            auto *set = new QBarSet({});
            QList<double> values;
            for (size_t i = 0; i < count(); ++i)
                values << m_data.series[series].values[inRows() ? count() - 1 - i : i].value_or(0) / m_divisor;
            set->append(values);
            set->setBrush(m_colours[series]);
            set->setPen(QPen(Qt::transparent, 0));
            bars->append(set);
        }
        m_canvas->add(bars);
    }

    void paintRowLabels(QPainter &painter, const Theme &theme) const
    {
        for (size_t i = 0; i < count(); ++i) {
            const QRectF band = bandOf(i);
            QRectF label = band;
            label.setRight(m_canvas->plot().left() - 8);
            painter.setPen(theme.text);
            painter.drawText(label, Qt::AlignRight | Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(plainShort(m_data.categories[i].label), Qt::ElideMiddle,
                                                              static_cast<int>(label.width())));
            painter.setPen(theme.muted);
            const size_t figures = isStacked() ? 1 : m_data.series.size();
            for (size_t n = 0; n < figures; ++n) {
                const Number value = isStacked() ? lengthOf(i) : m_data.series[n].values[i];
                const double x = m_canvas->toPixel({std::max(value.value_or(0), 0.0) / m_divisor, 0}).x() + 5;
                const double height = band.height() * 0.7 / static_cast<double>(figures);
                painter.drawText(
                    QRectF(x, band.top() + band.height() * 0.15 + static_cast<double>(n) * height, 200, height),
                    Qt::AlignVCenter | Qt::TextDontClip, quantity(value, m_data.unit));
            }
        }
    }

    void paintColumnLabels(QPainter &painter, const QRect &area, const Theme &theme) const
    {
        painter.setPen(theme.muted);
        const int line = painter.fontMetrics().height();
        double free = area.left();
        for (size_t i = 0; i < count(); ++i) {
            const QString label = plainShort(m_data.categories[i].label);
            QRectF box(0, m_canvas->plot().bottom() + 5, painter.fontMetrics().horizontalAdvance(label) + 14, line);
            box.moveCenter({bandOf(i).center().x(), box.center().y()});
            if (box.left() >= free && box.right() <= area.right() + 7) {
                painter.drawText(box, Qt::AlignCenter, label);
                free = box.right();
            }
        }
        painter.drawText(QRect(m_canvas->plot().left(), area.bottom() - line, m_canvas->plot().width(), line),
                         Qt::AlignCenter, plain(m_data.categoryLabel));
    }

    BarData m_data;
    std::vector<QColor> m_colours;
    std::unique_ptr<ChartCanvas> m_canvas;
    double m_divisor = 1;
    int m_left = 0;
};

} // namespace

FigurePtr barFigure(BarData data, const Colours &colours)
{
    return std::make_shared<BarFigure>(std::move(data), colours);
}

size_t barsThatFit(int height)
{
    return static_cast<size_t>(std::clamp((height - axisHeight) / rowHeight, 3, 60));
}

QColor seriesColour(const std::string &name, size_t index, ColourBy colourBy, const Colours &colours)
{
    if (name == restSeries)
        return Colours::neutral();
    if (colourBy == ColourBy::Verdict)
        return verdictColour(name);
    if (colourBy == ColourBy::Cause)
        return Colours::ofCause(*std::ranges::find(allGapCauses, name, [](GapCause cause) { return titleOf(cause); }));
    if (colourBy == ColourBy::Operator)
        return Colours::ofOperatorCalled(name, index);
    if (colourBy == ColourBy::Stage)
        return Colours::ofStage(name, index);
    if (colourBy == ColourBy::Series || (colourBy == ColourBy::Type && colours.types().empty()))
        return name.empty() ? Colours::ofBlock() : Colours::ofSeries(index);
    return colourBy == ColourBy::Type ? colours.ofType(name) : Colours::ofPrecision(name);
}

} // namespace layerscope
