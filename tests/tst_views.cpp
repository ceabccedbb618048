#include "core/analysis/ranking.h"
#include "tests/driver.h"
#include "tests/support.h"
#include "ui/charts/figurewidget.h"
#include "ui/graph/graphwidget.h"
#include "ui/models/listingmodel.h"
#include "ui/text.h"
#include "ui/timeline/timelinewidget.h"
#include "ui/views/view.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDir>
#include <QDockWidget>
#include <QLineEdit>
#include <QRandomGenerator>
#include <QSettings>
#include <QTableView>
#include <QTest>
#include <QTextBrowser>
#include <QToolButton>

namespace layerscope::test {

namespace {

void show(Driver &app, const char *view)
{
    app.window.raiseView(QString::fromLatin1(view));
    Driver::settle();
}

/// A point of the chart whose tooltip holds the text.
QPoint pointOn(FigureWidget *chart, const QString &text)
{
    chart->repaint();
    for (int y = 0; y < chart->height(); y += 4) {
        for (int x = 0; x < chart->width(); x += 4) {
            if (const auto hit = chart->figure()->hitAt({x, y}); hit && hit->toolTip.contains(text))
                return {x, y};
        }
    }
    return {};
}

void actAtRandom(Driver &app, const Names &cases, QRandomGenerator &random)
{
    const auto pick = [&](const auto &list) { return list[random.bounded(static_cast<int>(list.size()))]; };
    Session &session = app.window.session();
    QList<QWidget *> widgets;
    for (const View *view : app.window.findChildren<View *>())
        widgets << view->findChildren<QWidget *>();
    for (QComboBox *box : app.window.findChildren<QComboBox *>())
        widgets << box;
    // Buttons may open a dialog, which would wait for a user.
    widgets.removeIf([](const QWidget *widget) {
        return !widget->isVisible() || widget->size().isEmpty() || qobject_cast<const QAbstractButton *>(widget);
    });
    const int action = random.bounded(40);
    if (action == 0)
        return session.document.open({QString::fromStdString(pick(cases))});
    if (action == 1)
        return session.comparer.compareWith({QString::fromStdString(pick(cases))});
    if (action == 2)
        return random.bounded(2) ? session.document.cancel() : session.comparer.swapSides();
    if (action == 3)
        return app.drop({pick(cases)});
    if (action < 9 || widgets.isEmpty())
        return app.window.raiseView(pick(allViews()).id);
    if (action == 9)
        return static_cast<void>(pick(app.window.findChildren<QDockWidget *>())->close());
    if (action == 10)
        return random.bounded(2) ? session.selection.back() : session.setRange(std::nullopt);
    QWidget *widget = pick(widgets);
    const QPoint point(random.bounded(widget->width()), random.bounded(widget->height()));
    if (qobject_cast<QLineEdit *>(widget)) {
        QTest::keyClicks(widget, pick(QStringList{u"e"_s, u"calls>1"_s, u"name~("_s}));
    } else if (qobject_cast<QComboBox *>(widget) || action < 16) {
        QTest::keyClick(widget,
                        pick(std::array{Qt::Key_Down, Qt::Key_Up, Qt::Key_Right, Qt::Key_W, Qt::Key_F, Qt::Key_End}));
    } else if (action < 20) {
        QWheelEvent wheel(point, point, {}, {0, random.bounded(-900, 900)}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(widget, &wheel);
    } else if (action < 24) {
        QTest::mousePress(widget, Qt::LeftButton, Qt::ShiftModifier, point);
        QTest::mouseMove(widget, point + QPoint(60, 0));
        QTest::mouseRelease(widget, Qt::LeftButton, Qt::ShiftModifier, point + QPoint(60, 0));
    } else if (action < 27) {
        QTest::mouseDClick(widget, Qt::LeftButton, {}, point);
    } else {
        QTest::mouseClick(widget, Qt::LeftButton, {}, point);
    }
}

} // namespace

/// The views beyond the four main docks.
class ViewsTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void twoClicksLeadToAUidAndBack()
    {
        Driver app(sample("npu-synthetic"));
        QCOMPARE(Driver::column(app.table()).mid(0, 2),
                 QStringList({u"pool_4"_s, u"scores_16"_s})); // They have no counters.
        app.clickRow(app.table(), 2);
        app.clickCard(0, 1);
        QVERIFY(app.details().startsWith(u"stem_bn_2"_s));
        CHECK_CONTAINS(app.details(), "shared with other origins");
        app.clickCard(1, 0);
        QCOMPARE(Driver::selectedNames(app.tree()), QStringList(u"stem_1"_s));
        QTest::keyClick(&app.window, Qt::Key_F, Qt::ControlModifier);
        app.type(QApplication::focusWidget(), u"12"_s);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        Driver::settle();
        QCOMPARE(Driver::selectedNames(app.table()), QStringList(u"conv3_11"_s));
    }

    void draggingARangeRestrictsTheTables()
    {
        Driver app(fixture("pytorch"));
        QCOMPARE(Driver::column(app.table()).size(), 2);
        QWidget *viewport = app.timeline()->viewport();
        const TimelineFrame &frame = app.timeline()->frame();
        const auto onRuler = [&](Nanos time) {
            return QPoint(static_cast<int>(frame.xOf(time)), frame.rows.top() - 6);
        };
        QTest::mousePress(viewport, Qt::LeftButton, {}, onRuler(105'000));
        QTest::mouseMove(viewport, onRuler(140'000));
        QTest::mouseRelease(viewport, Qt::LeftButton, {}, onRuler(140'000));
        Driver::settle();
        app.choose(app.in<QComboBox>("table"), u"Device items"_s);
        QCOMPARE(Driver::column(app.table()), QStringList(u"gemm"_s));
        app.window.session().clearRange.trigger();
        Driver::settle();
        QCOMPARE(Driver::column(app.table()).size(), 3);
    }

    void sourceLinesAndLayersSelectEachOther()
    {
        Driver app(sample("tensorflow"));
        app.clickRow(app.table(), static_cast<int>(Driver::column(app.table()).indexOf(u"conv1/Relu"_s)));
        show(app, "source");
        auto *listing = app.in<QTableView>("source");
        QVERIFY(listing->selectionModel()->isRowSelected(15));
        QCOMPARE(Driver::column(listing, ListingModel::Counts)[13], u"fused → 16"_s);
        app.clickRow(listing, 13);
        app.clickRow(listing, 15);
        app.type(app.in<QLineEdit>("source"), u"name~conv1"_s);
        QCOMPARE(Driver::column(listing, ListingModel::Counts)[15], u"1(1)"_s);
        show(app, "table");
        QCOMPARE(Driver::selectedNames(app.table()), QStringList({u"conv1/Relu"_s, u"conv2/Relu"_s}));
    }

    void chartsGraphAndFindingsShareTheSelection()
    {
        Driver app(sample("onnxruntime-fused"));
        const auto chosen = [&] {
            return plain(app.window.session()
                             .document.profile()
                             .layers[app.window.session().selection.highlight().layers().at(0)]
                             .type);
        };
        show(app, "types");
        auto *chart = app.in<FigureWidget>("types");
        QTest::mouseClick(chart, Qt::LeftButton, {}, pointOn(chart, u"MaxPool"_s));
        QCOMPARE(chosen(), u"MaxPool"_s);

        QTest::keyClick(chart, Qt::Key_Down);
        QCOMPARE(chosen(), u"Conv"_s); // The first bar.
        QTest::keyClick(chart, Qt::Key_Down);
        QCOMPARE(chosen(), u"MaxPool"_s);

        auto *graph = app.in<GraphWidget>("graph");
        QVERIFY(graph->reveal([](const GraphScene::Card &card) { return card.originCount == 4; }));
        const auto fused = [&] {
            return *std::ranges::find(graph->drawing()->scene.cards, 4U, &GraphScene::Card::originCount);
        };
        QTest::mouseClick(graph, Qt::LeftButton, {},
                          graph->transform().map(GraphPainter::rectOf(fused()).center()).toPoint());
        QCOMPARE(chosen(), u"Conv"_s);
        QTest::mouseDClick(graph, Qt::LeftButton, {},
                           graph->transform().map(GraphPainter::rectOf(fused()).center()).toPoint());
        Driver::settle();
        QCOMPARE(fused().shownOrigins.size(), 4U);
        QTest::keyClick(graph, Qt::Key_Return);
        Driver::settle();
        QVERIFY(fused().shownOrigins.empty());

        QTest::mouseClick(app.in<QTextBrowser>("findings")->viewport(), Qt::LeftButton, {}, {25, 15});
        QCOMPARE(app.window.session().selection.refs().at(0).event(),
                 app.window.session().document.profile().steps.front().event);
    }

    void aDroppedProfileCanBeCompared()
    {
        Driver app(sample("onnxruntime-plain"));
        app.drop({sample("onnxruntime-fused")});
        CHECK_CONTAINS(app.message(), "convnet-plain");
        QTest::mouseClick(app.in<QToolButton>("messageBar"), Qt::LeftButton);
        Driver::settle();
        auto *table = app.in<QTableView>("diff-table");
        QVERIFY(table->isVisible());
        QCOMPARE(Driver::column(table, 3).front(), u"-49.0 µs"_s);
        app.clickRow(table, 0);
        QCOMPARE(app.window.session().selection.highlight().layers().size(), 1U);
        app.window.session().swapSides.trigger();
        Driver::settle();
        QCOMPARE(Driver::column(table, 3).front(), u"49.0 µs"_s);
    }

    void damagedSettingsFallBack()
    {
        for (const char *key : {"window/geometry", "layout/inspect/docks", "theme", "recent", "source/moves"})
            QSettings().setValue(QString::fromLatin1(key), QByteArray("\0\xff nonsense", 11));
        const Driver app(sample("tensorflow"));
        QVERIFY(app.table()->isVisible() && app.timeline()->isVisible());
    }

    /// LAYERSCOPE_WALK names a folder of further cases, two levels down.
    void aRandomWalkKeepsTheWindowInStep()
    {
        Names cases = allCases();
        const QDir more(qEnvironmentVariable("LAYERSCOPE_WALK"));
        for (const QFileInfo &format : qEnvironmentVariableIsSet("LAYERSCOPE_WALK")
                                           ? more.entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)
                                           : QFileInfoList()) {
            for (const QFileInfo &entry : QDir(format.filePath()).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot))
                cases.push_back(toPath(entry.filePath()));
        }
        QRandomGenerator random(static_cast<quint32>(qEnvironmentVariableIntValue("LAYERSCOPE_SEED")));
        for (const std::string &path : cases) {
            QSettings().clear();
            Driver app(path);
            for (int step = 0; step < 40; ++step) {
                actAtRandom(app, cases, random);
                random.bounded(3) ? Driver::settle() : QApplication::processEvents();
                const Document &document = app.window.session().document;
                QCOMPARE(app.window.windowTitle(),
                         document.isOpen() ? plain(document.profile().name) + u" – Layerscope"_s : u"Layerscope"_s);
            }
            app.window.session().document.open({QString::fromStdString(path)}); // It quits while loading.
        }
    }
};
LAYERSCOPE_SUITE("views", ViewsTest)

} // namespace layerscope::test

#include "tst_views.moc"
