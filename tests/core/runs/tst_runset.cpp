#include "core/runs/runset.h"
#include "core/support/parallel.h"
#include "tests/support/madejob.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>

#include <atomic>

namespace layerscope::test {

class RunSetTest : public QObject
{
    Q_OBJECT

private slots:
    void digestsKeepRankClockAndWarnings()
    {
        const Scratch folder;
        writeRanks(folder);
        const RunSet runs(discoverRuns(Names{folder.path()}), {});
        QCOMPARE(outline(runs.table(), {"name", "rank", "straggler", "comm_exposed_us"}),
                 u"a|0|no|1200\nb|1|yes|100\nc|-|-|-"_s);
        QCOMPARE(runs.digests()[0].clockOrigin, 0);
        CHECK_CONTAINS(plain(runs.digests()[2].warnings.at(0).message), "no slice");
    }

    void theClockOriginIsTheFirstEvent()
    {
        const InputFile file =
            InputFile::inMemory("t", json("[{'ph':'X','name':'op','ts':1700000000000000.5,'dur':1}]"));
        QCOMPARE(digestOf(discoverRuns(std::vector{file}).runs.front(), {}).clockOrigin, 1'700'000'000'000'000'500);
    }

    void cancellingLeavesTheOtherRunsUnread()
    {
        constexpr size_t runCount = 400;
        std::vector<InputFile> files;
        files.reserve(runCount);
        for (size_t i = 0; i < runCount; ++i)
            files.push_back(
                InputFile::inMemory(fmt::format("rank{}.json", i), contentsOf(fixture("chrome/trace.json"))));
        const Discovery discovery = discoverRuns(files);
        std::stop_source source;
        std::atomic<size_t> read = 0;
        const auto cancelAtOnce = [&](double) {
            ++read;
            source.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 RunSet(discovery, {}, {.stop = source.get_token(), .progress = cancelAtOnce}));
        QCOMPARE_LE(read.load(), coreCount());
    }
};

LAYERSCOPE_SUITE("core/runs/runset", RunSetTest)

} // namespace layerscope::test

#include "tst_runset.moc"
