#pragma once

#include "core/support/quantities.h"
#include "ui/style/theme.h"

#include <QFont>
#include <QRect>

#include <memory>

class QAbstractAxis;
class QAbstractSeries;
class QChart;
class QGraphicsScene;
class QPainter;

namespace layerscope {

/// A QChart in a scene of its own, which renders at any size without ever being shown.
class ChartCanvas
{
public:
    /// `plot` lies within `area`; the margin between them is for the axes.
    ChartCanvas(const QRect &area, const QRect &plot, const Theme &theme, const QFont &font);
    ~ChartCanvas();

    bool fits(const QRect &area, const Theme &theme) const { return area == m_area && &theme == &m_theme; }
    const QRect &plot() const { return m_plot; }

    /// Adds an axis with round ticks in one unit. Gives the divisor that turns values into that unit.
    double addValueAxis(Qt::Alignment side, double least, double greatest, const std::string &label, Unit unit);
    /// The same over powers of ten.
    void addLogAxis(Qt::Alignment side, double least, double greatest, const std::string &label);
    /// Without labels, which Qt would merge or cut to "..."; the figure draws them.
    void addCategoryAxis(Qt::Alignment side, size_t count);
    /// Takes the series over, and attaches it to the axes.
    void add(QAbstractSeries *series);

    QPointF toPixel(QPointF value) const;
    QPointF toValue(QPointF pixel) const;
    void render(QPainter &painter);

private:
    void addAxis(QAbstractAxis *axis, Qt::Alignment side, const std::string &label);

    QRect m_area;
    QRect m_plot;
    const Theme &m_theme;
    QFont m_font;
    std::unique_ptr<QGraphicsScene> m_scene;
    QChart *m_chart;
    std::vector<std::pair<Qt::Alignment, QString>> m_titles;
};

} // namespace layerscope
