#include "core/present/multitext.h"
#include "tests/support/driver.h"
#include "tests/support/madejob.h"
#include "ui/charts/ranktimelinefigure.h"
#include "ui/paint/figurewidget.h"
#include "ui/style/text.h"

#include <QComboBox>
#include <QLabel>
#include <QSettings>
#include <QTableView>
#include <QToolButton>
#include <filesystem>

namespace layerscope::test {

namespace {

QString headlineOf(const Driver &app)
{
    return app.in<QLabel>("job")->text();
}

const RankTimelineFigure &timelineOf(const Driver &app)
{
    return static_cast<const RankTimelineFigure &>(*app.in<FigureWidget>("rank-timeline")->figure());
}

} // namespace

class RankViewsTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void selectingACollectiveShowsWhoCameLast()
    {
        const Scratch folder;
        const auto arrival = [](int rank, int step) {
            return rank == 2 || (rank == 11 && step == 3) ? 600 + rank : 300;
        };
        Driver app(MadeJob{.ranks = 12, .arrival = arrival}.writeInto(folder));
        app.show("collectives");
        QCOMPARE(headlineOf(app), u"Rank 2 is the straggler"_s);
        QCOMPARE(app.in<FigureWidget>("rank-heatmap")->figure()->title, u"Time late by rank and step"_s);
        QCOMPARE(timelineOf(app).data().ranks.size(), 8U);

        app.clickRow(app.in<QTableView>("rank-table"), 1);
        QCOMPARE(timelineOf(app).data().ranks, std::vector<size_t>{1});
        app.clickRow(app.in<QTableView>("collectives"), 3);
        CHECK_CONTAINS(timelineOf(app).subtitle, "in step 13: rank 11 came last, 311 µs after the first");
        QCOMPARE(timelineOf(app).data().ranks, (std::vector<size_t>{1, 11}));
        QCOMPARE(Driver::selectedNames(app.in<QTableView>("rank-table")), QStringList({u"Rank 1"_s, u"Rank 11"_s}));
        QVERIFY(timelineOf(app).window().contains(3'611'000) && !timelineOf(app).window().contains(2'000'000));

        QTest::keyClick(app.in<FigureWidget>("rank-timeline"), Qt::Key_Right);
        CHECK_CONTAINS(timelineOf(app).subtitle, "in step 14: rank 2 came last");
        QVERIFY(app.in<QTableView>("collectives")->selectionModel()->isRowSelected(4));
    }

    void oneClickComparesTheStragglerWithATypicalRank()
    {
        const Scratch folder;
        Driver app(MadeJob::withStraggler().writeInto(folder));
        app.show("collectives");
        QTest::mouseClick(app.named<QToolButton>("compareRanks"), Qt::LeftButton);
        Driver::settle();
        QCOMPARE(titleOf(*app.window.session().comparer.all()), "Rank 1 (typical) → Rank 2 (straggler)");
        QCOMPARE(headlinesOf(*app.window.session().comparer.all()),
                 Names{"Rank 2 (straggler) is 2.4 times slower than Rank 1 (typical)"});
        QCOMPARE(app.window.session().label(), "Rank 2 (straggler)");
        const auto *table = app.in<QTableView>("diff-table");
        QVERIFY(table->isVisible());
        QCOMPARE(Driver::column(table, 3).at(Driver::column(table).indexOf(u"gemm"_s)), u"400 µs"_s);
    }

    void eachCycleIsShownApartWithoutReadingAgain()
    {
        const Scratch folder;
        MadeJob().writeInto(folder, "cycle1");
        MadeJob::withStraggler().writeInto(folder, "cycle2");
        Driver app(folder.path());
        app.show("collectives");
        const RunSetPtr digests = app.window.session().allRuns.runs();
        QCOMPARE(headlineOf(app), u"No straggler among 4 ranks"_s);
        QVERIFY(!app.named<QToolButton>("compareRanks")->isVisible());
        app.choose(app.in<QComboBox>("job"), u"cycle2"_s);
        QCOMPARE(headlineOf(app), u"Rank 2 is the straggler"_s);
        QCOMPARE(app.window.session().allRuns.runs(), digests);
    }

    void aFolderOfDigestsOpensOnTheRanksAndNamesThoseMissing()
    {
        const Scratch folder;
        MadeJob job = MadeJob::withStraggler();
        job.ranks = 6;
        run({"digest", job.writeInto(folder), "-o", folder.path("digests")});
        std::filesystem::remove_all(folder.path("job"));
        std::filesystem::remove(folder.path("digests/rank4.lsdigest"));
        Driver app(folder.path("digests"));
        QVERIFY(app.in<QTableView>("collectives")->isVisible());
        QCOMPARE(headlineOf(app), u"Rank 2 is the straggler"_s);
        QString text;
        for (const QLabel *label : app.named<QWidget>("job")->findChildren<QLabel *>())
            text += label->text() + label->toolTip();
        CHECK_CONTAINS(text, "1 of 6 ranks is missing (4)");
        CHECK_CONTAINS(text, "job/rank2.json");
        QVERIFY(!app.named<QToolButton>("compareRanks")->isVisible());
        QCOMPARE(timelineOf(app).data().ranks.size(), 5U);
    }

    void aProjectKeepsWhatWasChosen()
    {
        const Scratch folder;
        {
            Driver app(MadeJob::withStraggler().writeInto(folder));
            app.show("collectives");
            app.clickRow(app.in<QTableView>("rank-table"), 1);
            app.clickRow(app.in<QTableView>("collectives"), 3);
            app.choose(app.in<QComboBox>("rank-heatmap"), u"Own work"_s);
            QVERIFY(app.window.projects().saveTo(fromPath(folder.path("p.layerscope"))));
        }
        Driver app;
        app.drop({folder.path("p.layerscope")});
        QCOMPARE(timelineOf(app).data().ranks, (std::vector<size_t>{1, 2}));
        QCOMPARE(timelineOf(app).data().collective, 3U);
        QCOMPARE(app.in<FigureWidget>("rank-heatmap")->figure()->title, u"Own work by rank and step"_s);
    }

    void readingCanBeCancelledAndStartedAgain()
    {
        const Scratch folder;
        Driver app(MadeJob().writeInto(folder));
        app.window.showWorkspace(Workspace::Ranks);
        QVERIFY(app.named<QToolButton>("cancel")->isVisible());
        app.named<QToolButton>("cancel")->click();
        Driver::settle();
        CHECK_CONTAINS(headlineOf(app), "was cancelled");
        QVERIFY(!app.window.session().allRuns.runs());
        for (QToolButton *button : app.named<QWidget>("job")->findChildren<QToolButton *>()) {
            if (button->isVisible())
                button->click();
        }
        Driver::settle();
        QCOMPARE(headlineOf(app), u"No straggler among 4 ranks"_s);
    }
};

LAYERSCOPE_SUITE("ui/views/rankviews", RankViewsTest)

} // namespace layerscope::test

#include "tst_rankviews.moc"
