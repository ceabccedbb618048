#include "core/analysis/tree/tree.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope::test {

class NetransTest : public QObject
{
    Q_OBJECT

private slots:
    void aClockTurnsCyclesIntoTime()
    {
        const TextList columns = {"macs_per_cycle", "bytes_per_cycle", "estimated_time_us"};
        QCOMPARE(outline(analysisAt(fixture("netrans-report")), tables::layers, columns), u"0.133|0.067|-"_s);
        const AnalysisPtr run = analysisAt(fixture("netrans-report"), {.device = {.clockMegahertz = 10}});
        QCOMPARE(outline(run, tables::layers, {"estimated_time_us"}), u"3"_s);
        QCOMPARE(outline(run, tables::summary, {"estimated_time_us", "estimated_fps"}), u"3|333333.333"_s);
    }

    void bandwidthIsJudgedAgainstTheLimit()
    {
        const auto withLimit = [](double bytes) {
            return analysisAt(fixture("netrans-report"), {.device = {.peakBandwidth = bytes}});
        };
        QCOMPARE(outline(withLimit(0.08), tables::summary, {"bandwidth_bound_percent"}), u"100"_s);
        QCOMPARE(outline(withLimit(1), tables::summary, {"bandwidth_bound_percent"}), u"0"_s);
        QVERIFY(hasFinding(withLimit(0.08), "memory-bound") && !hasFinding(withLimit(1), "memory-bound"));
    }

    void netransLinksUidsToCounters()
    {
        const auto run = analysisAt(sample("npu-synthetic"));
        CHECK_CONTAINS(outline(run, tables::layers, {"name", "device", "origins", "macs"}),
                       "stem_1|NN|stem_1, stem_bn_2, stem_relu_3|5419008\npool_4|TP|pool_4|-");
        CHECK_CONTAINS(outline(run, tables::origins, {"name", "fate", "group", "macs", "node_count"}),
                       "image_0|removed|image_0|-|0\nstem_1|fused|stem_1|5419008|1\nstem_bn_2|fused|stem_1|5419008|1");
        QVERIFY(!run->table(tables::layers).hasNumbers(col::avg));
        CHECK_CONTAINS(warningsOf(run), "No counters for 2 nodes");
        CHECK_CONTAINS(refusalOf({{"m", contentsOf(sample("npu-synthetic/detector.json"))}}), "A model alone");
    }

    void aLayerIsAsLongAsItsBusiestCoreEverywhere()
    {
        // One layer of two nodes, which load the two cores with 30 + 5 and 10 + 20 cycles.
        const AnalysisPtr run = analysisAt(fixture("netrans-cores"));
        QCOMPARE(run->runCost(), 35.0);
        QCOMPARE(outline(run, tables::summary, {"layer_core_cycles"}), u"35"_s);
        QCOMPARE(outline(run, tables::deviceItems, {"max_core_cycles", "layer_core_cycles"}), u"30|30\n20|5"_s);
        const Tree tree = buildTree(*run, {});
        QCOMPARE(tree[1].cost.value() + tree[2].cost.value(), 35.0);
        const Events &events = run->profile().timeline.events;
        QCOMPARE(toMicros(std::ranges::max(events.duration)), 35.0);
    }

    void theRulerSkipsUnmeasuredWork()
    {
        const AnalysisPtr run = analysisAt(sample("npu-synthetic"));
        const Timeline &timeline = run->profile().timeline;
        const Axis &axis = timeline.axes[AxisId(0)];
        QCOMPARE(axis.placeholders.size(), 2U);
        Nanos end = 0;
        for (const EventId event : timeline.events.ids())
            end = std::max(end, timeline.events.end(event));
        QCOMPARE(toMicros(axis.readingAt(end)), run->runCost());

        const Span first = axis.placeholders.front();
        QCOMPARE(axis.readingAt(first.end), first.start);
        QCOMPARE(axis.positionOf(first.start), first.start);
        QCOMPARE(axis.positionOf(first.start + 1), first.end + 1);
    }

    void netransReadsReportsAndLogs()
    {
        const auto report = analysisAt(fixture("netrans-report"));
        QCOMPARE(outline(report, tables::layers, {"name", "cycles", "max_core_cycles", "percent"}),
                 u"conv_1 + relu_2|50|30|50"_s);
        CHECK_CONTAINS(warningsOf(report), "pool_3");
        QCOMPARE(outline(analysisAt(fixture("netrans-log")), tables::layers,
                         {"name", "calls", "median_us", "cycles", "read_bytes"}),
                 u"Convolution #0|3|32|500|524288\nSoftmax #1|3|20|500|524288"_s);
        QCOMPARE(analysisAt(fixture("netrans-log"), {.steps = StepRange{1}})->table(tables::layers).number(col::avg, 0),
                 31.0);
    }

    void aHundredThousandOriginsFormOneGroup()
    {
        std::string maps;
        for (int uid = 0; uid < 100'000; ++uid)
            maps += fmt::format("{}{{'uid':{{'id':{}}},'fused_json_uids':[{}],'share_uids':[{}]}}", uid ? "," : "", uid,
                                uid, uid + 1);
        const auto run = analysisOf({{"f", json("{'Fused_uids':[],'Maps':[" + maps + "]}")}});
        QCOMPARE(run->profile().network.groups.size(), 1U);
        QCOMPARE(run->table(tables::origins).findByKey("group")->value(99'999), Value("uid_0"));
    }

    void aLayerOfVeryManyNodesStaysSmall()
    {
        Names entries;
        for (int uid = 0; uid < 60'000; ++uid)
            entries.push_back(
                fmt::format("{{'uid':{0},'share_node_ids':[0],'profile_node_ids':[{{'node_id':{0}}}]}}", uid));
        // A copy of the layer's name for each node would take 40 GB.
        const auto run = analysisOf({{"t", json("[" + join(entries, ",") + "]")}});
        QCOMPARE(outline(run, tables::layers, {"node_count"}), u"60000"_s);
        QVERIFY(run->table(tables::deviceItems).text(col::layer, 59'999).ends_with("uid_59999"));
    }
};

LAYERSCOPE_SUITE("core/readers/netrans", NetransTest)

} // namespace layerscope::test

#include "tst_netrans.moc"
