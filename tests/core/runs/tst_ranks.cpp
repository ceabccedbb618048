#include "core/present/charts/rankcharts.h"
#include "core/present/ranktext.h"
#include "core/support/containers.h"
#include "tests/support/madejob.h"
#include "tests/support/madetrace.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope::test {

class RanksTest : public QObject
{
    Q_OBJECT

private slots:
    void waitingIsToldFromTransfer()
    {
        const RunSetPtr runs = MadeJob::withStraggler().runs();
        const Table table = collectivesTable(runs->jobOf(0));
        QCOMPARE(table.rowCount, 5U);
        // 4000 bytes in 200 µs, and the links carry 2 × 3/4 of that.
        QCOMPARE(outline(table.select({0}), {"name", "profiler_step", "bytes", "duration_us", "last_rank", "wait_us",
                                             "transfer_us", "bytes_per_us", "bus_bytes_per_us"}),
                 u"allreduce|10|4000|600|2|400|200|20|30"_s);
        // Five times 400 µs late, less the worst.
        QCOMPARE(outline(runs->table(), {"rank", "straggler", "late_us", "wait_us"}),
                 u"0|no|0|2000\n1|no|0|2000\n2|yes|1600|0\n3|no|0|2000"_s);
    }

    void clocksAreAlignedUnlessTheHostIsTheSame()
    {
        MadeJob job = MadeJob::withStraggler();
        job.skew = [](int rank) { return rank == 1 ? 25'000 : 0; };
        const RunSetPtr skewed = job.runs();
        QCOMPARE(outline(skewed->table(), {"late_us", "wait_us"}),
                 outline(MadeJob::withStraggler().runs()->table(), {"late_us", "wait_us"}));
        QCOMPARE(skewed->jobOf(0).matched.shifts, std::vector<Nanos>(4));
        CHECK_CONTAINS(plain(join(notesOnCollectives(skewed->jobOf(0)), " ")), "an estimate, of up to 25.0 ms");

        // One clock cannot be off, so parts that do not overlap are no match.
        job.isOnOneHost = true;
        const RunSetPtr split = job.runs();
        QCOMPARE(split->jobOf(0).matched.collectives.size(), 20U);
        CHECK_CONTAINS(plain(join(notesOnCollectives(split->jobOf(0)), " ")), "lower bounds");
    }

    void aStragglerIsNamedOnlyOnEvidence_data()
    {
        QTest::addColumn<MadeJob>("job");
        QTest::addColumn<QString>("title");
        const auto nobody = u"No straggler among 4 ranks"_s;
        addRow("512 equal ranks", MadeJob{.ranks = 512}, u"No straggler among 512 ranks"_s);
        addRow("one hiccup", MadeJob{.arrival = [](int rank, int step) { return rank == 1 && step == 3 ? 890 : 50; }},
               nobody);
        addRow("under a tenth", MadeJob{.arrival = [](int rank, int) { return rank == 1 ? 420 : 300; }}, nobody);
        addRow("just a tenth", MadeJob{.arrival = [](int rank, int) { return rank == 1 ? 425 : 300; }},
               u"Rank 1 is the straggler"_s);
        addRow("a slow pair", MadeJob{.arrival = [](int rank, int) { return rank < 2 ? 700 + 50 * rank : 300; }},
               nobody);
        addRow("few matches, a little slower",
               MadeJob{.steps = 3, .arrival = [](int rank, int) { return rank == 3 ? 330 : 300; }}, nobody);
        addRow("few matches, much slower",
               MadeJob{.steps = 3, .arrival = [](int rank, int) { return rank == 3 ? 350 : 300; }},
               u"Rank 3 is the straggler"_s);
    }

    void aStragglerIsNamedOnlyOnEvidence()
    {
        QFETCH(const MadeJob, job);
        QFETCH(const QString, title);
        QCOMPARE(plain(verdictOn(job.runs()->jobOf(0)).title), title);
    }

    void eachFolderIsAJob()
    {
        const Scratch folder;
        MadeJob::withStraggler().writeInto(folder, "cycle1");
        MadeJob{.worldSize = 8}.writeInto(folder, "cycle2");
        const Outcome result = run({"report", folder.path(), "--table", "runs", "--where", "straggler=true", "--format",
                                    "csv", "--columns", "rank"});
        QCOMPARE(result.out, u"name,rank\ncycle1/rank2,2\n"_s);
        CHECK_CONTAINS(result.err, "cycle2: No straggler among 4 ranks");
        CHECK_CONTAINS(result.err, "4 of 8 ranks are missing (4–7)");
        CHECK_CONTAINS(run({"report", folder.path(), "--table", "collectives"}).err, "with 4 of 8 runs");
    }

    void runsOfTheSameRankAreNoJob()
    {
        const Scratch folder;
        const MadeJob job = MadeJob::withStraggler();
        folder.write("job/again.json", job.traceOf(0));
        QCOMPARE(RunSet(discoverRuns(Names{job.writeInto(folder)}), {}).jobs().size(), 5U);
    }

    void theTableObeysRunAndSteps()
    {
        const Scratch folder;
        const Names words = {"report",    MadeJob::withStraggler().writeInto(folder),
                             "--table",   "collectives",
                             "--format",  "csv",
                             "--columns", "profiler_step,ranks,wait_us"};
        const auto with = [&](const Names &more) {
            Names all = words;
            appendAll(all, more);
            return run(all);
        };
        QCOMPARE(with({"--steps", "1-1"}).out,
                 u"name,profiler_step,ranks,wait_us\nallreduce,11,\"[0, 1, 2, 3]\",400\n"_s);
        QCOMPARE(with({"--steps", "4-4", "--run", "rank2"}).out,
                 u"name,profiler_step,ranks,wait_us\nallreduce,14,[2],\n"_s);
        QCOMPARE(with({"--steps", "7-8"}).status, 2);
        CHECK_CONTAINS(run({"report", fixture("tensorrt"), "--table", "collectives"}).err,
                       "No collectives were recorded");
    }

    void kernelsNameTheirGroupAndSize()
    {
        const MadeJob job;
        std::vector<InputFile> files;
        for (int rank = 0; rank < job.ranks; ++rank) {
            // Two groups of the same name, of which the second sends more.
            const std::string arguments = fmt::format(
                R"("name":"ncclDevKernel_Generic","args":{{"Collective name":"_reduce_scatter_base","Process Group Name":"tp","Process Group Ranks":"{}",)"
                R"("Group size":2,"In msg nelems":{},"Out msg nelems":50,"dtype":"BFloat16",)",
                rank < 2 ? "[0, 1]" : "[2, 3]", rank < 2 ? 100 : 300);
            const std::string trace = replaced(
                job.traceOf(rank), R"("name":"ncclDevKernel_Generic","pid":0,"tid":7,"ts":300,"dur":600,"args":{)",
                R"("pid":0,"tid":7,"ts":300,"dur":600,)" + arguments);
            files.push_back(InputFile::inMemory(fmt::format("rank{}.json", rank), trace));
        }
        const RunSet runs(discoverRuns(files), StepRange{.first = 0, .last = 0});
        QCOMPARE(outline(collectivesTable(runs.jobOf(0)), {"name", "group", "group_size", "bytes", "last_rank"}),
                 u"reducescatter|tp|2|200|0\nreducescatter|tp|2|600|2"_s);
    }

    void glooIsReadFromARealRecording()
    {
        const RunSet runs(discoverRuns(Names{sample("pytorch-ranks")}), {});
        const RankJob &job = runs.jobOf(0);
        QCOMPARE(job.straggler, 2U); // It was made to sleep.
        QCOMPARE(outline(collectivesTable(job).select({0, 1, 2}), {"name", "bytes"}),
                 u"allreduce|76840\nallgather|16384\nbroadcast|16384"_s);
        QVERIFY(job.typicalRankBeside(2) != 2);
    }

    void theHeatMapHasACellForEachRankAndStep()
    {
        const RunSetPtr runs = MadeJob::withStraggler().runs(StepRange{.first = 1});
        const HeatmapData late = rankHeatmap(runs->jobOf(0), {});
        QCOMPARE(late.columns, (Names{"Step 11", "Step 12", "Step 13", "Step 14"}));
        QCOMPARE(late.rows[2].values, std::vector<Number>(4, 400));
        QCOMPARE(late.rows[1].values, std::vector<Number>(4, 0));
        QCOMPARE(rankHeatmap(runs->jobOf(0), "own_work_us").rows[2].values[0], 800.0);
    }

    void anOutlineIsBoundedWhateverTheTrace()
    {
        MadeTrace trace;
        for (int i = 0; i < 3000; ++i)
            trace.call(i == 1500 ? "longest" : "op", {100 * i, i == 1500 ? 90 : 10})
                .kernel("gemm", 100 * i + 1, {100 * i + 5, 10 + i % 50});
        const RankOutline outline = outlineOf(*trace.analysis());
        QVERIFY(outline.isThinned && hasElement(outline.names, "longest"));
        QCOMPARE(outline.calls.size(), RankOutline::mostSlices);
        QCOMPARE_GE(lengthOf(outline.hostActivity), 30'080'000); // No call is missing from it.
        QCOMPARE_LE(outline.computation.size(), RankOutline::mostSlices);
        QCOMPARE(outline.computation.back().end - outline.computation.front().start, 299'959'000);
    }
};

LAYERSCOPE_SUITE("core/runs/ranks", RanksTest)

} // namespace layerscope::test

#include "tst_ranks.moc"
