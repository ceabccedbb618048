#include "core/analysis/details.h"
#include "core/analysis/names.h"
#include "core/analysis/source.h"
#include "core/readers/discovery.h"
#include "core/support/text.h"
#include "tests/support.h"
#include "ui/text.h"

#include <QTest>
#include <fmt/core.h>

namespace layerscope::test {

/// Each reader, from file to table. The expected figures are worked out by hand from the fixtures.
class FormatsTest : public QObject
{
    Q_OBJECT
    using enum TableId;

private slots:
    void chromeNestsInNanoseconds()
    {
        const auto run = analysisAt(fixture("chrome"));
        QCOMPARE(outline(run, Operators, {"name", "host_total_us", "host_self_us"}),
                 u"outer|10|9.999\ninner|0.001|0.001\nlate|5|5\npair|3|3\nwait|6|6"_s);
        QCOMPARE(run->profile().flows.size(), 1U);
        QCOMPARE(run->profile().counters.front().samples.front().value, 4.0);
        QCOMPARE(run->profile().hooks.eventDetails(EventId(3), {}).front().value, "ok");
        QCOMPARE(warningsOf(run), QString());
    }

    void chromeWarnsAboutWhatItCannotPair()
    {
        const auto run = analysisOf({{"t", json("[{'ph':'E','ts':1},{'ph':'B','name':'open','ts':2},{'ph':'X','name':'"
                                                "bad','ts':3,'dur':-1},{'ph':'i','ts':9},")}});
        QCOMPARE(outline(run, Operators, {"name", "host_total_us"}), u"open|7"_s);
        QCOMPARE(run->profile().diagnostics.warningCount(), 3U);
        CHECK_CONTAINS(refusalOf({{"t", json("{'traceEvents':[]}")}}), "no slice");
    }

    void aLateSignStillFindsTheRightReader()
    {
        const std::string filler = "{'ph':'X','name':'" + std::string(70'000, 'x') + "','ts':0,'dur':1}";
        QCOMPARE(
            analysisOf({{"t", json("{'traceEvents':[" + filler + ",{'ph':'X','ts':0,'args':{'External id':1}}]}")}})
                ->profile()
                .format,
            "pytorch");
        QCOMPARE(analysisOf({{"t", json("{'traceEvents':[" + filler + "],'span_indx':'0'}")}})->profile().format,
                 "paddle");
    }

    void pytorchFoldsAndCorrelates()
    {
        const auto run = analysisAt(fixture("pytorch"));
        CHECK_CONTAINS(
            outline(run, Operators,
                    {"name", "calls", "host_self_us", "device_total_us", "device_self_us", "device_net_bytes"}),
            "aten::linear|1|10|40|0|512\naten::addmm|1|15|40|40|512");
        QCOMPARE(outline(run, Layers, {"name", "type", "total_us", "device_total_us", "backward_us"}),
                 u"Net_0|Net|10|50|0\nLinear_2|Linear|40|40|60"_s);
        CHECK_CONTAINS(outline(run, Tree, {"path", "total_us"}), "Net_0, Linear_2, aten::linear, aten::addmm, gemm|40");
        CHECK_CONTAINS(outline(run, DeviceItems, {"fused_ops"}), "_unsafe_view, mul, silu");
        QCOMPARE(outline(run, SourceLines, {"file", "line", "op_total_us", "exec_total_us"}), u"model.py|3|50|40"_s);
        QCOMPARE(outline(run, Summary, {"device_busy_us", "comm_us", "comm_overlap_us", "peak_device_bytes"}),
                 u"140|50|20|2048"_s);
        CHECK_CONTAINS(outline(run, OperatorsByShape, {"name", "input_shapes"}), "aten::linear|[[8,16],[]]");
    }

    void onlyCodeNamesAreShortened()
    {
        QCOMPARE(shortName("void at::native::vectorized_kernel<4, at::native::gelu_functor<float>, std::array<char*, "
                           "2> >(int, float)"),
                 "vectorized_kernel<gelu_functor, …>");
        QCOMPARE(shortName("holisticlandmarkcpu__poselandmarkcpu__posedetectioncpu__InferenceCalculator"),
                 "InferenceCalculator (posedetectioncpu)");
        const std::string fused =
            "PWN(PWN(onnx::Div_181 + (Unnamed Layer* 45) [Shuffle], /classifier.0/_weight_quantizer/Div))";
        QCOMPARE(shortName(fused), fused);
    }

    void sparseFilesAreStillRead()
    {
        const auto withoutShapes =
            analysisOf({{"t", json("[{'ph':'X','cat':'cpu_op','name':'op','ts':0,'args':{'External id':1}}]")}});
        QCOMPARE(outline(withoutShapes, OperatorsByShape, {"input_shapes"}), u"[]"_s);
        QVERIFY(!withoutShapes->offers(OperatorsByShape));
        const std::string call = varintField(3, 2) + varintField(4, 5) + varintField(5, 12);
        QCOMPARE(
            outline(analysisOf({{"t", bytesField(1, bytesField(5, call))}}), Calculators, {"calculator", "time_total"}),
            u"node 0|7"_s);
        const std::string stack = bytesField(4, bytesField(1, bytesField(1, "net.py") + varintField(2, 9)));
        const std::string log =
            bytesField(1, bytesField(1, "other") + varintField(2, 64)) + bytesField(1, bytesField(1, "mm") + stack);
        QCOMPARE(outline(analysisOf({{"s", contentsOf(fixture("tensorflow-gpu/stats.pbtxt"))}, {"log", log}}),
                         SourceLines, {"line", "device_total_us"}),
                 u"9|40"_s);
    }

    void deviceWorkCountsWhereItWasLaunched()
    {
        QCOMPARE(analysisAt(fixture("pytorch"), {StepRange{0, 0}})->table(DeviceItems).sum("total_us"), 50.0);
        QCOMPARE(analysisAt(fixture("pytorch"), {.range = Span{100'000, 200'000}})->table(DeviceItems).sum("total_us"),
                 60.0);
    }

    void paddleGivesTheSameInBothForms()
    {
        for (const char *form : {"paddle", "paddle-protobuf"}) {
            const auto run = analysisAt(fixture(form));
            QCOMPARE(
                outline(run, Tree, {"path", "host_total_us", "device_total_us", "total_us"}),
                u"conv2d|40|20|-\nconv2d, conv2d compute|30|20|-\nconv2d, conv2d compute, volta_h884gemm|-|-|20"_s);
            QCOMPARE(outline(run, Modules, {"path", "kernel_total_us"}), u"Conv2D|20"_s);
            QCOMPARE(outline(run, Memory, {"name", "pool", "allocated_bytes"}), u"conv2d|allocated|256"_s);
            CHECK_CONTAINS(outline(run, Stages, {"name", "host_total_us", "kernel_busy_us"}), "Forward|50|20");
            CHECK_CONTAINS(outline(run, OperatorsByShape, {"input_shapes"}), "x:[2,3]");
        }
    }

    void namesOfAnInvalidFileAreLiteral()
    {
        const std::string valid = replaced(contentsOf(fixture("onnxruntime-gpu/profile.json")), "inner_k", "a\\tb_k");
        CHECK_CONTAINS(outline(analysisOf({{"p", valid}}), Layers, {"name"}), "a\tb");
        const auto broken = analysisOf({{"p", replaced(valid, "loop_k", "say \"hi\"\\0_k")}});
        QCOMPARE(outline(broken, Layers, {"name"}), u"conv\nsay \"hi\"\\0\na\\tb"_s);
        CHECK_CONTAINS(warningsOf(broken), "unescaped");
    }

    void onnxRuntimeChargesKernelsAndSubgraphs()
    {
        const auto run = analysisAt(fixture("onnxruntime-gpu"));
        QCOMPARE(outline(run, Layers, {"name", "device", "precision", "total_us", "host_total_us", "origins"}),
                 u"conv|CUDA|FP16|8|50|-\nloop|CPU|FP16|20|30|-\ninner|CPU|FP16|10|10|-"_s);
        QCOMPARE(outline(run, DeviceItems, {"name"}), u"gemm"_s);
        CHECK_CONTAINS(outline(run, Tree, {"path"}), "loop, inner, Relu");
        CHECK_CONTAINS(refusalOf({{"onnxruntime_profile_1.json", ""}}), "end_profiling");
    }

    void onnxRuntimeFindsOriginsExactlyOrSaysItEstimates()
    {
        const std::string folder = sample("onnxruntime-fused/");
        const char *fused = "/block1/conv2/Conv, /block1/bn2/BatchNormalization, /block1/Add, /block1/relu2/Relu|";
        CHECK_CONTAINS(outline(analysisAt(folder), Layers, {"origins", "origin_source"}),
                       fused + std::string(nameOf(Evidence::Derived)));
        const auto estimated =
            analysisOf({{"p", contentsOf(folder + "convnet-fused.json")}, {"m", contentsOf(folder + "convnet.onnx")}});
        CHECK_CONTAINS(outline(estimated, Layers, {"origins", "origin_source"}),
                       fused + std::string(nameOf(Evidence::Estimated)));
    }

    void netransLinksUidsToCounters()
    {
        const auto run = analysisAt(sample("npu-synthetic"));
        CHECK_CONTAINS(outline(run, Layers, {"name", "device", "origins", "macs"}),
                       "stem_1|NN|stem_1, stem_bn_2, stem_relu_3|5419008\npool_4|TP|pool_4|-");
        CHECK_CONTAINS(outline(run, Origins, {"name", "fate", "group", "macs", "node_count"}),
                       "image_0|removed|image_0|-|0\nstem_1|fused|stem_1|5419008|1\nstem_bn_2|fused|stem_1|5419008|1");
        QVERIFY(!run->table(Layers).sum("avg_us"));
        CHECK_CONTAINS(warningsOf(run), "No counters for 2 nodes");
        CHECK_CONTAINS(refusalOf({{"m", contentsOf(sample("npu-synthetic/detector.json"))}}), "A model alone");
    }

    void netransReadsReportsAndLogs()
    {
        const auto report = analysisAt(fixture("netrans-report"));
        QCOMPARE(outline(report, Layers, {"name", "cycles", "max_core_cycles", "percent"}),
                 u"conv_1 + relu_2|50|30|50"_s);
        CHECK_CONTAINS(warningsOf(report), "pool_3");
        QCOMPARE(
            outline(analysisAt(fixture("netrans-log")), Layers, {"name", "calls", "median_us", "cycles", "read_bytes"}),
            u"Convolution #0|3|32|500|524288\nSoftmax #1|3|20|500|524288"_s);
        QCOMPARE(analysisAt(fixture("netrans-log"), {StepRange{1}})->table(Layers).number(col::avg, 0), 31.0);
    }

    void aHundredThousandOriginsFormOneGroup()
    {
        std::string maps;
        for (int uid = 0; uid < 100'000; ++uid)
            maps += fmt::format("{}{{'uid':{{'id':{}}},'fused_json_uids':[{}],'share_uids':[{}]}}", uid ? "," : "", uid,
                                uid, uid + 1);
        const auto run = analysisOf({{"f", json("{'Fused_uids':[],'Maps':[" + maps + "]}")}});
        QCOMPARE(run->profile().groups.size(), 1U);
        QCOMPARE(run->table(Origins).text({"group", ""}, 99'999), "uid_0");
    }

    void aLayerOfVeryManyNodesStaysSmall()
    {
        Names entries;
        for (int uid = 0; uid < 60'000; ++uid)
            entries.push_back(
                fmt::format("{{'uid':{0},'share_node_ids':[0],'profile_node_ids':[{{'node_id':{0}}}]}}", uid));
        // A copy of the layer's name for each node would take 40 GB.
        const auto run = analysisOf({{"t", json("[" + join(entries, ",") + "]")}});
        QCOMPARE(outline(run, Layers, {"node_count"}), u"60000"_s);
        QVERIFY(run->table(DeviceItems).text(col::layer, 59'999).ends_with("uid_59999"));
    }

    void tensorFlowCountsGpuWorkOnce()
    {
        for (const char *form : {"tensorflow-gpu", "tensorflow-events"}) {
            const auto run = analysisAt(fixture(form));
            QCOMPARE(outline(run, Layers, {"name", "type", "precision", "total_us", "host_total_us", "op_total_us"}),
                     u"mm|MatMul|FP16|40|5|3"_s);
            QCOMPARE(outline(run, DeviceItems, {"name", "total_us"}), u"ns::gemm|40\nMemcpyHtoD|6"_s);
        }
        QCOMPARE(outline(analysisAt(fixture("tensorflow-xplane")), Layers, {"name", "type", "total_us"}),
                 u"dense/Relu|_FusedMatMul|2.5"_s);
    }

    void tensorFlowAnnotatesSource()
    {
        const auto run = analysisAt(sample("tensorflow"));
        CHECK_CONTAINS(outline(run, Layers, {"type", "origins"}),
                       "_FusedConv2D|conv1/Conv2D, conv1/BiasAdd, conv1/Relu");
        const Table &lines = run->table(SourceLines);
        const Listing listing = annotate(run->profile(), lines, lines.text(col::file, 0), col::execTotal.id);
        QCOMPARE(listing.lines.at(16).cost, 814.0);
        QCOMPARE(listing.lines.at(14).fusedInto, 16);
        CHECK_CONTAINS(test::run({"source", sample("tensorflow"), "--where", "name~conv1"}).out, "1(1)     16");
        for (const char *path : {"/dev/zero", "/proc/self/mem", "/tmp"})
            QVERIFY(annotate(run->profile(), lines, path, col::execTotal.id).path.empty());
        QCOMPARE(relocationOf("C:\\work\\net\\model.py", "/home/me/net/model.py"), Relocation("C:/work", "/home/me"));
    }

    void mediaPipeJoinsCallsAcrossIntervals()
    {
        for (const char *form : {"mediapipe", "mediapipe-binary"}) {
            const auto run = analysisAt(fixture(form));
            QCOMPARE(
                outline(run, Calculators,
                        {"calculator", "process_percent", "counter", "completed", "time_mean", "input_latency_total"}),
                u"sink|30|1|0|-|-\nsource|10|0|0|-|-\nsub__filter|60|2|2|30|4"_s);
            QCOMPARE(run->profile().hooks.eventDetails(EventId(0), {}).front().value, "30.0 µs");
            QCOMPARE(run->profile().graph.edges.size(), 2U);
        }
    }
};
LAYERSCOPE_SUITE("formats", FormatsTest)

} // namespace layerscope::test

#include "tst_formats.moc"
