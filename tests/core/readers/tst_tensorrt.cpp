#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope::test {
namespace {

std::string timingsOf(const std::vector<std::pair<std::string, int>> &times)
{
    std::string text = "[\n  { \"count\" : 2 }\n";
    for (const auto &[name, micros] : times)
        text += fmt::format(", {{ \"name\" : \"{}\", \"timeMs\" : {}, \"averageMs\" : {} }}\n", name, micros / 500.0,
                            micros / 1000.0);
    return text + "]\n";
}

std::string oneLayer(const std::string &type, const std::string &from, const std::string &to, int channels,
                     const std::string &more = {})
{
    return fmt::format(R"({{"Layers": [{{"Name": "x", "LayerType": "{0}", "ParameterType": "{0}", {4}
        "Inputs": [{{"Name": "i", "Dimensions": [1,{3},4,4], "Format/Datatype": "{1}"}}],
        "Outputs": [{{"Name": "o", "Dimensions": [1,32,4,4], "Format/Datatype": "{2}"}}]}}]}})",
                       type, from, to, channels, more);
}

} // namespace

class TensorRtTest : public QObject
{
    Q_OBJECT

private slots:
    void readsLayersTimesAndSizes()
    {
        const AnalysisPtr run = analysisAt(fixture("tensorrt"));
        QCOMPARE(run->profile().info.name, "net");
        QCOMPARE(outline(run, tables::layers,
                         {"type", "precision", "avg_us", "percent", "input_bytes", "weight_bytes", "macs", "min_us"}),
                 u"Reformat|FP32|10|10|768|-|-|-\n"
                 "Convolution|FP16|40|40|384|864|27648|-\n"
                 "Convolution|FP16|30|30|2048|4608|147456|-\n"
                 "Pooling|FP16|5|5|2048|-|-|-\n"
                 "MatrixMultiply|FP16|15|15|32|-|160|-"_s);
        QCOMPARE(outline(run, tables::summary, {"iterations", "event_count", "duration_us", "latency_median_us"}),
                 u"10|3|2046.875|78.125"_s);
    }

    void appendedExportsAreRunsOfTheirOwn()
    {
        const Scratch folder;
        folder.write("net.profile.json", timingsOf({{"conv", 10}}) + timingsOf({{"conv", 25}}));
        for (const auto &[name, time] : {std::pair("net", "conv,10\n"), std::pair("net #2", "conv,25\n")}) {
            const Outcome result = run({"report", folder.path(), "--run", name, "--table", "layers", "--columns",
                                        "name,avg_us", "--format", "csv"});
            CHECK_CONTAINS(result.out, time);
            QVERIFY(!result.err.contains(u"damaged"_s));
        }
    }

    void theWaitForADlaIsNotBlamedOnACopy()
    {
        const auto onDla = analysisOf({{"p", timingsOf({{"x to nvm", 4}, {"{a,b}", 20}, {"y from nvm", 900}})}});
        QCOMPARE(outline(onDla, tables::layers, {"device"}), u"-\nDLA\n-"_s);
        CHECK_CONTAINS(warningsOf(onDla), "charged to the next copy");
        QCOMPARE(warningsOf(analysisOf({{"p", timingsOf({{"{ForeignNode[a...b]}", 20}})}})), QString());
    }

    void sharedCostIsNeverDivided()
    {
        QCOMPARE(outline(analysisAt(fixture("tensorrt")), tables::origins, {"name", "fate", "avg_us", "shares_with"}),
                 u"/body/a/Conv|fused|40|/body/a/Relu\n/body/a/Relu|fused|40|/body/a/Conv\n"
                 "/body/b/Conv|fused|30|/body/b/Relu\n/body/b/Relu|fused|30|/body/b/Conv\n"
                 "/head/pool/AveragePool|kept|5|\n/head/Flatten|untraced|-|\n/head/fc/MatMul|kept|15|"_s);
    }

    void graphSkipsNoOps()
    {
        const AnalysisPtr run = analysisAt(fixture("tensorrt"));
        const Graph &graph = run->profile().network.graph;
        QCOMPARE(graph.edges.size(), 6);
        QCOMPARE(graph.vertices[graph.edges[4].from].name, "/head/pool/AveragePool");
        QCOMPARE(graph.vertices[graph.edges[4].to].name, "/head/fc/MatMul");
    }

    void joinsByNameAndLosesNothing()
    {
        const AnalysisPtr run = analysisOf({{"a", R"({"Layers": ["twin", "untimed", "twin"]})"},
                                            {"b", timingsOf({{"twin", 1}, {"say \"hi\" \\n", 20}, {"twin", 3}})}});
        QCOMPARE(outline(run, tables::layers, {"name", "avg_us"}), u"twin|1\nsay \"hi\" \\n|20\nuntimed|-\ntwin|3"_s);
        CHECK_CONTAINS(warningsOf(run), "different builds");
        CHECK_CONTAINS(warningsOf(run), "no timing for 1 layer");
    }

    void readsOriginsFromNames_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("origins");
        QTest::newRow("siblings") << "a + b || c" << "a, b, c";
        QTest::newRow("pointwise") << "PWN(PWN(s, m), add)" << "s, m, add";
        QTest::newRow("foreign") << "{ForeignNode[first...last]}" << "first, last";
        QTest::newRow("myelin") << "a+b_myl2_7" << "a, b";
        QTest::newRow("weights") << "fc.weight + (Unnamed Layer* 3) [Shuffle] + fc" << "fc";
        QTest::newRow("torch") << "[CONVOLUTION]-[aten_ops.convolution.default]-[/f/0]" << "/f/0";
        QTest::newRow("inserted") << "a input reformatter 0" << "";
    }

    void readsOriginsFromNames()
    {
        QFETCH(QString, name);
        QTEST(outline(analysisOf({{"p", timingsOf({{name.toStdString(), 1}})}}), tables::layers, {"origins"}),
              "origins");
    }

    void estimatesWhatAForeignNodeHolds()
    {
        const std::string model = onnxModel({{"a", "Add", {"x"}, {"1"}},
                                             {"mid", "Relu", {"1"}, {"2"}},
                                             {"aside", "Abs", {"1"}, {"3"}},
                                             {"z", "Mul", {"2"}, {"4"}}});
        const AnalysisPtr run = analysisOf({{"p", timingsOf({{"{ForeignNode[a...z]}", 9}})}, {"m.onnx", model}});
        QCOMPARE(outline(run, tables::layers, {"origins", "estimated_origins"}), u"a, z|mid"_s);
        QCOMPARE(outline(run, tables::origins, {"type", "index", "avg_us"}), u"Add|0|9\nRelu|1|-\nAbs|2|-\nMul|3|9"_s);
    }

    void readsLogs()
    {
        const std::string log =
            "&&&& RUNNING TensorRT.trtexec\r\n[01/02/2024-10:00:00] [I] Layers:\r\n"
            "Name: c, d, LayerType: CaskConvolution, Inputs: [ { Name: x, Location: Device, Dimensions: [1,2,4,4], "
            "Format/Datatype: Half }], "
            "Outputs: [ { Name: y, Location: Device, Dimensions: [1,8,4,4], Format/Datatype: Half }], ParameterType: "
            "Convolution, Kernel: [3,3], "
            "Groups: 1, Weights: {\"Type\": \"Half\", \"Count\": 144}, Metadata: [ONNX Layer: k, Note: l]\r\n\r\n"
            "[01/02/2024-10:00:01] [I] === Profile (4 iterations ) ===\r\n[01/02/2024-10:00:01] [I]    Time(ms)     "
            "Avg.(ms)   Median(ms)   Time(%)   Layer\r\n"
            "[01/02/2024-10:00:01] [I] \x1b[32m 2.00 0.5000 0.4000 100.0   c, d\x1b[0m\r\n[01/02/2024-10:00:01] [I] "
            "2.00 0.5000 0.4000 100.0   Total\r\n";
        const AnalysisPtr run = analysisOf({{"out.txt", log}});
        QCOMPARE(outline(run, tables::layers, {"name", "calls", "median_us", "macs", "weight_bytes", "origins"}),
                 u"c, d|4|400|2304|288|k, Note: l"_s);
        QCOMPARE(warningsOf(run), QString());
        CHECK_CONTAINS(
            refusalOf({{"build.log", "&&&& RUNNING TensorRT.trtexec\n[01/02/2024-10:00:00] [E] no such file\n"}}),
            "no such file");
        CHECK_CONTAINS(refusalOf({{"m.engine", std::string("ftrt\0\0\0\1", 8)}}), "--exportLayerInfo");
    }

    void optimisationProfilesAreRuns()
    {
        const Scratch folder;
        folder.write("n.graph.json", R"({"Layers": ["a", "a [profile 12]"]})");
        folder.write("n.profile.json", timingsOf({{"a [profile 12]", 7}}));
        QCOMPARE(run({"report", folder.path(), "--run", "12", "--format", "csv", "--columns", "avg_us"}).out,
                 u"name,avg_us\na,7\n"_s);
        QCOMPARE(run({"report", folder.path(), "--run", "n", "--format", "csv", "--columns", "avg_us"}).out,
                 u"name,avg_us\na,\n"_s);
    }

    void lintRules_data()
    {
        QTest::addColumn<QString>("fires");
        QTest::addColumn<QString>("quiet");
        const auto row = [](const char *rule, const std::string &fires, const std::string &quiet) {
            QTest::newRow(rule) << QString::fromStdString(fires) << QString::fromStdString(quiet);
        };
        row("conv-no-tensor-core", oneLayer("Convolution", "Half", "Half", 32, R"("TacticName": "xmma_simt",)"),
            oneLayer("Convolution", "Half", "Half", 32, R"("TacticName": "h1688",)"));
        row("int8-conv-float-output", oneLayer("Convolution", "Int8", "Half", 32),
            oneLayer("Convolution", "Int8", "Int8", 32));
        row("conv-channel-alignment", oneLayer("Convolution", "Int8", "Int8", 24),
            oneLayer("Convolution", "Half", "Half", 24));
        row("unfused-quantize", oneLayer("Reformat", "Float", "Int8", 8, R"("Origin": "QDQ",)"),
            oneLayer("Scale", "Int8", "Int8", 8));
        row("reformat-converts-type", oneLayer("Reformat", "Float", "Half", 8),
            oneLayer("Reformat", "Float", "Int8", 8, R"("Origin": "QDQ",)"));
        row("slice-converts-type", oneLayer("Slice", "Float", "Half", 8), oneLayer("Slice", "Half", "Half", 8));
    }

    void lintRules()
    {
        QFETCH(QString, fires);
        QFETCH(QString, quiet);
        QVERIFY(hasFinding(analysisOf({{"g", fires.toStdString()}}), QTest::currentDataTag()));
        QVERIFY(!hasFinding(analysisOf({{"g", quiet.toStdString()}}), QTest::currentDataTag()));
    }
};

LAYERSCOPE_SUITE("core/readers/tensorrt", TensorRtTest)

} // namespace layerscope::test

#include "tst_tensorrt.moc"
