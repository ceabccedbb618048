#include "core/analysis/labels.h"
#include "core/present/verdict.h"
#include "core/readers/discovery.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope::test {

namespace {

/// Writes OpenVINO's XML. Every tensor is FP32, and the layers run in the order in which they are added.
class MadeNet
{
public:
    /// `sources` are the places of earlier layers. An empty `time` makes it a layer of an IR.
    MadeNet &layer(std::string_view name, std::string_view type, const std::vector<size_t> &sources,
                   const std::vector<int> &extents, std::string_view time = "not_executed", std::string_view names = {})
    {
        const size_t id = m_ports.size();
        std::string inputs;
        for (size_t port = 0; port < sources.size(); ++port) {
            inputs += fmt::format("<port id='{}' {}", port, m_ports[sources[port]]);
            m_edges += fmt::format("<edge from-layer='{}' from-port='9' to-layer='{}' to-port='{}'/>", sources[port],
                                   id, port);
        }
        m_ports.push_back(fmt::format("precision='FP32'><dim>{}</dim></port>", fmt::join(extents, "</dim><dim>")));
        const std::string data = fmt::format("<data execOrder='{}' execTimeMcs='{}' originalLayersNames='{}' "
                                             "primitiveType='jit_f32' runtimePrecision='f32'/>",
                                             id, time, names);
        // In the file they stand in reverse, so only execOrder gives their order.
        m_layers.insert(0, fmt::format("<layer id='{}' name='{}' type='{}'>{}<input>{}</input><output><port id='9' "
                                       "{}</output></layer>\n",
                                       id, name, type, time.empty() ? "" : data, inputs, m_ports.back()));
        return *this;
    }

    std::string text(std::string_view name = "net") const
    {
        return fmt::format("<?xml version='1.0'?>\n<net name='{}'><layers>\n{}</layers><edges>{}</edges></net>", name,
                           m_layers, m_edges);
    }

private:
    Names m_ports;
    std::string m_layers;
    std::string m_edges;
};

std::string graph(bool isTimed = true)
{
    const auto time = [&](const char *micros) { return isTimed ? micros : "not_executed"; };
    return MadeNet()
        .layer("x", "Input", {}, {1, 3, 8, 8})
        .layer("x_abcd_acdb_Multiply_7", "Reorder", {0}, {1, 3, 8, 8}, time("10"), "x")
        .layer("packed", "Const", {}, {108})
        .layer("weights", "Reshape", {2}, {4, 3, 3, 3})
        .layer("Multiply_7", "Convolution", {1, 3}, {1, 4, 8, 8}, time("30"), "Multiply_7,/a/bn/Norm,,/a/Relu")
        .layer("matrix", "Const", {}, {10, 256})
        .layer("scores/WithoutBiases", "FullyConnected", {4, 5}, {1, 10}, "not_executed", "scores/WithoutBiases,scores")
        .layer("scores/sink", "Output", {6}, {1, 10})
        .text();
}

std::string model()
{
    return onnxModel({{"/a/Conv", "Conv", {"x", "w"}, {"t1"}},
                      {"/a/bn/Norm", "BatchNormalization", {"t1"}, {"t2"}},
                      {"/a/Relu", "Relu", {"t2"}, {"t3"}},
                      {"/shape", "Constant", {}, {"c"}},
                      {"", "Flatten", {"t3"}, {"t4"}},
                      {"/fc/Gemm", "Gemm", {"t4"}, {"scores"}}});
}

/// Each row is name, status, type, kernel and milliseconds.
std::string report(const Names &rows, bool isSorted = false)
{
    return fmt::format(
        "layerName;execStatus;layerType;execType;realTime (ms);cpuTime (ms);{}\n{};0;\nTotal;;;;1;1;\n\n",
        isSorted ? " %;" : "", join(rows, ";0;\n"));
}

QString layersOf(const Files &files, TextList columns)
{
    return outline(analysisOf(files), tables::layers, columns);
}

} // namespace

class OpenVinoTest : public QObject
{
    Q_OBJECT

private slots:
    void aGraphGivesSizesAndLeavesOutWhatIsConstant()
    {
        const AnalysisPtr analysis = analysisOf({{"g", graph()}});
        QCOMPARE(
            outline(analysis, tables::layers,
                    {"type", "device", "avg_us", "percent", "input_bytes", "weight_bytes", "macs"}),
            u"Reorder|CPU|10|25|768|-|-\nConvolution|CPU|30|75|768|432|6912\nFullyConnected|CPU|-|-|1024|10240|2560"_s);
        QCOMPARE(outline(analysis, tables::origins, {"name"}), u"Multiply_7\n/a/bn/Norm\n/a/Relu\nscores"_s);
        QCOMPARE(analysis->profile().network.graph.edges.size(), 4U);
        QVERIFY(hasFinding(analysis, "data-movement"));
        QCOMPARE(warningsOf(analysis), QString());
    }

    void aModelNamesTheNodesAndTheLostConvolution()
    {
        const AnalysisPtr analysis = analysisOf({{"g", graph()}, {"m.onnx", model()}});
        QCOMPARE(outline(analysis, tables::origins, {"name", "fate", "avg_us"}),
                 u"/a/Conv|fused|30\n/a/bn/Norm|fused|30\n/a/Relu|fused|30\nFlatten_3|untraced|-\n/fc/Gemm|kept|-"_s);
        QCOMPARE(outline(analysis, tables::blocks, {"name", "cost_us"}).section(u'\n', 0, 0), u"a|40"_s);
        QCOMPARE(analysis->run()->labels().ofLayer(LayerId(0)), "Reformat → a/Conv");
    }

    void anIrIsAModelToo()
    {
        const std::string ir = MadeNet()
                                   .layer("x", "Parameter", {}, {1}, "")
                                   .layer("/a/Conv", "Convolution", {0}, {1}, "")
                                   .layer("/a/bn/Norm", "BatchNormInference", {1}, {1}, "")
                                   .text();
        QCOMPARE(outline(analysisOf({{"g", graph()}, {"m.xml", ir}}), tables::origins, {"name", "fate"}),
                 u"/a/bn/Norm|fused\n/a/Conv|fused"_s);
        CHECK_CONTAINS(refusalOf({{"m.xml", ir}}), "no times of layers");
    }

    void anotherModelIsWarnedOf()
    {
        CHECK_CONTAINS(warningsOf(analysisOf({{"g", graph()}, {"m.onnx", onnxModel({{"b", "Abs", {"p"}, {"q"}}})}})),
                       "probably another one");
    }

    void aGraphWithoutTimesTakesTheCounters()
    {
        CHECK_CONTAINS(warningsOf(analysisOf({{"g", graph(false)}})), "profiling was off");
        const AnalysisPtr analysis =
            analysisOf({{"g", graph(false)},
                        {"r", report({"Multiply_7;EXECUTED;Convolution;k;0.007", "gone;EXECUTED;Add;k;0.001"})}});
        QCOMPARE(outline(analysis, tables::layers, {"avg_us"}), u"-\n7\n-"_s);
        CHECK_CONTAINS(warningsOf(analysis), "whose time is left out: gone");
    }

    void aCutGraphDoesNotGuessWhatIsAWeight()
    {
        const AnalysisPtr analysis = analysisOf({{"g", graph().substr(0, graph().find("<edge "))}});
        CHECK_CONTAINS(warningsOf(analysis), "cut short or damaged");
        CHECK_CONTAINS(outline(analysis, tables::layers, {"name", "avg_us", "input_bytes"}), "Multiply_7|30|-");
    }

    void countersShowFusionOnlyInOrderOfExecution()
    {
        const Names rows = {"z;Status.NOT_RUN;Parameter;unknown_f32;0", "conv;Status.EXECUTED;Convolution;jit_I8;0.004",
                            "relu;Status.NOT_RUN;Relu;undef;0", "flat;Status.NOT_RUN;Reshape;unknown_bf16;0",
                            "copy;Status.OPTIMIZED_OUT;Concat;jit_f32;0"};
        QCOMPARE(layersOf({{"r", report(rows)}}, {"name", "precision", "avg_us"}), u"conv|INT8|4\nflat|BF16|-"_s);
        const auto fates = [](const std::string &text) {
            return outline(analysisOf({{"r", text}}), tables::origins, {"name", "fate"});
        };
        QCOMPARE(fates(report(rows)), u"conv|fused\nrelu|fused\nflat|kept\ncopy|untraced"_s);
        QCOMPARE(fates(report(rows, true)), u"conv|kept\nflat|kept\nrelu|untraced\ncopy|untraced"_s);
        QCOMPARE(fates(report({rows[1], rows[2]})), u"conv|kept\nrelu|untraced"_s);
    }

    void requestsWithTheSameNamesAreAveraged()
    {
        const AnalysisPtr analysis = analysisOf(
            {{"r", report({"other;EXECUTED;Add;k;9"}) +
                       report({"b;EXECUTED;Add;k;0.002", "b;EXECUTED;Add;k;0.010", "a;EXECUTED;Add;k;0.004"}) +
                       report({"a;NOT_RUN;Add;k;0", "b;EXECUTED;Add;k;0.004", "b;EXECUTED;Add;k;0.020"})}});
        QCOMPARE(outline(analysis, tables::layers, {"name", "avg_us"}), u"a|2\nb|3\nb|15"_s);
        CHECK_CONTAINS(warningsOf(analysis), "1 earlier list");
    }

    void jsonReportsAndRunFacts()
    {
        const std::string node =
            "{'name':'a','status':'Status.EXECUTED','node_type':'Add','exec_type':'k','real_time':'0.5'}";
        const AnalysisPtr analysis =
            analysisOf({{"r", json("{'detailed_performance':[{'nodes':[" + node + "]}]}")},
                        {"f", json("{'execution_results':{'iterations_num':4,'latency_median':0.75}}")}});
        QCOMPARE(outline(analysis, tables::layers, {"calls", "total_us", "avg_us", "device"}), u"4|2000|500|-"_s);
        QCOMPARE(outline(analysis, tables::summary, {"iterations", "latency_median_us"}), u"4|750"_s);
        CHECK_CONTAINS(
            refusalOf({{"r", json("{'avg_performance':{'nodes':[" + replaced(node, "EXECUTED", "NOT_RUN") + "]}}")}}),
            "Record again as CSV");
    }

    void aSpreadsheetMayQuoteAReportAndUseDecimalCommas()
    {
        QCOMPARE(
            layersOf({{"r", "\"layerName\";\"execStatus\"\r\n\"a;b\";EXECUTED;Add;k;0,25;0\r\n;;;\r\nTotal;;;;1\r\n"}},
                     {"name", "avg_us"}),
            u"a;b|250"_s);
    }

    void everyVersionsTimeIsRead_data()
    {
        QTest::addColumn<QString>("micros");
        addRow("execType: k realTime (ms): 0.064 cpuTime (ms): 0", u"64"_s);
        addRow("realTime: 64 cpu: 6 execType: k", u"64"_s);
        addRow("realTime: 0.064 cpu: 6 execType: k", u"64"_s);
        addRow("realTime: 0:00:01.000064cpu: 0 execType: k", u"1000064"_s);
    }

    void everyVersionsTimeIsRead()
    {
        const std::string row =
            fmt::format("long na...EXECUTED layerType: Add {}\nTotal time: 1\n", QTest::currentDataTag());
        QFETCH(const QString, micros);
        QCOMPARE(layersOf({{"l", row}}, {"name", "tactic", "avg_us"}), u"long na...|k|"_s + micros);
    }

    void heteroFallsBackToTheCpu()
    {
        const AnalysisPtr analysis = analysisAt(fixture("openvino-hetero"));
        QCOMPARE(outline(analysis, tables::layers, {"device", "precision", "avg_us", "total_us"}),
                 u"GPU|FP16|400|40000\nCPU|FP32|20|2000\nGPU|-|100|10000"_s);
        QCOMPARE(outline(analysis, tables::origins, {"name", "fate"}),
                 u"/stem/Conv|kept\n/nms/Custom|fused\n/nms/Relu|fused\n/stem/Relu|untraced"_s);
        // It is under a tenth of the time, but the GPU has to stop for it.
        CHECK_CONTAINS(outline(analysis, tables::findings, {"rule", "cost_us"}), "cpu-fallback|20");
    }

    void aCutRequestDoesNotReplaceAWholeOne()
    {
        const std::string log = contentsOf(fixture("openvino-hetero/benchmark.log"));
        const AnalysisPtr analysis = analysisOf({{"l", log.substr(0, log.rfind("subgraph1: /nms/Relu"))}});
        QCOMPARE(outline(analysis, tables::layers, {"avg_us"}), u"200\n10\n50"_s);
        CHECK_CONTAINS(warningsOf(analysis), "the last infer request ends after 4 counters");
    }

    void anImagesBytesDoNotHideImitatedQuantisation()
    {
        const auto isImitated = [](const std::string &kernel) {
            return hasFinding(
                analysisOf({{"r", report({"in;EXECUTED;Subgraph;jit_I8;1", "q1;EXECUTED;FakeQuantize;jit_f32;1",
                                          "conv;EXECUTED;Convolution;" + kernel + ";1",
                                          "q2;EXECUTED;FakeQuantize;jit_f32;1"})}}),
                "quantization-not-applied");
        };
        QVERIFY(isImitated("jit_f32"));
        QVERIFY(!isImitated("jit_I8"));
    }

    void twoFilesOfAKindMakeEachFileARun()
    {
        const Scratch folder;
        folder.write("job/first.xml", graph());
        folder.write("job/counters.csv", report({"a;EXECUTED;Add;k;1"}));
        folder.write("job/m.onnx", model());
        const auto runsIn = [&] {
            Names runs;
            for (const RunSource &run : discoverRuns({folder.path("job")}).runs)
                runs.push_back(fmt::format("{}:{}", run.name, run.files.size()));
            return join(runs, " ");
        };
        QCOMPARE(runsIn(), "job:3");
        folder.write("job/second.xml", graph());
        QCOMPARE(runsIn(), "counters:2 first:2 second:2");
    }

    void theRateIsTheRecordedOne()
    {
        const std::string log =
            contentsOf(fixture("openvino-hetero/benchmark.log")) + "[ INFO ] Throughput: 2500.00 FPS\n";
        QCOMPARE(join(verdictOf(*analysisOf({{"l", log}})).speed.lines, "; "),
                 "per inference, median; 2,500 frames/s, recorded");
    }

    void aLogThatIsNotWholeOrNotOfTheGraphIsWarnedOf()
    {
        const std::string log = contentsOf(fixture("openvino-hetero/benchmark.log"));
        CHECK_CONTAINS(warningsOf(analysisOf({{"l", log.substr(log.rfind("subgraph1: /nms/Custom"))}})),
                       "add up to 180 µs, but its total says 780 µs");
        CHECK_CONTAINS(warningsOf(analysisOf({{"g", graph()}, {"l", log}})), "probably of another model");
        QCOMPARE(warningsOf(analysisAt(sample("openvino"))), QString());
    }

    void aLayerWithoutATimeHasNotGainedEverything()
    {
        const Scratch folder;
        const Outcome outcome =
            run({"diff", folder.write("a/r", report({"x;EXECUTED;Add;k;1", "b;EXECUTED;Add;k;0.002"})),
                 folder.write("b/r", report({"x;EXECUTED;Add;k;1", "b;NOT_RUN;Add;k;0"})), "--format", "csv",
                 "--columns", "base,new,delta_percent"});
        CHECK_CONTAINS(outcome.out, "b,2,,\n");
    }

    void aLogWithoutCountersSaysHowToGetThem()
    {
        CHECK_CONTAINS(refusalOf({{"l", "[Step 11/11] Dumping statistics report\n"}}), "-pc");
    }
};

LAYERSCOPE_SUITE("core/readers/openvino", OpenVinoTest)

} // namespace layerscope::test

#include "tst_openvino.moc"
