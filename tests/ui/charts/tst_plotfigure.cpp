#include "tests/support/support.h"
#include "ui/charts/densemarks.h"
#include "ui/charts/plotfigure.h"

#include <QPainter>

#include <random>

namespace layerscope::test {

class PlotFigureTest : public QObject
{
    Q_OBJECT

private slots:
    void denseMarksAreFewAndCoverEveryPoint()
    {
        std::mt19937 random(1);
        constexpr int crowd = 20'000;
        std::vector<QPointF> pixels;
        pixels.reserve(crowd + 1);
        for (int i = 0; i < crowd; ++i)
            pixels.emplace_back(10 + i / 400.0, 10 + random() % 50);
        pixels.emplace_back(300, 200);
        for (const QList<QRect> &marks : {denseDots(pixels), denseLine(pixels)}) {
            QVERIFY(marks.size() < 100);
            for (const QPointF &pixel : pixels)
                QVERIFY(std::ranges::any_of(marks, [&](const QRect &mark) { return mark.contains(pixel.toPoint()); }));
        }
    }

    void anOutlierAmongManyIsDrawnAndCanBeHit()
    {
        const Ref subject(RunId(), LayerId(0));
        PlotData::Series dots{.name = "Conv", .style = PlotData::Series::Style::Dots};
        dots.points.assign(5000, {.x = 1, .y = 1});
        dots.points.push_back({.x = 87, .y = 93, .label = "odd one", .subjects = {subject}});
        const FigurePtr figure = plotFigure(
            {.title = {}, .subtitle = {}, .x = {"x", Unit::Count}, .y = {"y", Unit::Count}, .series = {dots}}, {});
        QImage image(600, 400, QImage::Format_RGB32);
        image.fill(Qt::white);
        QPainter painter(&image);
        figure->paint(painter, image.rect(), Theme::light(), Figure::nothingSelected);

        const QPoint at = figure->stops().at(0);
        QVERIFY(at.x() > 500 && at.y() < 60);
        QCOMPARE(image.pixelColor(at).rgb(), figure->legend.front().colour.rgb());
        CHECK_CONTAINS(figure->hitAt(at).value_or(Figure::Hit()).toolTip, "odd one");
    }
};

LAYERSCOPE_SUITE("ui/charts/plotfigure", PlotFigureTest)

} // namespace layerscope::test

#include "tst_plotfigure.moc"
