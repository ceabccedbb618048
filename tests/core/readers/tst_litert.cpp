#include "core/analysis/labels.h"
#include "core/present/showntables.h"
#include "core/present/verdict.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope::test {

namespace {

struct Row {
    std::string type;
    std::string name;
    int timesCalled = 1;
};

/// In ten inferences, each row takes 100 µs in each.
std::string csvOf(const std::vector<Row> &rows)
{
    std::string text = "Operator-wise Profiling Info for Regular Benchmark Runs:\n=== Run Order ===\n"
                       "node type, first, avg_ms, %, cdf%, mem KB, times called, name\n";
    for (const auto &[type, name, timesCalled] : rows)
        text += fmt::format("{}, 0, {}, {}%, 1e2%, 0, {}, {}\n", type, timesCalled == 1 ? "1e-01" : "0",
                            100.0 / static_cast<double>(rows.size()), timesCalled, replaced(name, ",", "\t"));
    return text + fmt::format("\nTimings (microseconds): count=10 curr=1 avg={} std=0\n", 100 * rows.size());
}

Row inner(const std::string &type, int number, int timesCalled = 1)
{
    return {type, fmt::format("Delegate/{}:{}", type, number), timesCalled};
}

std::string model()
{
    return contentsOf(fixture("litert-gpu/net.tflite"));
}

std::string protoRow(uint32_t field, const Row &row, uint64_t total, uint64_t order)
{
    const std::string time =
        varintField(6, 2) + varintField(7, 9) + varintField(8, total) + varintField(9, 4ULL * row.timesCalled);
    return bytesField(field, bytesField(1, row.type) + bytesField(2, time) + varintField(4, row.timesCalled) +
                                 bytesField(5, row.name) + varintField(6, order));
}

} // namespace

class LiteRtTest : public QObject
{
    Q_OBJECT

private slots:
    void aModelGivesSizesAndWhatThePartitionHolds()
    {
        const AnalysisPtr analysis = analysisAt(fixture("litert-gpu"));
        QCOMPARE(
            outline(analysis, tables::layers,
                    {"device", "precision", "total_us", "avg_us", "input_bytes", "weight_bytes", "macs"}),
            u"CPU|FP32|200|20|768|0|-\nCPU|INT8|1000|100|192|108|6912\nCPU|INT8|800|80|256|0|-\nGPU|-|3000|300|-|-|-"_s);
        // The convolution's name lists the MatMul too, but later than the MatMul's own does.
        QCOMPARE(
            outline(analysis, tables::origins, {"name", "avg_us"}),
            u"net/stem_conv/Conv2D|100\nnet/stem_relu/Relu|100\nnet/norm/LRN|80\nnet/sum/add|300\nnet/head/MatMul|300"_s);
        QCOMPARE(outline(analysis, tables::summary, {"iterations", "init_us", "latency_mean_us"}), u"10|9000|520"_s);
        QCOMPARE(analysis->profile().network.graph.edges.size(), 5U);
        QCOMPARE(verdictOf(*analysis).speed.figure, "520 µs");
        CHECK_CONTAINS(outline(analysis, tables::findings, {"rule", "cost_us"}), "cpu-fallback|200");
        QVERIFY(hasFinding(analysis, "opaque-layers"));
        QCOMPARE(warningsOf(analysis), QString());
    }

    void theWindowShowsTheDeviceWhereSomeLayersFellBack()
    {
        const auto showsDevice = [](const AnalysisPtr &analysis) {
            return withShares(*analysis, tables::layers).at(col::device).spec.shown == Shown::Main;
        };
        QVERIFY(showsDevice(analysisAt(fixture("litert-gpu"))));
        QVERIFY(!showsDevice(analysisAt(fixture("litert-loop"))));
    }

    void whatIsInsideALayerIsNotCountedAgain()
    {
        const AnalysisPtr loop = analysisAt(fixture("litert-loop"));
        QCOMPARE(outline(loop, tables::layers, {"type", "avg_us"}), u"TRANSPOSE|10\nWHILE|90"_s);
        // The addition's own time is rounded to 0, so its share gives it.
        QCOMPARE(outline(loop, tables::deviceItems, {"name", "calls", "total_us", "inference_us"}),
                 u"subgraph 1/ADD:0|160|160|8\nsubgraph 1/FULLY_CONNECTED:1|160|1440|72"_s);
        QCOMPARE(loop->runCost(), 100.0);
        for (const AnalysisPtr &analysis : {loop, analysisAt(fixture("litert-gpu"))}) {
            const Profile &profile = analysis->profile();
            QCOMPARE(profile.calls.nodes.back().layer, LayerId(profile.network.layers.size() - 1));
        }
    }

    void deviceItemsAreComparedByInference()
    {
        const Scratch folder;
        const std::string log = contentsOf(fixture("litert-loop/benchmark.log"));
        const Outcome outcome =
            run({"diff", folder.write("a/l", log), folder.write("b/l", replaced(log, "count=20", "count=50")),
                 "--table", "device-items", "--format", "csv", "--columns", "base,new"});
        CHECK_CONTAINS(outcome.out, "FULLY_CONNECTED:1,72,72");
    }

    void innerRowsPairWithTheModelsProducts()
    {
        const std::vector<Row> rows = {inner("Fully Connected (NC, QS8, QC8W) GEMM", 2),
                                       inner("Convert (NC, F32, QS8)", 0), inner("Convolution (NHWC) IGEMM", 1)};
        QCOMPARE(outline(analysisOf({{"p", csvOf(rows)}, {"m", model()}}), tables::layers,
                         {"type", "precision", "macs", "origin_source"}),
                 u"Fully Connected|INT8|2560|estimated\nConvert|FP32|-|-\nConvolution|INT8|6912|estimated"_s);
        QCOMPARE(outline(analysisOf({{"p", csvOf({rows[0]})}, {"m", model()}}), tables::layers,
                         {"name", "macs", "origin_source"}),
                 u"Delegate/Fully Connected (NC, QS8, QC8W) GEMM:2|-|-"_s);
    }

    void aPairedLayerIsJudgedAsItsOperator()
    {
        const auto withKernels = [](const std::string &type) {
            return analysisOf({{"p", csvOf({inner(type, 0), inner(type, 1)})}, {"m", model()}});
        };
        const AnalysisPtr analysis = withKernels("Fully Connected (NC, QS8) GEMM");
        QCOMPARE(analysis->profile().network.layers.front().type, "Convolution");
        QCOMPARE(outline(analysis, tables::layers, {"type"}), u"Fully Connected\nFully Connected"_s);
        QCOMPARE(warningsOf(analysis), QString());
        CHECK_CONTAINS(warningsOf(withKernels("Fully Connected (NC, F32) GEMM")),
                       "probably not the one that was profiled");
    }

    void findingsNameTheCause()
    {
        const auto messagesOf = [](const AnalysisPtr &analysis) {
            return outline(analysis, tables::findings, {"rule", "message"});
        };
        CHECK_CONTAINS(messagesOf(analysisAt(fixture("litert-gpu"))), "starts or ends at LOCAL_RESPONSE_NORMALIZATION");
        CHECK_CONTAINS(messagesOf(analysisAt(fixture("litert-loop"))),
                       "costly-loop|90.0% of all layers' time is in loops or branches. The operators inside take 80.0 "
                       "µs of their 90.0 µs");
        CHECK_CONTAINS(messagesOf(analysisOf({{"p", csvOf({inner("Add (ND)", 0), {"ERF", "[e]:1"}})}})),
                       "outside-delegate|50.0% of all layers' time goes to 1 layer");
        for (const char *rule : {"outside-delegate", "costly-loop"})
            QVERIFY(!hasFinding(analysisAt(sample("litert")), rule));
    }

    void mergedRowsStayOneLayer()
    {
        const AnalysisPtr analysis =
            analysisOf({{"p", csvOf({inner("Add (ND)", 0, 2), {"AllocateTensors", "AllocateTensors/0"}})}});
        QCOMPARE(outline(analysis, tables::layers, {"calls", "calls_per_run", "avg_us", "device"}),
                 u"10|2|100|CPU\n10|1|100|CPU"_s);
        QCOMPARE(analysis->run()->labels().ofLayer(LayerId(0)), "Add:0");
        CHECK_CONTAINS(plain(analysis->profile().diagnostics.front().message), "--use_xnnpack=false");
    }

    void aSharedNameGoesToTheLastOperator()
    {
        const AnalysisPtr analysis =
            analysisOf({{"p", csvOf({{"ADD", "[a;shared;w/ReadVariableOp]:0"}, {"MUL", "[b:0;shared, Identity]:1"}})}});
        QCOMPARE(outline(analysis, tables::origins, {"name", "fate"}), u"a|kept\nshared|fused\nb|fused"_s);
    }

    void aModelThatDoesNotFitIsIgnored_data()
    {
        QTest::addColumn<std::string>("bytes");
        QTest::addColumn<std::string>("warning");
        addRow<std::string, std::string>("another", model(), "not the model that was profiled");
        addRow<std::string, std::string>("cut", model().substr(0, 200), "cut short or damaged");
    }

    void aModelThatDoesNotFitIsIgnored()
    {
        QFETCH(const std::string, bytes);
        QFETCH(const std::string, warning);
        const AnalysisPtr analysis = analysisOf({{"p", csvOf({{"ADD", "[other]:0"}})}, {"m", bytes}});
        CHECK_CONTAINS(warningsOf(analysis), warning.c_str());
        QCOMPARE(outline(analysis, tables::origins, {"name"}), u"other"_s);
    }

    void theProtoHasExtremesAndAnOrder()
    {
        const std::string main =
            protoRow(3, {"WHILE", "[loop]:1"}, 400, 1) + protoRow(3, inner("Add (ND)", 0, 2), 40, 0);
        const std::string body = varintField(2, 3) + protoRow(3, {"LESS", "[x]:5", 6}, 48, 0);
        const std::string proto = bytesField(3, bytesField(1, main) + bytesField(1, body));
        const AnalysisPtr analysis = analysisOf({{"p", proto}});
        QCOMPARE(outline(analysis, tables::layers, {"type", "calls", "avg_us", "min_us", "max_us"}),
                 u"Add|4|10|-|-\nWHILE|4|100|2|9"_s);
        QCOMPARE(outline(analysis, tables::deviceItems, {"name", "calls", "total_us"}), u"subgraph 3/LESS:5|24|48"_s);
        CHECK_CONTAINS(warningsOf(analysisOf({{"p", proto.substr(0, proto.size() - 5)}})), "cut short");
    }

    void aCutLogHasAveragesButNoCount()
    {
        const std::string log = contentsOf(fixture("litert-gpu/logcat.txt"));
        const AnalysisPtr analysis = analysisOf({{"l", log.substr(0, log.find("TfLiteGpuDelegateV2"))}});
        QCOMPARE(outline(analysis, tables::layers, {"avg_us", "calls", "total_us"}), u"20|-|-\n100|-|-\n80|-|-"_s);
        CHECK_CONTAINS(warningsOf(analysis), "cut short");
        CHECK_CONTAINS(warningsOf(analysisOf({{"l", replaced(log, " 16.000%", "")}})), "3 rows, though 4 nodes");
    }

    void timesThatAreAllTheSameHaveNoAverage()
    {
        const std::string text =
            replaced(csvOf({inner("Add (ND)", 0, 2)}), "curr=1 avg=100 std=0", "curr=70(all same)");
        QCOMPARE(outline(analysisOf({{"p", text}}), tables::layers, {"total_us"}), u"700"_s);
    }

    void onlyTheLastBenchmarkCounts()
    {
        const AnalysisPtr analysis = analysisOf({{"p", csvOf({{"ADD", "[a]:0"}}) + csvOf({{"MUL", "[b]:0"}})}});
        QCOMPARE(outline(analysis, tables::layers, {"type"}), u"MUL"_s);
        CHECK_CONTAINS(warningsOf(analysis), "2 benchmarks");
    }

    void kerasLayersThatStartAlikeAreABlock()
    {
        const AnalysisPtr analysis =
            analysisOf({{"p", csvOf({{"CONV_2D", "[m/up_in_relu_1/Relu;m/up_in_conv_1/Conv2D]:0"},
                                     {"ADD", "[m/up_add_1/add]:1"},
                                     {"MUL", "[m/batch_norm_1/mul]:2"},
                                     {"MUL", "[m/batch_norm_2/mul]:3"}})}});
        const QString blocks = outline(analysis, tables::unfoldedBlocks, {"block", "cost_us"});
        CHECK_CONTAINS(blocks, "m/up|200\nm/up/up_in|100\n");
        CHECK_CONTAINS(blocks, "m/batch_norm_1|100");
        QCOMPARE(analysis->run()->labels().ofLayer(LayerId(0)), "up_in_conv_1 + Relu");
    }

    void dequantisersOfWeightsAreNoImitation()
    {
        const std::string floats = csvOf({inner("Dequantize (NC, F16)", 0), inner("Dequantize (NC, F16)", 1)});
        QVERIFY(!hasFinding(analysisOf({{"p", floats}}), "quantization-not-applied"));
    }

    void aVivanteBoardIsReadWhereOperatorsFellBack()
    {
        const std::string table =
            "INFO: Vx delegate: allowed_cache_mode set to 0.\n" + csvOf({{"Vx Delegate", "[a]:2"}, {"ADD", "[b]:1"}});
        CHECK_CONTAINS(refusalOf({{"l", table}}), "VIV_VX_PROFILE=1");
        const AnalysisPtr analysis =
            analysisOf({{"l", "the model graph will be partially executed by the delegate\n" + table}});
        QVERIFY(hasFinding(analysis, "cpu-fallback"));
        CHECK_CONTAINS(outline(analysis, tables::findings, {"message"}), "VIV_VX_PROFILE=1");
    }

    void whatHasNoTimesSaysHowToGetThem()
    {
        CHECK_CONTAINS(refusalOf({{"m", model()}}), "A model alone has no times");
        CHECK_CONTAINS(refusalOf({{"l", "Inference timings in us: Init: 1\n"}}), "--enable_op_profiling=true");
        CHECK_CONTAINS(refusalOf({{"l", std::string(after(csvOf({{"ADD", "[a]:0"}}), "\n"))}}),
                       "Save the whole output");
    }
};

LAYERSCOPE_SUITE("core/readers/litert", LiteRtTest)

} // namespace layerscope::test

#include "tst_litert.moc"
