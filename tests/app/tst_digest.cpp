#include "tests/support/madejob.h"
#include "ui/style/text.h"

#include <filesystem>

namespace layerscope::test {

namespace {

namespace fs = std::filesystem;

QString csvOf(const std::string &path, const std::string &table)
{
    return run({"report", path, "--table", table, "--all-runs", "--format", "csv"}).out;
}

Names filesIn(const std::string &folder)
{
    Names names;
    for (const auto &entry : fs::directory_iterator(folder))
        names.push_back(entry.path().filename().string());
    std::ranges::sort(names);
    return names;
}

/// The traces of four ranks in `job`, of which rank 2 is the straggler.
struct Cluster {
    Outcome digest(const Names &options = {}) const
    {
        Names words = {"digest", traces, "-o", digests};
        words.insert(words.end(), options.begin(), options.end());
        return run(words);
    }

    Scratch folder;
    std::string traces = MadeJob::withStraggler().writeInto(folder);
    std::string digests = folder.path("digests");
};

} // namespace

class DigestTest : public QObject
{
    Q_OBJECT

private slots:
    void digestsGiveTheRowsOfTheirTraces_data() { addCaseRows(); }

    void digestsGiveTheRowsOfTheirTraces()
    {
        QFETCH(std::string, path);
        const Scratch folder;
        QCOMPARE(run({"digest", path, "-o", folder.path()}).status, 0);
        QVERIFY(csvOf(path, "runs").count(u'\n') > 1);
        for (const char *table : {"runs", "collectives"})
            QCOMPARE(csvOf(folder.path(), table), csvOf(path, table));
    }

    void eachCycleStaysAJobOfItsOwn()
    {
        const Scratch folder;
        MadeJob().writeInto(folder, "in/cycle1");
        MadeJob::withStraggler().writeInto(folder, "in/cycle2");
        run({"digest", folder.path("in"), "-o", folder.path("out")});
        QCOMPARE(filesIn(folder.path("out")), (Names{"cycle1", "cycle2"}));
        for (const char *table : {"runs", "collectives"})
            QCOMPARE(csvOf(folder.path("out"), table), csvOf(folder.path("in"), table));
    }

    void shardsDivideTheRunsAndMissingOnesAreNamed()
    {
        const Cluster cluster;
        CHECK_CONTAINS(cluster.digest({"--shard", "1/3"}).out, "1 written");
        CHECK_CONTAINS(cluster.digest({"--shard", "3/3"}).out, "2 written");
        QCOMPARE(filesIn(cluster.digests), (Names{"rank0.lsdigest", "rank1.lsdigest", "rank3.lsdigest"}));
        CHECK_CONTAINS(run({"report", cluster.digests, "--table", "runs"}).err, "1 of 4 ranks is missing (2)");
        CHECK_CONTAINS(cluster.digest({"--shard", "0/3"}).out, "0 written, 2 up to date");
        CHECK_CONTAINS(cluster.digest({"--shard", "2/3"}).out, "1 written");
        QCOMPARE(csvOf(cluster.digests, "runs"), csvOf(cluster.traces, "runs"));
        for (const char *wrong : {"4/3", "-1/3", "1", "0/0", "a/b"})
            QCOMPARE(cluster.digest({"--shard", wrong}).status, 2);
    }

    void onlyWhatIsOutOfDateIsMadeAgain()
    {
        const Cluster cluster;
        cluster.digest();
        const std::string first = cluster.digests + "/rank0.lsdigest";
        const auto written = fs::last_write_time(first);
        cluster.folder.write("job/rank2.json", MadeJob().traceOf(2) + "\n");
        cluster.folder.write("digests/rank3.lsdigest", contentsOf(cluster.digests + "/rank3.lsdigest").substr(0, 500));
        CHECK_CONTAINS(cluster.digest().out, "2 written, 2 up to date, 0 failed");
        QVERIFY(fs::last_write_time(first) == written);
        QCOMPARE(csvOf(cluster.digests, "runs"), csvOf(cluster.traces, "runs"));
        CHECK_CONTAINS(cluster.digest({"--skip-steps", "1"}).out, "4 written");
        CHECK_CONTAINS(run({"report", cluster.digests, "--table", "runs"}).err, "count only the steps 1-");
    }

    void aWriteThatFailsLeavesTheOldDigestWhole()
    {
        const Cluster cluster;
        cluster.digest();
        const QString before = csvOf(cluster.digests, "runs");
        const Outcome outcome = shell(cluster.folder, "ulimit -f 1; $0 digest job -o digests --skip-steps 1");
        QCOMPARE(outcome.status, 3);
        CHECK_CONTAINS(outcome.err, "rank0.lsdigest: cannot be written");
        QCOMPARE(filesIn(cluster.digests).size(), 4U);
        QCOMPARE(csvOf(cluster.digests, "runs"), before);
    }

    void whatAKilledTaskLeavesIsNoRun()
    {
        const Cluster cluster;
        cluster.digest();
        fs::copy(cluster.digests + "/rank0.lsdigest", cluster.digests + "/.layerscope-0.part");
        QCOMPARE(csvOf(cluster.digests, "runs"), csvOf(cluster.traces, "runs"));
    }

    void aTraceThatCannotBeReadKeepsItsRow()
    {
        const Scratch folder;
        writeRanks(folder);
        const Scratch digests;
        for (const char *counts : {"2 written, 0 up to date, 1 failed", "0 written, 2 up to date, 1 failed"}) {
            const Outcome outcome = run({"digest", folder.path(), "-o", digests.path()});
            QCOMPARE(outcome.status, 3);
            CHECK_CONTAINS(outcome.out, counts);
        }
        QCOMPARE(csvOf(digests.path(), "runs"), csvOf(folder.path(), "runs"));
        CHECK_CONTAINS(run({"report", digests.path(), "--table", "runs"}).err, "no slice");
    }

    void aFolderWithoutProfilesIsNamed()
    {
        const Cluster cluster;
        cluster.folder.write("notes/readme.txt", "nothing");
        CHECK_CONTAINS(cluster.digest({cluster.folder.path("notes")}).err, "notes: No profile");
    }

    void digestsBesideTheirTracesCountOnce()
    {
        const Cluster cluster;
        const QString before = csvOf(cluster.traces, "runs");
        run({"digest", cluster.traces, "-o", cluster.traces + "/digests"});
        QCOMPARE(csvOf(cluster.traces, "runs"), before);
    }

    void anotherRanksDigestIsNotWrittenOver()
    {
        const Scratch folder;
        run({"digest", folder.write("a/trace.json", MadeJob().traceOf(0)), "-o", folder.path("out")});
        const Outcome second =
            run({"digest", folder.write("b/trace.json", MadeJob().traceOf(1) + "\n"), "-o", folder.path("out")});
        QCOMPARE(second.status, 3);
        CHECK_CONTAINS(second.err, "it is the digest of rank 0");
    }

    void aBadDigestIsNamed_data()
    {
        QTest::addColumn<std::string>("from");
        QTest::addColumn<std::string>("to");
        QTest::addColumn<std::string>("message");
        const auto row = addRow<std::string, std::string, std::string>;
        row("a later version", "'layerscope_digest':1", "'layerscope_digest':2", "later");
        row("a key is missing", "'collectives':", "'other':", "damaged");
        row("a group that is not listed", "['allreduce',0,", "['allreduce',7,", "damaged");
        row("not JSON", "'summary':[", "'summary':", "no whole digest");
    }

    void aBadDigestIsNamed()
    {
        QFETCH(std::string, from);
        QFETCH(std::string, to);
        QFETCH(std::string, message);
        const Cluster cluster;
        cluster.digest();
        const std::string good = contentsOf(cluster.digests + "/rank1.lsdigest");
        cluster.folder.write("digests/rank1.lsdigest", replaced(good, json(from), json(to)));
        const Outcome outcome = run({"report", cluster.digests, "--table", "runs"});
        QCOMPARE(outcome.status, 0);
        CHECK_CONTAINS(outcome.err, "rank1.lsdigest");
        CHECK_CONTAINS(outcome.err, message.c_str());
    }

    void whatADigestLacksIsRefused()
    {
        const Cluster cluster;
        cluster.digest();
        for (const Names &words : {Names{"report", cluster.digests, "--table", "operators"},
                                   {"sql", "SELECT * FROM events", cluster.digests},
                                   {"diff", cluster.digests, cluster.traces},
                                   {"digest", cluster.digests, "-o", cluster.folder.path("again")}}) {
            const Outcome outcome = run(words);
            QCOMPARE(outcome.status, 3);
            CHECK_CONTAINS(outcome.err, "is a digest");
        }
        CHECK_CONTAINS(run({"sql", "SELECT run FROM runs WHERE straggler", cluster.digests}).out, "rank2");
    }

    /// These files are never made again.
    void version1OpensWhole()
    {
        const std::string stored = LAYERSCOPE_SOURCE_DIR "/tests/app/digests-version1";
        const RunSet runs(discoverRuns(Names{stored}), {});
        QVERIFY(runs.warnings().empty());
        QCOMPARE(outline(runs.table(), {"name", "rank", "straggler", "comm_exposed_us"}),
                 u"a|0|no|1200\nb|1|yes|100"_s);
        QCOMPARE(outline(collectivesTable(runs.jobs().at(0)), {"name", "bytes", "last_rank", "wait_us"}),
                 u"allreduce|4000|1|550\nallreduce|4000|1|550"_s);
        const RunDigest &second = runs.digests().at(1);
        QCOMPARE(second.record.hostName, "node1");
        QCOMPARE(second.outline.steps.at(1).number, 11);
        QCOMPARE(second.outline.computation.at(1).length(), 840'000);
        QCOMPARE(second.outline.names.at(second.outline.calls.at(0).name), "aten::mm");
    }
};

LAYERSCOPE_SUITE("app/digest", DigestTest)

} // namespace layerscope::test

#include "tst_digest.moc"
