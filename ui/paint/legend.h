#pragma once

#include "core/analysis/blocks/landmarks.h"
#include "core/analysis/families.h"
#include "core/analysis/host/gaps.h"
#include "ui/style/theme.h"

#include <QFont>
#include <QPainter>
#include <QWidget>

#include <set>
#include <vector>

namespace layerscope {

struct LegendEntry {
    QString label;
    QColor colour;
};
using Legend = std::vector<LegendEntry>;

/// Wraps within the area's width, and gives the height used. Without a painter it only measures.
int drawLegend(QPainter *painter, const QFont &font, const QRect &area, const Legend &legend, const Theme &theme);

Legend legendOf(const std::vector<Pass> &passes);
Legend legendOf(const std::vector<Family> &families);
Legend legendOf(const std::set<GapCause> &causes);

/// A legend on its own, in one line or as many as it needs. It hides while it is empty.
class LegendBar : public QWidget
{
public:
    LegendBar() { hide(); }

    void setLegend(Legend legend, const QString &heading = {});
    const Legend &legend() const { return m_legend; }

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    QRect area() const { return rect().adjusted(4 + fontMetrics().horizontalAdvance(m_heading), 2, -4, 0); }
    void fitHeight();

    Legend m_legend;
    QString m_heading;
};

} // namespace layerscope
