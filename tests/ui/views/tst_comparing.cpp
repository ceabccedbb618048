#include "core/present/comparisontext.h"
#include "tests/support/driver.h"
#include "tests/support/madejob.h"
#include "tests/support/madetrace.h"
#include "tests/support/support.h"
#include "ui/paint/figurewidget.h"
#include "ui/style/text.h"

#include <QComboBox>
#include <QLabel>
#include <QSettings>
#include <QTableView>
#include <QToolButton>

namespace layerscope::test {

class CompareViewsTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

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

    void matchesCanBeNarrowed()
    {
        Driver app(sample("onnxruntime-plain"));
        app.window.session().comparer.compareWith({fromPath(sample("onnxruntime-fused"))});
        Driver::settle();
        const auto *table = app.in<QTableView>("diff-table");
        QComboBox *which = app.named<QWidget>("diff-table")->findChildren<QComboBox *>().at(1);
        QCOMPARE(table->model()->rowCount(), 13);
        app.choose(which, u"Only in one run"_s);
        QCOMPARE(table->model()->rowCount(), 1);
        app.choose(which, u"Fusion changed"_s);
        QCOMPARE(Driver::column(table).value(0), u"block1/conv2 and 3 more"_s);
        app.choose(which, u"Precision changed"_s);
        QCOMPARE(table->model()->rowCount(), 0);
    }

    void whatIsNotTakenFromTheScopeIsSaid()
    {
        const Scratch folder;
        const auto traceOf = [&](const std::string &name, int steps) {
            MadeTrace trace;
            for (int step = 0; step < steps; ++step)
                trace.step({100 * step, 100}).call("op", {100 * step + 1, 50});
            return folder.write(name + "/run.json", trace.text());
        };
        Driver app(traceOf("long", 4));
        Session &session = app.window.session();
        session.comparer.compareWith({fromPath(traceOf("short", 2))});
        Driver::settle();
        CHECK_CONTAINS(outline(summariesSideBySide(*session.comparer.comparison()), {"name", "change"}),
                       "Duration, first call to last|–");

        session.setRange(Span{0, 50'000});
        Driver::settle();
        QStringList notes;
        for (const QLabel *label : app.named<QWidget>("standings")->findChildren<QLabel *>())
            notes << label->text();
        CHECK_CONTAINS(notes.join(u' '), "time range is left out");

        session.document.setScope(inSteps(2, 3));
        Driver::settle();
        QVERIFY(!session.comparer.comparison());
        CHECK_CONTAINS(session.comparer.status(), "has only 2 steps");
    }

    void theRunsDockListsOpensAndCompares()
    {
        const Scratch folder;
        writeRanks(folder);
        Driver app(folder.path());
        Session &session = app.window.session();
        QVERIFY(!session.allRuns.runs()); // Not before the dock is shown.
        app.show("runs");
        auto *table = app.in<QTableView>("runs");
        QCOMPARE(Driver::column(table), QStringList({u"a"_s, u"b"_s, u"c"_s}));
        CHECK_CONTAINS(app.totalsIn("runs"), "straggler is rank 1");
        CHECK_CONTAINS(app.totalsIn("runs"), "1 warning");
        QCOMPARE(app.in<FigureWidget>("runs")->figure()->title, u"Device time by run"_s);

        const RunSetPtr digests = session.allRuns.runs();
        app.clickRow(table, 1);
        app.trigger(app.named<QWidget>("runs"), u"Open"_s);
        QCOMPARE(app.window.windowTitle(), u"b – Layerscope"_s);
        QCOMPARE(session.allRuns.runs(), digests);

        app.clickRow(table, 0);
        app.trigger(app.named<QWidget>("runs"), u"Compare"_s);
        QCOMPARE(titleOf(*session.comparer.comparison()), "b → a");

        session.document.setScope({.steps = StepRange{.first = 1}});
        app.show("runs");
        QCOMPARE(session.allRuns.runs()->table().number(col::stepCount, 0), 1.0);
    }
};

LAYERSCOPE_SUITE("ui/views/comparing", CompareViewsTest)

} // namespace layerscope::test

#include "tst_comparing.moc"
