#include "core/analysis/labels.h"
#include "core/present/details.h"
#include "tests/support/driver.h"
#include "tests/support/support.h"
#include "ui/models/treemodel.h"
#include "ui/style/text.h"
#include "ui/timeline/timelinewidget.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QDir>
#include <QDockWidget>
#include <QFileInfo>
#include <QLabel>
#include <QLineEdit>
#include <QRandomGenerator>
#include <QSettings>
#include <QSignalSpy>
#include <QStatusBar>
#include <QTextBrowser>
#include <QWheelEvent>

#include <set>

namespace layerscope::test {
namespace {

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
    if (action == 2 && random.bounded(2))
        return session.document.cancel();
    if (action == 2)
        return session.comparer.swapSides();
    if (action == 3)
        return app.drop({pick(cases)});
    if (action < 9 || widgets.isEmpty())
        return app.window.raiseView(pick(allViews()).id);
    if (action == 9)
        return static_cast<void>(pick(app.window.findChildren<QDockWidget *>())->close());
    if (action == 10 && random.bounded(2))
        return session.selection.back();
    if (action == 10)
        return session.setRange(std::nullopt);
    QWidget *widget = pick(widgets);
    const QPoint point(random.bounded(widget->width()), random.bounded(widget->height()));
    if (qobject_cast<QLineEdit *>(widget)) {
        QTest::keyClicks(widget, pick(QStringList{u"e"_s, u"calls>1"_s, u"name~("_s}));
    } else if (qobject_cast<QComboBox *>(widget) || action < 16) {
        QTest::keyClick(widget, pick(std::array{Qt::Key_Down, Qt::Key_Up, Qt::Key_Right, Qt::Key_W, Qt::Key_F,
                                                Qt::Key_End, Qt::Key_Return, Qt::Key_Backspace, Qt::Key_Period,
                                                Qt::Key_BracketRight, Qt::Key_I, Qt::Key_L, Qt::Key_F11}));
    } else if (action < 20) {
        QWheelEvent wheel(point, point, {}, {0, random.bounded(-900, 900)}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(widget, &wheel);
    } else if (action < 24) {
        const Qt::KeyboardModifier modifier = random.bounded(2) ? Qt::ShiftModifier : Qt::NoModifier;
        QTest::mousePress(widget, Qt::LeftButton, modifier, point);
        QTest::mouseMove(widget, point + QPoint(60, 0));
        QTest::mouseRelease(widget, Qt::LeftButton, modifier, point + QPoint(60, 0));
    } else if (action < 27) {
        QTest::mouseDClick(widget, Qt::LeftButton, {}, point);
    } else {
        QTest::mouseClick(widget, Qt::LeftButton, {}, point);
    }
}

/// LAYERSCOPE_WALK names a folder of further cases, two levels down.
Names walkedCases()
{
    Names cases = allCases();
    if (!qEnvironmentVariableIsSet("LAYERSCOPE_WALK"))
        return cases;
    const auto foldersIn = [](const QString &path) {
        return QDir(path).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot);
    };
    for (const QFileInfo &format : foldersIn(qEnvironmentVariable("LAYERSCOPE_WALK"))) {
        for (const QFileInfo &entry : foldersIn(format.filePath()))
            cases.push_back(toPath(entry.filePath()));
    }
    return cases;
}

void checkTable(Driver &app)
{
    const Session &session = app.window.session();
    const auto *model = qobject_cast<const TableModel *>(app.table()->model());
    const TableSource &source = model->source();
    QCOMPARE(source.owner.get(), session.document.analysis().get());

    // Whatever view made the selection, the rows that stand for a part of it are marked.
    const Refs &selected = session.selection.refs();
    for (int place = 0; place < std::min(model->rowCount(), 500); ++place) {
        const Refs subjects = source.table.subjectsOf((*model->rows())[place]);
        const bool isMarked = app.table()->selectionModel()->isRowSelected(place);
        if (selected.empty())
            QVERIFY(!isMarked || subjects.empty());
        else if (subjects.size() == 1 && subjects.front().layer() && hasElement(selected, subjects.front()))
            QVERIFY(isMarked);
    }
}

void checkComparison(Session &session)
{
    const Comparer &comparer = session.comparer;
    if (!comparer.all())
        return;
    QVERIFY(comparer.entries() == session.runs.project().compared());
    for (size_t run = 0; run < comparer.entries().size(); ++run) {
        QCOMPARE(comparer.all()->run(run).analysis->run(), session.runs.known(comparer.entries()[run]).run);
        QCOMPARE(comparer.all()->run(run).label, session.runs.labelOf(comparer.entries()[run]));
    }
}

/// Once no job is left, all that is on screen must be of the open run, in the scope that was asked for.
void checkInStep(Driver &app)
{
    Session &session = app.window.session();
    const Document &document = session.document;
    if (!document.isOpen()) {
        QCOMPARE(app.window.windowTitle(), u"Layerscope"_s);
        return;
    }
    QCOMPARE(app.window.windowTitle(), plain(session.label()) + u" – Layerscope"_s);
    QCOMPARE(findRunAt(*document.state().discovery, session.runs.project().find(session.runs.shown())->location),
             document.state().run);
    QVERIFY(document.analysis()->scope() == document.scope());
    QCOMPARE(app.window.statusBar()->findChild<QLabel *>()->text().section(u"  ·"_s, 0, 0),
             plain(document.profile().info.formatTitle));
    for (const Ref ref : session.selection.highlight().chosen())
        QVERIFY(ref.run() == document.profile().id);
    if (app.table()->isVisible())
        checkTable(app);
    if (app.tree()->isVisible())
        QCOMPARE(qobject_cast<TreeModel *>(app.tree()->model())->tree().whole,
                 buildTree(*document.analysis(), {}).whole);
    if (app.timeline()->isVisible() && !app.timeline()->scene().isEmpty())
        QCOMPARE(&app.timeline()->scene().profile(), &document.profile());
    if (app.in<QTextBrowser>("details")->isVisible()) {
        const Details details = describe(*document.analysis(), session.selection.highlight().chosen());
        CHECK_CONTAINS(app.details(), details.kind.c_str());
    }
    checkComparison(session);
}

} // namespace

class RandomWalkTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void theWindowStaysInStep_data()
    {
        QTest::addColumn<std::string>("path");
        for (const std::string &path : walkedCases())
            addRow(path.c_str(), path);
    }

    void theWindowStaysInStep()
    {
        QFETCH(std::string, path);
        const Names cases = walkedCases();
        const auto place = static_cast<quint32>(std::ranges::find(cases, path) - cases.begin());
        QRandomGenerator random(1000 * qEnvironmentVariableIntValue("LAYERSCOPE_SEED") + place);
        const QSignalSpy unhandledFailures(&JobFailures::instance(), &JobFailures::reported);
        Driver app(path);
        for (int step = 0; step < 40 && !QTest::currentTestFailed(); ++step) {
            actAtRandom(app, cases, random);
            // Now and then the next action comes while the jobs of this one are still at work.
            if (random.bounded(3) == 0) {
                QApplication::processEvents();
                continue;
            }
            Driver::settle();
            checkInStep(app);
        }
        QVERIFY2(unhandledFailures.isEmpty(), qPrintable(unhandledFailures.value(0).value(0).toString()));
        app.window.session().document.open({fromPath(path)}); // It quits while loading.
    }
};

LAYERSCOPE_SUITE("ui/window/randomwalk", RandomWalkTest)

} // namespace layerscope::test

#include "tst_randomwalk.moc"
