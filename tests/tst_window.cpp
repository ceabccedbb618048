#include "tests/driver.h"
#include "ui/models/foldermodel.h"
#include "ui/timeline/timelinewidget.h"
#include "ui/widgets/fusioncanvas.h"
#include "ui/widgets/tablepanel.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QComboBox>
#include <QDockWidget>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QSettings>
#include <QTableView>
#include <QToolButton>
#include <QTreeView>

using namespace layerscope;
using namespace layerscope::test;

class WindowTest : public QObject
{
    Q_OBJECT
    const QString m_first = u"/body/a/Conv + /body/a/Relu"_s;
    const QString m_second = u"/body/b/Conv + /body/b/Relu"_s;

private slots:
    void init() { QSettings().clear(); }

    void fourDocksShowAtFirstStart()
    {
        const Driver app(fixture("tensorrt"));
        QCOMPARE(app.window.windowTitle(), u"net – Layerscope"_s);
        for (const char *name : {"tree", "table", "fusion", "timeline"}) {
            const QWidget *view = app.named<QWidget>(name);
            const QRect shown = QRect(view->mapTo(&app.window, QPoint()), view->size()) & app.window.rect();
            QVERIFY2(view->isVisible() && shown.width() > 300 && shown.height() > 150,
                     qPrintable(QDebug::toString(shown)));
        }
    }

    void everyViewFollowsAClickInAnother()
    {
        Driver app(fixture("tensorrt"));
        app.clickRow(app.table(), 1);
        QCOMPARE(Driver::selectedNames(app.tree()), QStringList(u"a/Conv + a/Relu"_s));
        QCOMPARE(app.cards(0), QStringList({u"/body/a/Conv"_s, u"/body/a/Relu"_s}));
        QCOMPARE(app.cards(2), QStringList(u"first_layer_simt"_s));
        CHECK_CONTAINS(app.details(), "1×16×8×8 FP16");

        app.clickCard(0, 1);
        CHECK_CONTAINS(app.details(), "fused with others");
        QCOMPARE(Driver::selectedNames(app.table()), QStringList(m_first));

        QTest::mouseClick(app.timeline()->viewport(), Qt::LeftButton, {}, app.sliceAt(m_second.toStdString()));
        QCOMPARE(Driver::selectedNames(app.table()), QStringList(m_second));
        QCOMPARE(app.cards(1), QStringList(m_second));

        QTest::keyClick(&app.window, Qt::Key_Left, Qt::AltModifier);
        QCOMPARE(Driver::selectedNames(app.table()), QStringList(m_first));
        QTest::keyClick(&app.window, Qt::Key_Right, Qt::AltModifier);
        QCOMPARE(Driver::selectedNames(app.tree()), QStringList(u"b/Conv + b/Relu"_s));

        app.clickRow(app.tree(), 1); // The scope `body`.
        QCOMPARE(Driver::selectedNames(app.table()), QStringList({m_first, m_second}));
        CHECK_CONTAINS(app.in<TablePanel>("table")->findChild<QLabel *>(u"totals"_s)->text(),
                       "2 of 5 layers selected: 70.0 µs, 70.0%");
    }

    void searchFindsOrigins()
    {
        Driver app(fixture("tensorrt"));
        QTest::keyClick(&app.window, Qt::Key_F, Qt::ControlModifier);
        app.type(QApplication::focusWidget(), u"/BODY/b/relu"_s);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        Driver::settle();
        QVERIFY(app.details().startsWith(u"/body/b/Relu"_s));
        QCOMPARE(Driver::selectedNames(app.table()), QStringList(m_second));
    }

    void tableSortsFiltersAndCopies()
    {
        Driver app(fixture("tensorrt"));
        const QStringList executionOrder = Driver::column(app.table());
        app.clickHeading(u"Average"_s);
        QCOMPARE(Driver::column(app.table()).front(), m_first);
        app.clickHeading(u"Average"_s);
        QCOMPARE(Driver::column(app.table()).front(), u"/head/pool/AveragePool"_s);
        app.clickHeading(u"Average"_s);
        QCOMPARE(Driver::column(app.table()), executionOrder);

        app.type(app.in<QLineEdit>("table"), u"relu avg_us>35"_s);
        QTRY_COMPARE(Driver::column(app.table()), QStringList(m_first));
        app.table()->setFocus();
        QTest::keyClick(app.table(), Qt::Key_C, Qt::ControlModifier);
        CHECK_CONTAINS(QApplication::clipboard()->text(), "/body/a/Conv + /body/a/Relu\tConvolution\tFP16\t40\t");
    }

    void timelineZoomsAboutThePointer()
    {
        const Driver app(fixture("tensorrt"));
        TimelineWidget *timeline = app.timeline();
        const QPoint point = app.sliceAt(m_second.toStdString());
        const Nanos under = timeline->frame().timeAt(point.x());
        const Nanos whole = timeline->frame().span().length();
        QWheelEvent wheel(point, point, {}, {0, 480}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(timeline->viewport(), &wheel);
        QVERIFY(timeline->frame().span().length() < whole / 3);
        QVERIFY(std::abs(timeline->frame().timeAt(point.x()) - under) <= 1);
        QTest::keyClick(timeline, Qt::Key_A);
        QVERIFY(timeline->frame().timeAt(point.x()) < under);

        QTest::mouseClick(timeline->viewport(), Qt::LeftButton, {}, app.sliceAt(m_second.toStdString()));
        timeline->setFocus();
        QTest::keyClick(timeline, Qt::Key_F);
        QVERIFY(timeline->frame().span().holds(50'000) && timeline->frame().span().holds(80'000) &&
                !timeline->frame().span().holds(45'000));
    }

    void droppedCompanionsJoinAndBadFilesChangeNothing()
    {
        const Scratch folder;
        Driver app;
        app.drop({folder.write("one/layers", contentsOf(fixture("tensorrt/net.graph.json")))});
        QCOMPARE(Driver::column(app.table()).size(), 5);
        QVERIFY(!app.in<TablePanel>("table")->findChild<QLabel *>(u"totals"_s)->text().contains(u"µs"_s));
        app.drop({folder.write("two/times", contentsOf(fixture("tensorrt/net.profile.json")))});
        CHECK_CONTAINS(app.in<TablePanel>("table")->findChild<QLabel *>(u"totals"_s)->text(), "5 layers: 100 µs");

        app.drop({folder.write("notes.txt", "nothing")});
        CHECK_CONTAINS(app.message(), "notes.txt: It is no profile");
        QCOMPARE(Driver::column(app.table()).size(), 5);
    }

    void choosesAmongRunsAndCancels()
    {
        Driver app;
        app.window.session().document.open(
            {QString::fromStdString(fixture("tensorrt")), QString::fromStdString(fixture("tensorrt-unfused"))});
        Driver::settle();
        app.choose(app.named<QComboBox>("runChooser"), u"unfused"_s);
        QCOMPARE(app.window.windowTitle(), u"unfused – Layerscope"_s);
        app.window.session().document.chooseRun(0);
        QTest::mouseClick(app.named<QToolButton>("cancel"), Qt::LeftButton);
        QTest::qWait(100);
        QCOMPARE(app.window.windowTitle(), u"unfused – Layerscope"_s);
    }

    void browserMarksAndOpensProfileFolders()
    {
        const Scratch folder;
        folder.write("a-empty/notes.txt", "nothing");
        folder.write("b-engine/p.json", contentsOf(fixture("tensorrt/net.profile.json")));
        QSettings().setValue(u"browser/folder"_s, QString::fromStdString(folder.path()));
        const Driver app;
        const auto trees = app.window.findChildren<QTreeView *>();
        const QTreeView *browser = *std::ranges::find_if(trees, &QWidget::isVisible);
        auto *model = qobject_cast<FolderModel *>(browser->model());
        const auto indexOf = [&](const char *name) { return model->index(QString::fromStdString(folder.path(name))); };
        QTRY_COMPARE(indexOf("b-engine").siblingAtColumn(1).data().toString(), u"TensorRT"_s);
        QVERIFY(!model->holdsRuns(indexOf("a-empty")));

        QTest::mouseClick(browser->viewport(), Qt::LeftButton, {}, browser->visualRect(indexOf("b-engine")).center());
        QTest::mouseDClick(browser->viewport(), Qt::LeftButton, {}, browser->visualRect(indexOf("b-engine")).center());
        QTRY_COMPARE(app.window.windowTitle(), u"b-engine – Layerscope"_s);
    }

    void remembersLayoutAndColumns()
    {
        const auto lastShown = [](const Driver &app) {
            const QAbstractItemModel *model = app.table()->model();
            return model->headerData(model->columnCount() - 1, Qt::Horizontal) == u"Bytes per µs"_s &&
                   !app.in<QTableView>("table")->isColumnHidden(model->columnCount() - 1);
        };
        {
            Driver app(fixture("tensorrt"));
            QVERIFY(!lastShown(app));
            emit app.in<QTableView>("table")->horizontalHeader()->customContextMenuRequested({});
            app.table()->findChildren<QMenu *>().back()->actions().back()->toggle();
            app.named<QDockWidget>("timeline-dock")->close();
            app.window.close();
        }
        const Driver app(fixture("tensorrt"));
        QVERIFY(lastShown(app));
        QVERIFY(!app.timeline()->isVisible());
        const auto actions = app.window.findChildren<QAction *>();
        (*std::ranges::find(actions, u"&Reset Layout"_s, &QAction::text))->trigger();
        QVERIFY(app.timeline()->isVisible());
    }
};

LAYERSCOPE_SUITE("window", WindowTest)
#include "tst_window.moc"
