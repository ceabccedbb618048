#include "ui/charts/chartcanvas.h"

#include "core/support/quantities.h"
#include "ui/style/text.h"

#include <QBarCategoryAxis>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLegend>
#include <QLocale>
#include <QLogValueAxis>
#include <QPainter>
#include <QValueAxis>

namespace layerscope {

ChartCanvas::ChartCanvas(const QRect &area, const QRect &plot, const Theme &theme, const QFont &font)
    : m_area(area), m_plot(plot.topLeft(), plot.size().expandedTo({10, 10})), m_theme(theme), m_font(font),
      m_scene(std::make_unique<QGraphicsScene>()), m_chart(new QChart)
{
    m_scene->addItem(m_chart);
    m_chart->legend()->hide();
    m_chart->setLocale(QLocale::English); // For separators between thousands, as in the tables.
    m_chart->setLocalizeNumbers(true);
    m_chart->setBackgroundVisible(false);
    m_chart->setMargins({});
    m_chart->layout()->setContentsMargins(0, 0, 0, 0);
    m_chart->resize(area.size());
    m_chart->setPlotArea(m_plot.translated(-area.topLeft()));
}

ChartCanvas::~ChartCanvas() = default;

void ChartCanvas::addAxis(QAbstractAxis *axis, Qt::Alignment side, const std::string &label)
{
    axis->setLabelsFont(m_font);
    axis->setLabelsColor(m_theme.muted);
    axis->setTruncateLabels(false);
    axis->setLinePenColor(m_theme.border);
    axis->setGridLineColor(blend(m_theme.base, m_theme.border, 0.5F));
    m_chart->addAxis(axis, side);
    m_titles.emplace_back(side, plain(label));
}

double ChartCanvas::addValueAxis(Qt::Alignment side, double least, double greatest, const std::string &label, Unit unit)
{
    constexpr double largest = 1e30;
    least = std::clamp(least, -largest, largest);
    greatest = std::clamp(greatest, least, largest);
    const AxisScale scale = axisScale(std::max(std::abs(least), std::abs(greatest)), unit);
    // Where all values are equal, the axis still needs a length.
    const bool hasSpread = greatest - least > std::abs(least) * 1e-9;
    const double spread = hasSpread ? greatest - least : std::max(std::abs(least), scale.divisor);
    const double length = spread / scale.divisor;
    const int ticks = std::max(2, side == Qt::AlignBottom ? m_plot.width() / 70 : m_plot.height() / 36);
    const double step = std::max(roundStep(length / ticks), unit == Unit::Count ? 1.0 : 1e-9);
    auto *axis = new QValueAxis;
    axis->setRange(least / scale.divisor - (least < 0 ? length * 0.02 : 0), least / scale.divisor + length * 1.02);
    axis->setTickType(QValueAxis::TicksDynamic);
    axis->setTickAnchor(std::ceil(axis->min() / step) * step + 0.0); // Adding 0 keeps "-0" off the axis.
    axis->setTickInterval(step);
    axis->setLabelFormat(u"%."_s + QString::number(std::max(0, static_cast<int>(std::ceil(-std::log10(step) - 1e-9)))) +
                         u'f');
    addAxis(axis, side, scale.unit.empty() ? label : label + " (" + scale.unit + ")");
    return scale.divisor;
}

void ChartCanvas::addLogAxis(Qt::Alignment side, double least, double greatest, const std::string &label)
{
    auto *axis = new QLogValueAxis;
    axis->setRange(std::pow(10, std::floor(std::log10(least) - 0.02)),
                   std::pow(10, std::ceil(std::log10(greatest) + 0.02)));
    axis->setLabelFormat(u"%.8g"_s);
    addAxis(axis, side, label);
}

void ChartCanvas::addCategoryAxis(Qt::Alignment side, size_t count)
{
    auto *axis = new QBarCategoryAxis;
    for (size_t i = 0; i < count; ++i)
        axis->append(QString::number(i));
    axis->setVisible(false);
    m_chart->addAxis(axis, side);
}

void ChartCanvas::add(QAbstractSeries *series)
{
    // Attaching a series would otherwise widen the axes to suit it.
    std::vector<std::function<void()>> restore;
    for (QAbstractAxis *axis : m_chart->axes()) {
        if (auto *linear = qobject_cast<QValueAxis *>(axis))
            restore.emplace_back([linear, min = linear->min(), max = linear->max()] { linear->setRange(min, max); });
    }
    m_chart->addSeries(series);
    for (QAbstractAxis *axis : m_chart->axes())
        series->attachAxis(axis);
    for (const auto &undo : restore)
        undo();
    m_chart->layout()->activate();
}

QPointF ChartCanvas::toPixel(QPointF value) const
{
    return m_chart->mapToPosition(value) + m_area.topLeft();
}

QPointF ChartCanvas::toValue(QPointF pixel) const
{
    return m_chart->mapToValue(pixel - m_area.topLeft());
}

void ChartCanvas::render(QPainter &painter)
{
    m_chart->layout()->activate();
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    m_scene->render(&painter, m_area, QRectF({}, m_area.size()));
    painter.setFont(m_font);
    painter.setPen(m_theme.muted);
    const int line = painter.fontMetrics().height();
    for (const auto &[side, title] : m_titles) {
        const bool below = side == Qt::AlignBottom;
        const int room = below ? m_plot.width() : m_area.height();
        painter.save();
        painter.translate(below ? QPoint(m_plot.center().x(), m_plot.bottom() + line + 9)
                                : QPoint(m_area.left(), m_plot.center().y()));
        painter.rotate(below ? 0 : -90);
        painter.drawText(QRect(-room / 2, 0, room, line), Qt::AlignCenter,
                         painter.fontMetrics().elidedText(title, Qt::ElideMiddle, room));
        painter.restore();
    }
    painter.restore();
}

} // namespace layerscope
