#include "core/analysis/ranking.h"
#include "tests/support/driver.h"
#include "tests/support/madetrace.h"
#include "tests/support/support.h"
#include "ui/models/foldermodel.h"
#include "ui/session/settings.h"
#include "ui/style/text.h"
#include "ui/timeline/timelinewidget.h"

#include <QAbstractItemModel>
#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QDebug>
#include <QDockWidget>
#include <QHeaderView>
#include <QMenu>
#include <QSettings>
#include <QStatusBar>
#include <QTableView>
#include <QThreadPool>
#include <QToolButton>
#include <QTreeView>

#include <unistd.h>

namespace layerscope::test {
namespace {

void showEveryView(Driver &app)
{
    for (const ViewKind &kind : allViews())
        app.show(qPrintable(kind.id));
}

std::weak_ptr<const Run> watch(const Document &document)
{
    return document.analysis()->run();
}

} // namespace

class WindowTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void fourDocksShowAtFirstStart()
    {
        const Driver app(fixture("tensorrt"));
        QCOMPARE(app.window.windowTitle(), u"net – Layerscope"_s);
        for (const char *name : {"tree", "table", "fusion", "timeline"}) {
            const QWidget *view = app.named<QWidget>(name);
            const QRect shown = QRect(view->mapTo(&app.window, QPoint()), view->size()) & app.window.rect();
            QVERIFY2(view->isVisible() && shown.width() > 300 && shown.height() > 100,
                     qPrintable(QDebug::toString(shown)));
        }
    }

    void searchFindsOrigins()
    {
        Driver app(fixture("tensorrt"));
        QTest::keyClick(&app.window, Qt::Key_F, Qt::ControlModifier);
        app.type(QApplication::focusWidget(), u"/BODY/b/relu"_s);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        Driver::settle();
        QVERIFY(app.details().startsWith(u"/body/b/Relu"_s));
        QCOMPARE(Driver::selectedNames(app.table()), QStringList(u"body/b/Conv + Relu"_s));
    }

    void droppedCompanionsJoinAndBadFilesChangeNothing()
    {
        const Scratch folder;
        Driver app;
        app.drop({folder.write("one/layers", contentsOf(fixture("tensorrt/net.graph.json")))});
        QCOMPARE(Driver::column(app.table()).size(), 5);
        QVERIFY(!app.totalsIn("table").contains(u"µs"_s));
        app.drop({folder.write("two/times", contentsOf(fixture("tensorrt/net.profile.json")))});
        CHECK_CONTAINS(app.totalsIn("table"), "5 layers: 100 µs");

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
        QThreadPool::globalInstance()->waitForDone();
        Driver::settle();
        QCOMPARE(app.window.windowTitle(), u"unfused – Layerscope"_s);
    }

    void standardInputCanBeCancelledAndIsNoRecentItem()
    {
        std::array<int, 2> ends{};
        QCOMPARE(pipe(ends.data()), 0);
        const auto [readEnd, writeEnd] = ends;
        QCOMPARE(dup2(readEnd, STDIN_FILENO), STDIN_FILENO);
        Driver app;
        app.window.session().document.open({u"-"_s});
        QTest::qWait(200); // So that the load is waiting for the silent writer.
        app.window.session().document.cancel();
        constexpr int patienceMillis = 30'000;
        const bool hasStopped = QThreadPool::globalInstance()->waitForDone(patienceMillis);
        const std::string trace = json("[{'ph':'X','name':'piped','ts':0,'dur':1}]");
        QCOMPARE(write(writeEnd, trace.data(), trace.size()), std::ssize(trace));
        close(writeEnd);
        QVERIFY(hasStopped);

        app.open("-");
        QCOMPARE(Driver::column(app.table()), QStringList(u"piped"_s));
        QVERIFY(Settings().recentItems().isEmpty());
    }

    void aSelectionTooLargeToFollowSaysSo()
    {
        MadeTrace trace;
        for (int i = 0; i <= 100'000; ++i)
            trace.call("op" + std::to_string(i), {10 * i, 5});
        const Scratch folder;
        MainWindow window; // A Driver's model testers would walk all these rows.
        window.show();
        window.session().document.open({fromPath(folder.write("t.json", trace.text()))});
        Driver::settle();
        window.findChild<QWidget *>(u"table"_s)->findChild<QTableView *>()->selectAll();
        QCOMPARE(window.session().selection.refs().size(), 100'000U);
        CHECK_CONTAINS(window.statusBar()->currentMessage(), "only the first 100,000");
    }

    void reloadShowsTheChangedFileUnlessItIsBroken()
    {
        const Scratch folder;
        const auto trace = [](const std::string &name) {
            return json("[{'ph':'X','name':'" + name + "','ts':0,'dur':1}]");
        };
        Driver app(folder.write("t.json", trace("before")));
        folder.write("t.json", trace("after"));
        QTRY_VERIFY(app.message().contains(u"changed on disk"_s));
        QCOMPARE(Driver::column(app.table()), QStringList(u"before"_s));
        QTest::mouseClick(app.in<QToolButton>("messageBar"), Qt::LeftButton);
        Driver::settle();
        QCOMPARE(Driver::column(app.table()), QStringList(u"after"_s));

        folder.write("t.json", "nonsense");
        QTRY_VERIFY(app.message().contains(u"changed on disk"_s));
        Driver::settle();
        QTest::keyClick(&app.window, Qt::Key_F5);
        Driver::settle();
        CHECK_CONTAINS(app.message(), "t.json");
        QCOMPARE(Driver::column(app.table()), QStringList(u"after"_s));
    }

    void closedRunsAreFreed_data() { addCaseRows(); }

    void closedRunsAreFreed()
    {
        QFETCH(std::string, path);
        Driver app(path);
        Session &session = app.window.session();
        session.selection.select(costliest(*session.document.analysis()));
        session.comparer.compareWith({fromPath(path)});
        Driver::settle();
        showEveryView(app);
        app.show("tree"); // Now most docks are hidden.
        const auto open = watch(session.document);
        const std::weak_ptr<const Run> second = session.runs.known(session.runs.project().compared().back()).run;
        QVERIFY(!second.expired() && second.lock() != open.lock());

        session.comparer.stop();
        QTRY_VERIFY(second.expired());
        session.document.close();
        QTRY_VERIFY(open.expired());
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
            app.table()->findChild<QMenu *>()->actions().at(app.table()->model()->columnCount() - 2)->toggle();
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

LAYERSCOPE_SUITE("ui/window/window", WindowTest)

} // namespace layerscope::test

#include "tst_window.moc"
