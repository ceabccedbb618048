#include "core/analysis/comparison.h"
#include "core/support/text.h"
#include "tests/support.h"
#include "ui/text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>
#include <QXmlStreamReader>
#include <fmt/core.h>
#include <set>

namespace layerscope::test {

namespace {

AnalysisPtr edited(const std::string &name, std::string_view from, std::string_view to)
{
    return analysisOf({{"file", replaced(contentsOf(fixture(name)), json(std::string(from)), json(std::string(to)))}});
}

AnalysisPtr launches(int length, int gap)
{
    Names events = {"{'ph':'X','cat':'cpu_op','name':'op','ts':0,'dur':1,'args':{'External id':1}}"};
    for (int i = 0; i < 40; ++i)
        events.push_back(
            fmt::format("{{'ph':'X','cat':'kernel','name':'k','ts':{},'dur':{}}}", i * (length + gap), length));
    return analysisOf({{"t", json("[" + join(events, ",") + "]")}});
}

AnalysisPtr engine(const std::string &precision)
{
    const auto layer = [&](const char *name) {
        return fmt::format("{{'Name':'{}','LayerType':'PointWise','Inputs':[{{'Name':'x','Dimensions':[1],'Format/"
                           "Datatype':'Row major linear {}'}}]}}",
                           name, precision);
    };
    return analysisOf(
        {{"g", json("{'Layers':[" + layer("a_quantizer/Round") + "," + layer("b_quantizer/Round") + "]}")}});
}

} // namespace

/// Findings, comparisons, charts and the HTML report.
class AdviceTest : public QObject
{
    Q_OBJECT

private slots:
    void eachRuleFiresOnlyWhereItShould()
    {
        const auto at = [](const char *name) { return analysisAt(fixture(name)); };
        const std::string runtime = "onnxruntime-gpu/profile.json";
        const std::vector<std::tuple<const char *, AnalysisPtr, AnalysisPtr>> rules = {
            {"quantization-not-applied", engine("FP32"), engine("Int8")},
            {"data-movement", edited(runtime, "'Relu'", "'ReorderOutput'"), at("onnxruntime-gpu")},
            {"device-copies", edited("tensorflow-gpu/stats.pbtxt", "micros: 6 ", "micros: 6000 "),
             at("tensorflow-gpu")},
            {"cpu-fallback", at("onnxruntime-gpu"), edited(runtime, "CPUExec", "CUDAExec")},
            {"launch-times-only", edited(runtime, "'Kernel'", "'Other'"), at("onnxruntime-gpu")},
            {"launch-bound", launches(2, 20), launches(2, 1)},
            {"device-idle", launches(50, 500), launches(50, 5)},
            {"data-loader-stall", at("paddle"), at("paddle-protobuf")},
            {"exposed-communication", at("pytorch"), edited("pytorch/gpu.pt.trace.json", "'ts': 240", "'ts': 205")},
            {"warm-up-step", at("netrans-log"), analysisAt(fixture("netrans-log"), {StepRange{1}})},
            {"no-counters", analysisAt(sample("npu-synthetic")), at("netrans-report")},
            {"unbalanced-cores", edited("netrans-report/net.profile.json", "(20)", "(2)"), at("netrans-report")},
            {"bottleneck-calculator", at("mediapipe"), edited("mediapipe/trace.pbtxt", "total: 60", "total: 30")},
            {"throttling", at("mediapipe"), edited("mediapipe/trace.pbtxt", "THROTTLED", "A_TYPE_FROM_THE_FUTURE")},
        };
        for (const auto &[rule, where, whereNot] : rules) {
            QVERIFY2(hasFinding(where, rule), rule);
            QVERIFY2(!hasFinding(whereNot, rule), rule);
        }
    }

    void diffMatchesThroughOrigins()
    {
        const ComparisonPtr result =
            compare(analysisAt(sample("onnxruntime-plain")), analysisAt(sample("onnxruntime-fused")));
        QCOMPARE(std::ranges::count(result->sets, Match::Origins, &MatchedSet::match), 12);
        QCOMPARE(std::ranges::count(result->sets, Match::NewOnly, &MatchedSet::match), 1);
        QVERIFY(outline(result->table, {"name", "base", "new", "delta", "changes"})
                    .startsWith(u"/block1/conv2/Conv +3|89|40|-49|fusion\n"_s));
        QCOMPARE(fusionMapOf(*result, 0).columns[0].cards.size(), 4U);
        CHECK_CONTAINS(plain(result->headlines().front()), "Median latency");
    }

    void diffFallsBackToShapesAndWarns()
    {
        Files renamed;
        for (const char *file : {"tensorrt/net.graph.json", "tensorrt/net.profile.json"})
            renamed.emplace_back(
                afterLast(file, "/"),
                replaced(replaced(replaced(contentsOf(fixture(file)), "/body/", "/x/"), "/head/", "/y/"),
                         "Reformatting", "Re"));
        const ComparisonPtr result = compare(analysisAt(fixture("tensorrt")), analysisOf(renamed));
        QVERIFY(std::ranges::count(result->sets, Match::Shape, &MatchedSet::match) >= 3);
        CHECK_CONTAINS(plain(result->diagnostics.at(0).message), "models may differ");
    }

    void theGateTripsAndWarns()
    {
        const std::string fast = sample("onnxruntime-fused");
        const std::string slow = sample("onnxruntime-plain");
        QCOMPARE(run({"diff", fast, slow, "--fail-above", "90"}).status, 1); // 427 against 221.5 µs is 92.8% more.
        QCOMPARE(run({"diff", fast, slow, "--fail-above", "95"}).status, 0);
        CHECK_CONTAINS(run({"diff", fast, fast, "--fail-above", "0", "--steps", "1-1"}).err, "single samples");
        QCOMPARE(run({"diff", fast, sample("npu-synthetic")}).status, 3);
        QCOMPARE(run({"diff", fast}).status, 2);
        const QJsonObject result =
            QJsonDocument::fromJson(run({"diff", slow, fast, "--format", "json"}).out.toUtf8()).object();
        QCOMPARE(result[u"table"].toString(), u"diff"_s);
        QCOMPARE(result[u"totals"][u"new"].toDouble(), 221.5);
    }

    void runsNameTheStraggler()
    {
        const Scratch folder;
        const std::string trace = contentsOf(fixture("pytorch/gpu.pt.trace.json"));
        folder.write("a.json", trace);
        folder.write("b.json", replaced(replaced(trace, json("'rank': 0"), json("'rank': 1")), json("'ts': 240"),
                                        json("'ts': 205")));
        folder.write("c.json", json("{'traceEvents': []}"));
        const Outcome result =
            run({"report", folder.path(), "--table", "runs", "--format", "csv", "--columns", "rank,comm_exposed_us"});
        QCOMPARE(result.out, u"name,rank,comm_exposed_us\na,0,30\nb,1,0\nc,,\n"_s);
        CHECK_CONTAINS(result.err, "straggler is rank 1");
    }

    void everyChartExports()
    {
        const Scratch folder;
        const std::string fused = sample("onnxruntime-fused");
        const std::vector<std::array<std::string, 3>> charts = {{"types", fused, "MaxPool"},
                                                                {"precision", fixture("tensorrt"), "FP16"},
                                                                {"treemap", fused, "block1"},
                                                                {"roofline", sample("npu-synthetic"), "MACs per cycle"},
                                                                {"steps", fixture("paddle"), "Data loader"},
                                                                {"step-histogram", fused, "6 steps"},
                                                                {"calls", fused, "6 calls"},
                                                                {"memory", fixture("pytorch"), "Peak 2.05 kB"},
                                                                {"graph", fused, "1×16×64×64 FP32"}};
        for (const auto &[chart, path, text] : charts) {
            for (const char *file : {"c.png", "c.pdf", "c.svg"})
                QCOMPARE(run({"export", path, "--chart", chart, "-o", folder.path(file)}).status, 0);
            QVERIFY2(contains(contentsOf(folder.path("c.svg")), text), chart.c_str());
            const Outcome refused = run({"export", fixture(chart == "treemap" ? "missing" : "chrome"), "--chart", chart,
                                         "-o", folder.path("none.png")});
            QCOMPARE(refused.status, 3);
            QVERIFY(!QFile::exists(QString::fromStdString(folder.path("none.png"))));
        }
    }

    void picturesStayTrueAndLegible()
    {
        const Scratch folder;
        const std::string file = folder.path("c.svg");
        QCOMPARE(run({"export", fixture("tensorrt"), "--chart", "calls", "-o", file}).status,
                 3); // Averages are no calls.
        QCOMPARE(
            run({"export", sample("onnxruntime-plain"), "--chart", "graph", "-o", file, "--size", "800x500"}).status,
            0);
        QVERIFY(contains(contentsOf(file), "The 7 nearest"));
        QCOMPARE(run({"export", fixture("tensorrt"), "--chart", "layers", "-o", file}).status, 0);
        const QString svg = QString::fromStdString(contentsOf(file));
        QCOMPARE(svg.count(u", sans-serif"_s), svg.count(u"font-family="_s));
    }

    void theManualListsEveryColumn()
    {
        const std::string manual = contentsOf(LAYERSCOPE_SOURCE_DIR "/docs/columns.md");
        std::set<std::string> missing;
        for (const std::string &folder : allCases()) {
            const AnalysisPtr analysis = analysisAt(folder);
            for (const TableName &name : tableNames()) {
                for (const Column &column : analysis->table(name.id).columns) {
                    if (!contains(manual, fmt::format("`{}`", column.spec.id)))
                        missing.emplace(column.spec.id);
                }
            }
        }
        QCOMPARE(plain(join({missing.begin(), missing.end()}, " ")), QString());
    }

    void theHtmlReportKeepsNamesAsText()
    {
        const Scratch folder;
        for (const char *file : {"net.graph.json", "net.profile.json"})
            folder.write(file,
                         replaced(contentsOf(fixture("tensorrt/") + file), "/body/a/Conv", "<img src=x>&<script>"));
        const QString html = run({"report", folder.path(), "--format", "html"}).out;
        CHECK_CONTAINS(html, "&lt;img src=x&gt;&amp;&lt;script&gt;");
        QVERIFY(html.count(u"<svg"_s) >= 6 && !html.contains(u"<img"_s) && !html.contains(u"<script"_s));
        QXmlStreamReader reader(html);
        while (!reader.atEnd())
            reader.readNext();
        QVERIFY2(!reader.hasError(), qPrintable(reader.errorString()));
    }
};
LAYERSCOPE_SUITE("advice", AdviceTest)

} // namespace layerscope::test

#include "tst_advice.moc"
