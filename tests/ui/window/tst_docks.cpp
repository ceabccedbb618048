#include "tests/support/driver.h"
#include "tests/support/support.h"
#include "ui/fusion/fusioncanvas.h"
#include "ui/paint/figurewidget.h"
#include "ui/session/settings.h"
#include "ui/style/text.h"
#include "ui/timeline/timelinewidget.h"

#include <QAccessible>
#include <QApplication>
#include <QDockWidget>
#include <QDragEnterEvent>
#include <QLineEdit>
#include <QMimeData>
#include <QScreen>
#include <QTableView>

namespace layerscope::test {
namespace {

int percentOfWidth(const Driver &app, const char *dock)
{
    const auto *widget = app.named<QWidget>(dock);
    return qRound(100.0 * widget->width() / widget->parentWidget()->width());
}

} // namespace

class DocksTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void sizesStayPutOverSeveralComparisons()
    {
        Driver app(sample("onnxruntime-plain"));
        Session &session = app.window.session();
        const Names others = {sample("onnxruntime-fused"), fixture("onnxruntime-gpu"), fixture("tensorrt")};
        for (int round = 0; round < 3; ++round) {
            session.comparer.compareWith({fromPath(others[round])});
            Driver::settle();
            QVERIFY2(std::abs(percentOfWidth(app, "diff-summary-dock") - 27) <= 1, qPrintable(QString::number(round)));
            QVERIFY(std::abs(app.named<QWidget>("diff-table-dock")->height() -
                             app.named<QWidget>("diff-stacks-dock")->height()) < 35); // The second has tabs.
            QVERIFY(app.in<QLineEdit>("diff-table")->text().isEmpty());
            app.type(app.in<QLineEdit>("diff-table"), u"nothing has this"_s);
            app.show("table");
            if (round == 1)
                app.open(sample("onnxruntime-plain"));
        }
    }

    void aDraggedSeparatorHoldsOverRunsAndRestarts()
    {
        int dragged = 0;
        {
            Driver app(fixture("tensorrt"));
            const int before = percentOfWidth(app, "tree-dock");
            auto *space = app.named<QWidget>("inspect-workspace");
            const QPoint grip = app.named<QWidget>("tree-dock")->geometry().topRight() + QPoint(3, 100);
            QTest::mousePress(space, Qt::LeftButton, {}, grip);
            QTest::mouseMove(space, grip + QPoint(140, 0));
            Driver::settle();
            QTest::mouseRelease(space, Qt::LeftButton, {}, grip + QPoint(140, 0));
            dragged = percentOfWidth(app, "tree-dock");
            QVERIFY(dragged >= before + 9);
            app.open(fixture("pytorch"));
            QCOMPARE(percentOfWidth(app, "tree-dock"), dragged);
            app.window.close();
        }
        const Driver app(fixture("chrome"));
        QCOMPARE(percentOfWidth(app, "tree-dock"), dragged);
    }

    void spaceFollowsContent()
    {
        Driver app(fixture("tensorrt"));
        app.window.resize(1920, 1080);
        app.clickRow(app.table(), 0);
        const int spare = app.fusion()->viewport()->height() - app.fusion()->drawing().fullHeight();
        QVERIFY2(spare >= 0 && spare < 12, qPrintable(QString::number(spare)));
        const auto *table = app.in<QTableView>("table");
        QStringList inView;
        for (int column = 0; column < table->model()->columnCount(); ++column) {
            if (!table->isColumnHidden(column) &&
                table->columnViewportPosition(column) + table->columnWidth(column) <= table->viewport()->width())
                inView << table->model()->headerData(column, Qt::Horizontal).toString();
        }
        for (const char *heading : {"MACs", "All bytes", "Origins"})
            CHECK_CONTAINS(inView.join(u'|'), heading);

        const int endToEnd = app.timeline()->height();
        app.open(fixture("pytorch"));
        QVERIFY(app.timeline()->height() > endToEnd);
    }

    void aDockMaximisesAndComesBack()
    {
        Driver app(fixture("tensorrt"));
        const QSize before = app.table()->size();
        QTest::mouseDClick(app.named<QDockWidget>("table-dock")->titleBarWidget(), Qt::LeftButton);
        Driver::settle();
        QVERIFY(!app.tree()->isVisible() && percentOfWidth(app, "table-dock") >= 99);
        QTest::keyClick(&app.window, Qt::Key_F11);
        Driver::settle();
        QVERIFY(!app.tree()->visibleRegion().isEmpty());
        QCOMPARE(app.table()->size(), before);
    }

    void aDockThatTheRunCannotFillSaysWhatToRecord()
    {
        Driver app(fixture("pytorch-ahead"));
        app.show("findings");
        QVERIFY(!app.named<QWidget>("allocations")->isVisible());
        app.show("allocations");
        QVERIFY(app.named<QWidget>("allocations")->isVisible());
        CHECK_CONTAINS(app.in<FigureWidget>("allocations")->accessibleDescription(), "profile_memory=True");
    }

    void withEveryDockClosedItSaysHowToGetThemBack()
    {
        Driver app(fixture("tensorrt"));
        auto *space = app.named<QWidget>("inspect-workspace");
        for (QDockWidget *dock : space->findChildren<QDockWidget *>())
            dock->close();
        Driver::settle();
        space->repaint();
        CHECK_CONTAINS(space->accessibleDescription(), "Reset Layout");
    }

    void aDockThatAStoredLayoutLacksJoinsItsNeighbour()
    {
        {
            Driver app(fixture("tensorrt"));
            app.show("findings");
            // As in a release that did not have it yet.
            app.named<QDockWidget>("why-precision-dock")->setObjectName(u"retired-dock"_s);
            app.window.close();
            QSettings().remove(u"layout/overview/open/why-precision"_s);
        }
        Driver app(fixture("tensorrt"));
        app.show("findings");
        const auto tabs =
            app.named<QMainWindow>("overview-workspace")->tabifiedDockWidgets(app.named<QDockWidget>("findings-dock"));
        QCOMPARE(tabs, QList{app.named<QDockWidget>("why-precision-dock")});
    }

    void aStoredSizeIsCutToTheScreen()
    {
        {
            Driver app;
            app.window.resize(5000, 3000);
            app.window.close();
        }
        const MainWindow window;
        const QSize room = window.screen()->availableSize();
        QVERIFY(window.width() <= room.width() && window.height() <= room.height());
    }

    void aDragShowsWhereToDrop()
    {
        Driver app;
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(fromPath(fixture("tensorrt")))});
        QDragEnterEvent enter(app.window.rect().center(), Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(app.window.windowHandle(), &enter);
        QVERIFY(app.named<QWidget>("dropTarget")->isVisible());
        app.drop({fixture("tensorrt")});
        QVERIFY(!app.named<QWidget>("dropTarget")->isVisible() && app.table()->isVisible());
    }

    void aFoldersMenuCompares()
    {
        Settings().setBrowserFolder(fromPath(fixture("tensorrt-unfused")));
        Driver app(fixture("tensorrt"));
        app.show("browser");
        emit app.in<QAbstractItemView>("browser")->customContextMenuRequested({});
        app.trigger(app.named<QWidget>("browser"), u"Compare With the Open Run"_s);
        QVERIFY(app.window.session().comparer.comparison());
    }

    void allThatTakesTheFocusHasAName_data() { addFixtureRows({"tensorrt", "pytorch-why"}); }

    void allThatTakesTheFocusHasAName()
    {
        QFETCH(const std::string, path);
        Driver app(path);
        app.window.session().comparer.compareWith({fromPath(path)});
        Driver::settle();
        QStringList faults;
        for (const ViewKind &kind : allViews()) {
            app.show(qPrintable(kind.id));
            QVERIFY2(app.window.findChild<View *>(kind.id)->isAncestorOf(QApplication::focusWidget()),
                     qPrintable(kind.id));
            for (QWidget *widget : app.window.findChildren<QWidget *>()) {
                const bool takesFocus =
                    widget->isVisible() && widget->focusPolicy() & Qt::TabFocus && !widget->focusProxy();
                if (takesFocus && widget->accessibleName().isEmpty() &&
                    QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty())
                    faults << QString::fromLatin1(widget->metaObject()->className()) + u" in "_s + kind.id;
            }
        }
        QCOMPARE(faults.join(u", "_s), QString());
    }
};

LAYERSCOPE_SUITE("ui/window/docks", DocksTest)

} // namespace layerscope::test

#include "tst_docks.moc"
