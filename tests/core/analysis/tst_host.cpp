#include "core/analysis/host/gaps.h"
#include "core/present/charts/whybars.h"
#include "tests/support/madetrace.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

namespace layerscope::test {

class HostTest : public QObject
{
    Q_OBJECT

private slots:
    void eachGapHasItsCauseAndWhatTheHostWasDoing()
    {
        QCOMPARE(outline(analysisAt(fixture("pytorch-why")), tables::gaps,
                         {"start_us", "duration_us", "cause", "host", "function"}),
                 u"96|4|overhead|cudaStreamSynchronize|step\n140|80|sync|ProfilerStep*|step\n"
                 "230|280|late-launch|aten::stack|prepare\n520|80|stream-wait|ProfilerStep*|step"_s);
    }

    void theStepItselfIsShownAsPython()
    {
        const AnalysisPtr run = analysisAt(fixture("pytorch-why"));
        QCOMPARE(formatValue(run->table(tables::gaps).find(ColumnSpec{"host", ""})->shown(1), Unit::Text),
                 "Python between operators");
    }

    void causesAddUpToTheIdleTime()
    {
        const AnalysisPtr run = analysisAt(fixture("pytorch-why"));
        QCOMPARE(outline(run, tables::summary, {"idle_us", "idle_late_launch_us", "idle_sync_us", "idle_unknown_us"}),
                 u"444|280|80|0"_s);
        QCOMPARE(outline(run, tables::gapCauses, {"cause", "duration_us", "host"}),
                 u"late-launch|280|aten::stack\nsync|80|aten::item\nstream-wait|80|-\noverhead|4|-"_s);
        QCOMPARE(outline(analysisAt(sample("pytorch-cpu")), tables::summary, {"idle_us"}), u"-"_s);
    }

    void aRangeCutsGaps()
    {
        QCOMPARE(
            outline(analysisAt(fixture("pytorch-why"), inRange(200, 300)), tables::gaps, {"start_us", "duration_us"}),
            u"200|20\n230|70"_s);
    }

    void aGapBelongsToTheStepOfTheItemThatEndsIt()
    {
        MadeTrace trace;
        trace.step({0, 100})
            .call("op", {1, 5})
            .kernel("k", 2, {10, 10})
            .step({100, 100})
            .call("op", {101, 5})
            .kernel("k", 102, {110, 10});
        QCOMPARE(outline(trace.analysis(inSteps(0, 0)), tables::summary, {"idle_us"}), u"0"_s);
        QCOMPARE(outline(trace.analysis(inSteps(1, 1)), tables::summary, {"idle_us"}), u"90"_s);
    }

    void eachDeviceHasItsOwnGaps()
    {
        MadeTrace trace;
        trace.call("op", {0, 9})
            .kernel("k", 1, {10, 10})
            .kernel("other", 3, {15, 100}, 1)
            .earlierKernel("lost", {60, 10});
        QCOMPARE(outline(trace.analysis(), tables::gaps, {"name", "duration_us", "cause"}), u"lost|40|unknown"_s);
    }

    void idleTimeIsKnownForAnyStretch()
    {
        const AnalysisPtr run = analysisAt(fixture("pytorch-why"));
        const DeviceGaps &device = run->run()->gaps().at(0);
        QCOMPARE(device.idleWithin({fromMicros(200), fromMicros(300)}), fromMicros(90));
        QCOMPARE(device.idleWithin({0, fromMicros(5000)}), fromMicros(444));
    }

    void thePeakIsHeldByOperatorsAndByWhatCameBefore()
    {
        QCOMPARE(
            outline(analysisAt(fixture("pytorch-why")), tables::allocations,
                    {"name", "module", "bytes", "blocks", "percent"}),
            u"aten::add|-|3000000|1|50\naten::linear|Linear_0|2000000|1|33.333\n(before recording)|-|1000000|-|16.667"_s);
    }

    void aLaterPeakStillKnowsEarlierAllocations()
    {
        QCOMPARE(outline(analysisAt(fixture("pytorch-why"), inRange(70, 100)), tables::allocations, {"name", "bytes"}),
                 u"aten::add|3000000\n(before recording)|1000000"_s);
    }

    void blocksDivideThePeak()
    {
        const AnalysisPtr run = analysisAt(fixture("pytorch-why"));
        QCOMPARE(outline(run, tables::blocks, {"source", "held_bytes"}), u"module|2000000\nunplaced|3000000"_s);
        QCOMPARE(holderBars(*run, true, 10).series.at(0).values, (std::vector<Number>{3e6, 2e6, 1e6}));
    }
};

LAYERSCOPE_SUITE("core/analysis/host", HostTest)

} // namespace layerscope::test

#include "tst_host.moc"
