#include "ui/paint/legend.h"

#include "ui/style/colours.h"
#include "ui/style/text.h"

#include <QFontMetrics>

#include <algorithm>

namespace layerscope {

int drawLegend(QPainter *painter, const QFont &font, const QRect &area, const Legend &legend, const Theme &theme)
{
    constexpr size_t mostEntries = 14;
    constexpr int swatchSide = 10;
    constexpr int labelIndent = 14;
    constexpr int widestLabel = 220;
    if (legend.empty())
        return 0;

    const QFontMetrics metrics(font);
    const int line = metrics.height() + 4;
    QPoint at = area.topLeft();
    for (size_t i = 0; i < std::min(legend.size(), mostEntries + 1); ++i) {
        const bool countsTheRest = i == mostEntries;
        const QString label = countsTheRest ? u"and %1 more"_s.arg(legend.size() - mostEntries)
                                            : metrics.elidedText(legend[i].label, Qt::ElideMiddle, widestLabel);
        const int width = labelIndent + metrics.horizontalAdvance(label);
        if (at.x() > area.left() && at.x() + width > area.right())
            at = {area.left(), at.y() + line};
        if (painter) {
            if (!countsTheRest)
                painter->fillRect(at.x(), at.y() + (metrics.height() - swatchSide) / 2, swatchSide, swatchSide,
                                  legend[i].colour);
            painter->setPen(theme.text);
            painter->drawText(at.x() + labelIndent, at.y() + metrics.ascent(), label);
        }
        at.rx() += width + labelIndent;
    }
    return at.y() + line - area.top();
}

Legend legendOf(const std::vector<Pass> &passes)
{
    Legend legend;
    for (const Pass pass : passes)
        legend.push_back({.label = plain(nameOf(pass)), .colour = Colours::ofPass(pass)});
    return legend;
}

Legend legendOf(const std::vector<Family> &families)
{
    Legend legend;
    for (const Family family : families)
        legend.push_back({.label = plain(nameOf(family)), .colour = Colours::ofFamily(family)});
    return legend;
}

Legend legendOf(const std::set<GapCause> &causes)
{
    Legend legend;
    for (const GapCause cause : causes)
        legend.push_back({.label = u"Idle: "_s + plain(lowerCase(titleOf(cause))), .colour = Colours::ofCause(cause)});
    return legend;
}

void LegendBar::setLegend(Legend legend, const QString &heading)
{
    m_heading = heading.isEmpty() ? QString() : heading + u"  "_s;
    m_legend = std::move(legend);
    setVisible(!m_legend.empty());
    fitHeight();
    update();
}

void LegendBar::fitHeight()
{
    setFixedHeight(drawLegend(nullptr, font(), area(), m_legend, Theme::current()));
}

void LegendBar::resizeEvent(QResizeEvent *)
{
    fitHeight();
}

void LegendBar::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    painter.setPen(Theme::current().muted);
    painter.drawText(4, area().top() + fontMetrics().ascent(), m_heading);
    drawLegend(&painter, font(), area(), m_legend, Theme::current());
}

} // namespace layerscope
