#include "core/present/captions.h"
#include "core/present/charts/chartdata.h"
#include "core/present/showntables.h"
#include "core/present/verdict.h"
#include "tests/support/madetrace.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope::test {
namespace {

/// The host takes 10 µs a step and the device 1,000, which it starts once 500 µs of earlier work are done.
MadeTrace hostRunningAhead()
{
    MadeTrace trace;
    trace.earlierKernel("old", {0, 500});
    for (int i = 0; i < 3; ++i)
        trace.step({10 * i, 10}).call("op", {10 * i + 1, 8}).kernel("gemm", 10 * i + 2, {500 + 1000 * i, 1000});
    return trace;
}

QString inScope(const MadeTrace &trace, const Scope &scope, TableId id, TextList columns)
{
    return outline(trace.analysis(scope), id, columns);
}

} // namespace

class StepsTest : public QObject
{
    Q_OBJECT

private slots:
    void aStepLastsUntilItsDeviceWorkEnds()
    {
        const AnalysisPtr run = hostRunningAhead().analysis();
        QCOMPARE(outline(run, tables::steps, {"host_total_us", "wall_us"}), u"10|1000\n10|1000\n10|1000"_s);
        QCOMPARE(outline(run, tables::summary, {"step_median_us"}), u"1000"_s);
        QCOMPARE(verdictOf(*run).speed.figure, "1.00 ms");
        QCOMPARE(stepBars(*run).series.at(0).values, std::vector<Number>(3, 1000.0));
    }

    void thePauseBetweenStepsIsInNeither()
    {
        MadeTrace trace;
        trace.step({0, 10}).call("op", {1, 8}).kernel("k", 2, {5, 25}).step({100, 40});
        QCOMPARE(inScope(trace, {}, tables::steps, {"wall_us"}), u"30\n40"_s);
    }

    void earlierWorkKeepsTheDeviceBusyButHasNoShare()
    {
        const AnalysisPtr run = hostRunningAhead().analysis();
        QCOMPARE(run->runCost(), 3000.0);
        QCOMPARE(outline(run, tables::summary, {"device_busy_us"}), u"3500"_s);
        QCOMPARE(outline(withShares(*run, tables::deviceItems), {"name", "total_us", "share"}),
                 u"old|500|-\ngemm|3000|100"_s);
        QCOMPARE(outline(run, tables::steps, {"kernel_busy_us"}), u"1000\n1000\n1000"_s);
        QCOMPARE(buildTree(*run, {.forWindow = true}).roots.size(), 1U);
        CHECK_CONTAINS(plain(run->profile().diagnostics.at(0).message),
                       "before the recording began (1 device item, 500");
    }

    void overlappingStepsKeepTheirOwnCallsAndLengths()
    {
        Names events;
        for (const int thread : {1, 2}) {
            events.push_back(fmt::format("{{'cat':'Node','pid':1,'tid':{0},'ts':50,'dur':{0}0,'ph':'X',"
                                         "'name':'n_kernel_time','args':{{'op_name':'Relu'}}}}",
                                         thread));
            events.push_back(fmt::format(
                "{{'cat':'Session','pid':1,'tid':{0},'ts':{0}0,'dur':100,'ph':'X','name':'model_run','args':{{}}}}",
                thread));
        }
        const Files files = {{"t", json("[" + join(events, ",") + "]")}};
        QCOMPARE(outline(analysisOf(files), tables::steps, {"wall_us"}), u"100\n100"_s);
        QCOMPARE(analysisOf(files, inSteps(0, 0))->runCost(), 10.0);
        QCOMPARE(analysisOf(files, inSteps(1, 1))->runCost(), 20.0);
    }

    void aServersAnnotationsAreItsSteps()
    {
        MadeTrace trace;
        trace.annotation("execute_context_1(8)", {0, 50}).annotation("execute_inner", {5, 10}).call("op", {6, 2});
        trace.annotation("step[DECODE bs=1]", {60, 20}).annotation("sample", {90, 5});
        QCOMPARE(inScope(trace, {}, tables::steps, {"name"}), u"execute_context_1(8)\nstep[DECODE bs=1]"_s);
        QCOMPARE(inScope(trace.step({0, 100}), {}, tables::steps, {"name"}), u"ProfilerStep#0"_s);
    }

    void aRangeCountsWhatRanInIt()
    {
        // Long after their launches, the second half of one kernel and the first quarter of the next.
        const AnalysisPtr run = hostRunningAhead().analysis(inRange(1000, 1750));
        QCOMPARE(outline(run, tables::deviceItems, {"name", "calls", "total_us"}), u"gemm|2|750"_s);
        CHECK_CONTAINS(outline(run, tables::operators, {"name", "host_total_us", "device_total_us"}), "op|0|750");
        QCOMPARE(outline(run, tables::summary, {"duration_us", "device_busy_percent"}), u"750|100"_s);
    }

    void aRangeCutsAParentAndItsChildrenAlike()
    {
        MadeTrace trace;
        trace.call("outer", {0, 100}).call("inner", {40, 50});
        QCOMPARE(inScope(trace, inRange(30, 60), tables::tree, {"name", "host_total_us", "host_self_us"}),
                 u"outer|30|10\ninner|20|20"_s);
    }

    void theStatusLineGivesWhatItsFiguresAreOf()
    {
        const auto headline = [](const AnalysisPtr &run) { return plain(join(headlineOf(*run), ", ")); };
        MadeTrace trace;
        trace.step({0, 100}).call("op", {0, 10}).kernel("a", 1, {10, 80}).kernel("b", 2, {10, 80}, 1);
        CHECK_CONTAINS(headline(trace.analysis()), "160 µs in the whole run, partly in parallel");
        CHECK_CONTAINS(plain(busyNote(*trace.analysis(inSteps(0, 0)))), "busy 80.0% of the steps' 100 µs wall time");
        CHECK_CONTAINS(headline(analysisAt(fixture("netrans-log"), {.metric = 1})), " per inference");
    }

    void aChartSaysHowMuchLiesOutsideItsBars()
    {
        // Of the 160 µs on the device, the modules launched 50.
        CHECK_CONTAINS(plain(layerBars(*analysisAt(fixture("pytorch")), {}).subtitle),
                       "68.8% of the run's 160 µs lies outside any layer");
    }

    void peakMemoryFollowsTheScope()
    {
        MadeTrace trace;
        trace.step({0, 10}).call("op", {1, 1}).allocation(2, 9000).step({10, 10}).allocation(12, 700).step({20, 10});
        const auto peakIn = [&](const Scope &scope) {
            return inScope(trace, scope, tables::summary, {"peak_device_bytes"});
        };
        QCOMPARE(peakIn({}), u"9000"_s);
        QCOMPARE(peakIn(inSteps(1, 1)), u"700"_s);
        QCOMPARE(peakIn(inSteps(2, 2)), u"700"_s); // Nothing changes in it, so the level holds.
    }

    void communicationIsKnownByName_data()
    {
        QTest::addColumn<QString>("micros");
        for (const char *name : {"ncclDevKernel_AllGather", "rcclKernel", "void vllm::cross_device_reduce_1stage<half>",
                                 "deep_ep::intranode::dispatch", "dpsk::ep::combine", "AllReduceOneShot"})
            addRow(name, u"40"_s);
        addRow("reduce_kernel", u"-"_s);
    }

    void communicationIsKnownByName()
    {
        QFETCH(QString, micros);
        MadeTrace trace;
        trace.step({0, 10}).call("op", {1, 8}).kernel(QTest::currentDataTag(), 2, {5, 40});
        const AnalysisPtr run = trace.analysis();
        QCOMPARE(outline(run, tables::summary, {"comm_us"}), micros);
        QCOMPARE(withShares(*run, tables::steps).find(col::communication) == nullptr, micros == u"-"_s);
    }

    void aGpuRunRanksByDeviceTimeEvenIfThatIsIdle()
    {
        MadeTrace trace;
        trace.call("op", {0, 9000}).kernel("k", 1, {5, 1}).kernel("k", 8000, {8005, 1});
        QCOMPARE(trace.analysis()->metric().key, "device-time");
    }

    void anItemWithoutTimestampsDoesNotStretchTheRun()
    {
        MadeTrace trace;
        trace.call("op", {1'000'000, 50}).kernel("k", 1'000'001, {1'000'010, 20}).kernel("lost", 1'000'005, {0, 0});
        const AnalysisPtr run = trace.analysis();
        QCOMPARE(outline(run, tables::summary, {"duration_us"}), u"50"_s);
        CHECK_CONTAINS(warningsOf(run), "1 device item with the time 0");
    }
};

LAYERSCOPE_SUITE("core/analysis/steps", StepsTest)

} // namespace layerscope::test

#include "tst_steps.moc"
