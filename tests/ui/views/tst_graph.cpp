#include "tests/support/driver.h"
#include "tests/support/madeengine.h"
#include "tests/support/support.h"
#include "ui/graph/graphlayout.h"
#include "ui/graph/graphwidget.h"
#include "ui/style/text.h"

#include <QPainterPath>
#include <QSettings>
#include <fmt/format.h>

namespace layerscope::test {
namespace {

QString titlesOf(const GraphScene &scene)
{
    QStringList titles;
    for (const GraphScene::Card &card : scene.cards)
        titles << plain(card.title);
    return titles.join(u'|');
}

QPoint middleOf(const GraphWidget &graph, std::string_view title)
{
    const std::vector<GraphScene::Card> &cards = graph.drawing()->scene.cards;
    const auto card = std::ranges::find(cards, title, &GraphScene::Card::title);
    return card == cards.end() ? QPoint() : graph.transform().map(GraphPainter::rectOf(*card).center()).toPoint();
}

QPainterPath pathOf(const GraphScene::Arrow &arrow)
{
    const auto at = [&](size_t i) { return QPointF(arrow.path.at(i).x, arrow.path.at(i).y); };
    QPainterPath path(at(0));
    for (size_t i = 1; i + 2 < arrow.path.size(); i += 3)
        path.cubicTo(at(i), at(i + 1), at(i + 2));
    return path;
}

} // namespace

class GraphTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void itStartsClosedAndOpensOnADoubleClick()
    {
        Driver app(sample("tensorrt-synthetic"));
        app.show("graph");
        auto *graph = app.in<GraphWidget>("graph");
        QCOMPARE(titlesOf(graph->drawing()->scene), u"stem|stage1|stage2|stage3|head|image|scores"_s);
        Number sum;
        for (const GraphScene::Card &card : graph->drawing()->scene.cards)
            accumulate(sum, card.cost);
        QCOMPARE(*sum, *app.window.session().document.analysis()->runCost());

        QTest::mouseClick(graph, Qt::LeftButton, {}, middleOf(*graph, "stage1"));
        QVERIFY(app.window.session().selection.refs().at(0).block());
        QTest::mouseDClick(graph, Qt::LeftButton, {}, middleOf(*graph, "stage1"));
        Driver::settle();
        CHECK_CONTAINS(titlesOf(graph->drawing()->scene), "stem|stage1/down|stage1.0|stage1.1|stage2");

        const QPointF title = GraphPainter::rectOf(graph->drawing()->scene.frames.at(0)).topLeft() + QPointF(20, 8);
        QTest::mouseDClick(graph, Qt::LeftButton, {}, graph->transform().map(title).toPoint());
        Driver::settle();
        QVERIFY(graph->drawing()->scene.frames.empty());
    }

    void theKeysWalkOpenAndClose()
    {
        Driver app(sample("tensorrt-synthetic"));
        app.show("graph");
        auto *graph = app.in<GraphWidget>("graph");
        const auto press = [&](Qt::Key key) {
            QTest::keyClick(graph, key);
            Driver::settle();
        };
        for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Return, Qt::Key_Down})
            press(key);
        QCOMPARE(graph->accessibleDescription(), u"stem/conv + Relu"_s);
        press(Qt::Key_Return);
        QCOMPARE(graph->drawing()->scene.cards.at(1).shownOrigins.size(), 2U);
        press(Qt::Key_Backspace);
        QCOMPARE(graph->drawing()->scene.cards.front().title, "stem");
    }

    void theMinimapMovesTheView()
    {
        Driver app(sample("tensorrt-synthetic"));
        app.show("graph");
        auto *graph = app.in<GraphWidget>("graph");
        QVERIFY(graph->minimap().isEmpty());
        app.trigger(app.named<QWidget>("graph"), u"Open all"_s);
        QVERIFY(!graph->rect().contains(middleOf(*graph, "scores")));
        QTest::mouseClick(graph, Qt::LeftButton, {}, (graph->minimap().bottomLeft() + QPointF(20, -2)).toPoint());
        QVERIFY(graph->rect().contains(middleOf(*graph, "scores")));
    }

    void aLongSeriesIsGatheredIntoRanges()
    {
        const MadeEngine::Output tensor{.channels = 16, .type = "FP16"};
        MadeEngine engine(tensor);
        for (int block = 0; block < 16; ++block)
            engine.convolution(fmt::format("/layers.{}/a/Conv", block), tensor, 1)
                .convolution(fmt::format("/layers.{}/b/Conv", block), tensor, 1);
        CHECK_CONTAINS(titlesOf(graphSceneOf(*engine.analysis(), {})),
                       "layers.0–3|layers.4–7|layers.8–11|layers.12–15");
    }

    void noArrowRunsThroughALabel()
    {
        const GraphScene scene = layOutGraph(*analysisAt(sample("onnxruntime-plain")), {.ignoresBlocks = true});
        size_t labels = 0;
        for (const GraphScene::Arrow &labelled : scene.arrows) {
            if (!labelled.labelCentre)
                continue;
            ++labels;
            QRectF space(0, 0, 5.5 * static_cast<double>(plain(labelled.label).size()), 10);
            space.moveCenter({labelled.labelCentre->x, labelled.labelCentre->y});
            for (const GraphScene::Arrow &arrow : scene.arrows)
                QVERIFY(!QPainterPathStroker().createStroke(pathOf(arrow)).intersects(space));
        }
        QVERIFY(labels > 20);
    }

    void theCostliestStandsOutOnDarkAndOnLight()
    {
        const AnalysisPtr run = analysisAt(sample("tensorrt-synthetic"));
        const GraphPainter drawing{.analysis = run, .colours = {}, .scene = graphSceneOf(*run, {})};
        Theme dark = Theme::light();
        dark.dark = true;
        QVERIFY(drawing.legend(dark).back().colour.lightness() > drawing.legend(dark).front().colour.lightness());
        QVERIFY(drawing.legend(Theme::light()).back().colour.lightness() <
                drawing.legend(Theme::light()).front().colour.lightness());
    }
};

LAYERSCOPE_SUITE("ui/views/graph", GraphTest)

} // namespace layerscope::test

#include "tst_graph.moc"
