#include "tests/support/driver.h"
#include "tests/support/support.h"
#include "ui/models/listingmodel.h"
#include "ui/style/text.h"
#include "ui/timeline/timelinewidget.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLatin1StringView>
#include <QLineEdit>
#include <QSettings>
#include <QTableView>
#include <QWheelEvent>

namespace layerscope::test {
namespace {

constexpr QLatin1StringView firstLayer("body/a/Conv + Relu");
constexpr QLatin1StringView secondLayer("body/b/Conv + Relu");
constexpr std::string_view secondSlice = "/body/b/Conv + /body/b/Relu";

} // namespace

class InspectTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void everyViewFollowsAClickInAnother()
    {
        Driver app(fixture("tensorrt"));
        app.clickRow(app.table(), 0);
        QCOMPARE(Driver::selectedNames(app.tree()), QStringList(u"Conv + Relu"_s));
        QCOMPARE(app.cards(0), QStringList({u"body/a/Conv"_s, u"body/a/Relu"_s}));
        QCOMPARE(app.cards(2), QStringList(u"first_layer_simt"_s));
        CHECK_CONTAINS(app.details(), "1×16×8×8 FP16");

        app.clickCard(0, 1);
        CHECK_CONTAINS(app.details(), "fused with others");
        QCOMPARE(Driver::selectedNames(app.table()), QStringList(firstLayer));

        QTest::mouseClick(app.timeline()->viewport(), Qt::LeftButton, {}, app.sliceAt(secondSlice));
        QCOMPARE(Driver::selectedNames(app.table()), QStringList(secondLayer));
        QCOMPARE(app.cards(1), QStringList(secondLayer));

        QTest::keyClick(&app.window, Qt::Key_Left, Qt::AltModifier);
        QCOMPARE(Driver::selectedNames(app.table()), QStringList(firstLayer));
        QTest::keyClick(&app.window, Qt::Key_Right, Qt::AltModifier);
        QCOMPARE(Driver::selectedNames(app.tree()), QStringList(u"Conv + Relu"_s));
        QCOMPARE(app.tree()->currentIndex().parent().data(), u"b"_s);

        app.clickRow(app.tree(), 0); // The block `body`.
                                     // With the copy that was inserted for its first layer.
        QCOMPARE(Driver::selectedNames(app.table()),
                 QStringList({firstLayer, secondLayer, u"Reformat → body/a/Conv"_s}));
        CHECK_CONTAINS(app.totalsIn("table"), "3 of 5 layers selected: 80.0 µs, 80.0%");
    }

    void twoClicksLeadToAUidAndBack()
    {
        Driver app(sample("npu-synthetic"));
        const QString stem = u"stem_1 + stem_bn_2 + stem_relu_3"_s;
        QCOMPARE(Driver::column(app.table()).mid(6),
                 QStringList({u"pool_4"_s, u"scores_16"_s})); // They have no counters.
        app.clickRow(app.table(), static_cast<int>(Driver::column(app.table()).indexOf(stem)));
        app.clickCard(0, 1);
        QVERIFY(app.details().startsWith(u"stem_bn_2"_s));
        CHECK_CONTAINS(app.details(), "shared with other origins");
        app.clickCard(1, 0);
        QCOMPARE(Driver::selectedNames(app.tree()), QStringList(stem));
        QTest::keyClick(&app.window, Qt::Key_F, Qt::ControlModifier);
        app.type(QApplication::focusWidget(), u"12"_s);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        Driver::settle();
        QCOMPARE(Driver::selectedNames(app.table()), QStringList(u"conv3_11 + conv3_relu_12"_s));
    }

    void tableSortsFiltersAndCopies()
    {
        Driver app(fixture("tensorrt"));
        constexpr int order = 1;
        QCOMPARE(Driver::column(app.table()).front(), firstLayer);
        QCOMPARE(Driver::column(app.table(), order).mid(0, 2), QStringList({u"2"_s, u"3"_s}));
        app.clickHeading(u"Time per call"_s);
        app.clickHeading(u"Time per call"_s);
        QCOMPARE(Driver::column(app.table()).front(), u"head/pool"_s);
        app.clickHeading(u"#"_s);
        QCOMPARE(Driver::column(app.table(), order).join(u' '), u"1 2 3 4 5"_s);
        app.type(app.in<QLineEdit>("table"), u"relu avg_us>35"_s);
        QTRY_COMPARE(Driver::column(app.table()), QStringList(firstLayer));
        app.table()->setFocus();
        QTest::keyClick(app.table(), Qt::Key_C, Qt::ControlModifier);
        CHECK_CONTAINS(QApplication::clipboard()->text(), "/body/a/Conv + /body/a/Relu\t2\tConvolution\tFP16\t40\t");
    }

    void theSortIsRememberedUntilTheMetricChanges()
    {
        Driver(fixture("tensorrt")).clickHeading(u"#"_s);
        Driver app(fixture("tensorrt"));
        QCOMPARE(Driver::column(app.table()).front(), u"Reformat → body/a/Conv"_s);
        app.choose(app.named<QComboBox>("metric"), u"MACs"_s);
        QCOMPARE(Driver::column(app.table()).front(), secondLayer);
    }

    void aShapeOpensAndSelectsOnlyItsCalls()
    {
        Driver app(sample("paddle-synthetic"));
        app.choose(app.in<QComboBox>("tree"), u"By input shape"_s);
        const QAbstractItemModel *model = app.tree()->model();
        const QModelIndex convolutions =
            model->index(static_cast<int>(Driver::column(app.tree()).indexOf(u"conv2d dygraph"_s)), 0);
        QCOMPARE(model->rowCount(convolutions), 2);
        const QModelIndex shape = model->index(0, 0, convolutions);
        QVERIFY(shape.data().toString().contains(u'×') && !shape.data().toString().contains(u'['));
        QModelIndex innermost = shape;
        while (model->rowCount(innermost) > 0)
            innermost = model->index(0, 0, innermost);
        CHECK_CONTAINS(innermost.data().toString(), "cudnn");

        app.tree()->setCurrentIndex(shape);
        Driver::settle();
        const Session &session = app.window.session();
        const IdVector<EventId, bool> lit = session.selection.highlight().occurrences();
        const auto &calls = session.document.profile().calls.operators;
        // Of six calls, one in each of three steps.
        QCOMPARE(std::ranges::count_if(calls, [&](const OperatorCall &call) { return lit[call.event]; }), 3);
        CHECK_CONTAINS(app.details(), "Its calls with these shapes");
    }

    void theTreeTurnsBottomUp()
    {
        Driver app(fixture("pytorch"));
        QVERIFY(!Driver::column(app.tree()).contains(u"gemm"_s));
        app.choose(app.in<QComboBox>("tree"), u"Bottom-up"_s);
        QCOMPARE(Driver::column(app.tree(), 0).front(), u"gemm"_s);
        QCOMPARE(Driver::column(app.tree(), 1).front(), u"100 µs"_s); // 40 forward and 60 backward.
        QCOMPARE(app.tree()->model()->rowCount(app.tree()->model()->index(0, 0)), 2);
    }

    void timelineZoomsAboutThePointer()
    {
        const Driver app(fixture("tensorrt"));
        TimelineWidget *timeline = app.timeline();
        const QPoint point = app.sliceAt(secondSlice);
        const Nanos under = timeline->frame().timeAt(point.x());
        const Nanos whole = timeline->frame().span().length();
        QWheelEvent wheel(point, point, {}, {0, 480}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(timeline->viewport(), &wheel);
        QVERIFY(timeline->frame().span().length() < whole / 3);
        QVERIFY(std::abs(timeline->frame().timeAt(point.x()) - under) <= 1);
        QTest::keyClick(timeline, Qt::Key_A);
        QVERIFY(timeline->frame().timeAt(point.x()) < under);

        QTest::mouseClick(timeline->viewport(), Qt::LeftButton, {}, app.sliceAt(secondSlice));
        timeline->setFocus();
        QTest::keyClick(timeline, Qt::Key_F);
        QVERIFY(timeline->frame().span().contains(50'000) && timeline->frame().span().contains(80'000) &&
                !timeline->frame().span().contains(45'000));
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
        QTest::mousePress(viewport, Qt::LeftButton, {}, onRuler(155'000));
        QTest::mouseMove(viewport, onRuler(185'000));
        QTest::mouseRelease(viewport, Qt::LeftButton, {}, onRuler(185'000));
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
        app.clickRow(app.table(),
                     static_cast<int>(Driver::column(app.table()).indexOf(u"conv1/Conv2D + BiasAdd + Relu"_s)));
        app.show("source");
        auto *listing = app.in<QTableView>("source");
        QVERIFY(listing->selectionModel()->isRowSelected(15));
        QCOMPARE(Driver::column(listing, ListingModel::Counts)[13], u"fused → 16"_s);
        app.clickRow(listing, 13);
        app.clickRow(listing, 15);
        app.type(app.in<QLineEdit>("source"), u"name~conv1"_s);
        QCOMPARE(Driver::column(listing, ListingModel::Counts)[15], u"1(1)"_s);
        app.show("table");
        QCOMPARE(Driver::selectedNames(app.table()),
                 QStringList({u"conv1/Conv2D + BiasAdd + Relu"_s, u"conv2/Conv2D + BiasAdd + Relu"_s}));
    }
};

LAYERSCOPE_SUITE("ui/views/inspect", InspectTest)

} // namespace layerscope::test

#include "tst_inspect.moc"
