#include "tests/support/driver.h"
#include "tests/support/madejob.h"
#include "ui/paint/figurewidget.h"
#include "ui/style/text.h"
#include "ui/views/query/sqleditor.h"

#include <QApplication>
#include <QComboBox>
#include <QCompleter>
#include <QLabel>
#include <QListWidget>
#include <QSettings>
#include <QTableView>
#include <QTreeWidget>

namespace layerscope::test {

namespace {

void start(const Driver &app, const QString &query)
{
    app.in<SqlEditor>("query")->setPlainText(query);
    QTest::keyClick(app.in<SqlEditor>("query"), Qt::Key_Return, Qt::ControlModifier);
}

void ask(const Driver &app, const QString &query)
{
    start(app, query);
    Driver::settle();
}

QTableView *resultOf(const Driver &app)
{
    return app.in<QTableView>("query-result");
}

} // namespace

class QueryViewsTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void itOpensOnAnExampleWithItsChart()
    {
        const Scratch folder;
        Driver app(folder.write("t.json", MadeJob().traceOf(0)));
        app.show("query");
        QCOMPARE(Driver::column(resultOf(app)), QStringList({u"nccl:all_reduce"_s, u"aten::mm"_s}));
        QCOMPARE(app.in<FigureWidget>("query-chart")->figure()->title, u"device_us by operator"_s);
        QVERIFY(Driver::column(app.in<QTreeWidget>("query-schema")).contains(u"device_items"_s));
        QCOMPARE(app.in<QListWidget>("query-history")->count(), 0);
        app.clickRow(app.in<QListWidget>("query-examples"), 1);
        QCOMPARE(Driver::column(resultOf(app)), QStringList({u"ncclDevKernel_Generic"_s, u"gemm"_s}));
    }

    void enteringItGivesTheEditorTheKeys()
    {
        Driver app(fixture("pytorch"));
        for (int visit = 0; visit < 2; ++visit) {
            app.show("table");
            app.trigger(&app.window, u"&Query"_s);
            QTRY_COMPARE(QApplication::focusWidget(), app.in<SqlEditor>("query"));
        }
    }

    void rowsSelectInTheOtherViews()
    {
        const Scratch folder;
        Driver app(folder.write("t.json", MadeJob().traceOf(0)));
        app.show("query");
        ask(app, u"SELECT DISTINCT operator FROM events WHERE name = 'gemm'"_s);
        app.clickRow(resultOf(app), 0);
        app.show("table");
        QCOMPARE(Driver::selectedNames(app.table()), QStringList{u"aten::mm"_s});

        app.show("query");
        ask(app, u"SELECT name, id FROM events WHERE name = 'gemm' AND step = 3"_s);
        app.clickRow(resultOf(app), 0);
        const Session &session = app.window.session();
        QCOMPARE(session.document.profile().timeline.events.start[session.selection.refs().at(0).event()], 3'010'000);
    }

    void aWrongQueryIsMarkedAndKeepsTheLastRows()
    {
        Driver app(fixture("pytorch"));
        app.show("query");
        ask(app, u"SELECT '<b>one</b>'"_s);
        ask(app, u"SELECT '名', nmae FROM events"_s);
        CHECK_CONTAINS(app.named<QLabel>("queryError")->text(), "no such column: nmae");
        QCOMPARE(app.in<SqlEditor>("query")->extraSelections().at(0).cursor.selectedText(), u"nmae"_s);
        QCOMPARE(Driver::column(resultOf(app)), QStringList{u"<b>one</b>"_s});
    }

    void escapeStopsARunawayQuery()
    {
        Driver app(fixture("pytorch"));
        app.show("query");
        start(app, u"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"_s);
        QTest::qWait(50);
        QVERIFY(app.window.session().queries.isRunning());
        QTest::keyClick(app.in<SqlEditor>("query"), Qt::Key_Escape);
        Driver::settle();
        CHECK_CONTAINS(app.named<QLabel>("queryError")->text(), "stopped");
        ask(app, u"SELECT 'next'"_s);
        QCOMPARE(Driver::column(resultOf(app)), QStringList{u"next"_s});
    }

    void typingCompletesAColumn()
    {
        Driver app(fixture("pytorch"));
        app.show("query");
        auto *editor = app.in<SqlEditor>("query");
        editor->setPlainText(u" FROM events"_s);
        QTest::keyClicks(editor, u"SELECT dur"_s);
        QTest::keyClick(editor->findChild<QCompleter *>()->popup(), Qt::Key_Tab);
        QCOMPARE(editor->toPlainText(), u"SELECT duration_us FROM events"_s);
    }

    void theHistoryOutlastsTheWindow()
    {
        {
            Driver app(fixture("pytorch"));
            app.show("query");
            for (const QString &query : {u"SELECT 1"_s, u"SELECT\n2"_s, u"SELECT 1"_s})
                ask(app, query);
        }
        Driver app(fixture("pytorch"));
        app.show("query-history");
        QCOMPARE(Driver::column(app.in<QListWidget>("query-history")), QStringList({u"SELECT 1"_s, u"SELECT 2"_s}));
        app.clickRow(app.in<QListWidget>("query-history"), 1);
        QCOMPARE(app.in<SqlEditor>("query")->toPlainText(), u"SELECT\n2"_s);
    }

    void aDoubleClickOpensARowsRunInTheSameSteps()
    {
        const Scratch folder;
        Driver app(MadeJob().writeInto(folder));
        app.show("query");
        app.choose(app.in<QComboBox>("query"), u"All 4 runs"_s);
        Session &session = app.window.session();
        session.document.setScope({.steps = StepRange{.first = 3, .last = 4}});
        Driver::settle();
        ask(app, u"SELECT run, id FROM events WHERE name = 'gemm' AND rank = 2"_s);
        app.clickRow(resultOf(app), 1);
        QTest::mouseDClick(resultOf(app)->viewport(), Qt::LeftButton, {},
                           resultOf(app)->visualRect(resultOf(app)->model()->index(1, 0)).center());
        Driver::settle();
        QCOMPARE(session.document.profile().info.name, "rank2");
        QCOMPARE(Driver::column(resultOf(app)).size(), 2);
        QCOMPARE(session.document.profile().timeline.events.start[session.selection.refs().at(0).event()], 4'010'000);
    }

    void aQueryFollowsTheRunsAndTheRange()
    {
        const Scratch folder;
        Driver app(MadeJob().writeInto(folder));
        app.show("query");
        ask(app, u"SELECT count(*) FROM events WHERE name = 'gemm'"_s);
        QCOMPARE(Driver::column(resultOf(app)), QStringList{u"5"_s});
        app.choose(app.in<QComboBox>("query"), u"All 4 runs"_s);
        QCOMPARE(Driver::column(resultOf(app)), QStringList{u"20"_s});
        app.window.session().setRange(Span{.start = 0, .end = 2'000'000});
        Driver::settle();
        QCOMPARE(Driver::column(resultOf(app)), QStringList{u"8"_s});
    }
};

LAYERSCOPE_SUITE("ui/views/queryviews", QueryViewsTest)

} // namespace layerscope::test

#include "tst_queryviews.moc"
