#include "core/present/charts/chartspec.h"
#include "tests/support/support.h"
#include "ui/session/allruns.h"
#include "ui/style/text.h"

#include <QImage>
#include <QProcess>
#include <QStringLiteral>
#include <fmt/format.h>

namespace layerscope::test {
namespace {

/// The text of the chart that these words draw, a piece a line; or the error.
QString textDrawnBy(Names words)
{
    const Scratch folder;
    appendAll(words, Names{"-o", folder.path("c.svg")});
    const Outcome outcome = run(words);
    if (outcome.status != 0)
        return u"failed: "_s + outcome.err;
    return textOfSvg(contentsOf(folder.path("c.svg")));
}

struct Example {
    std::string_view chart;
    ChartSubject subject;
    Names words;
    std::string text;
};

std::vector<Example> examples()
{
    using enum ChartSubject;
    const std::string fused = sample("onnxruntime-fused");
    const std::string plainRun = sample("onnxruntime-plain");
    return {{"layers", Run, {fixture("tensorrt")}, "40.0 µs"},
            {"blocks", Run, {sample("pytorch-compiled")}, "mlp ×4"},
            {"types", Run, {fused}, "MaxPool"},
            {"precision", Run, {fixture("tensorrt")}, "FP16"},
            {"treemap", Run, {fused}, "block1"},
            {"roofline", Run, {sample("npu-synthetic")}, "MACs per cycle"},
            {"critical-path", Run, {fixture("mediapipe")}, "Waiting for its turn"},
            {"idle", Run, {fixture("pytorch-why")}, "aten::item"},
            {"cores", Run, {sample("npu-synthetic")}, "Core 1"},
            {"frames", Run, {fixture("mediapipe")}, "median latency 30.0 µs"},
            {"allocations", Run, {fixture("pytorch-why")}, "aten::linear"},
            {"scatter", Run, {fixture("tensorrt"), "--measure", "macs", "--measure", "avg_us"}, "have both figures"},
            {"steps", Run, {fixture("paddle")}, "Data loader"},
            {"step-histogram", Run, {fused}, "6 steps"},
            {"calls", Run, {fused}, "6 calls"},
            {"distribution", Run, {fixture("tensorrt")}, "5 layers"},
            {"memory", Run, {fixture("pytorch")}, "Peak 2.05 kB"},
            {"fusion", Run, {fixture("tensorrt")}, "first_layer_simt"},
            {"timeline", Run, {fixture("chrome")}, "outer"},
            {"graph", Run, {fused}, "1×16×64×64 FP32"},
            {"runs", AllRuns, {fused, plainRun}, "convnet-plain"},
            {"ranks", AllRuns, {sample("pytorch-ranks")}, "43.3 ms"},
            {"rank-timeline", AllRuns, {sample("pytorch-ranks")}, "load_batch"},
            {"blocks", MultiComparison, {plainRun, fused, fused}, "convnet-fused"},
            {"types", MultiComparison, {plainRun, fused}, "BatchNormalization"},
            {"precision", MultiComparison, {plainRun, fused}, "FP32"},
            {"changes", Comparison, {plainRun, fused}, "-49.0 µs"},
            {"types", Comparison, {plainRun, fused}, "BatchNormalization"},
            {"precision", Comparison, {plainRun, fused}, "FP32"},
            {"fusion", Comparison, {plainRun, fused}, "block1/bn2"}};
}

} // namespace

class ExportTest : public QObject
{
    Q_OBJECT

private slots:
    void everyChartExports_data()
    {
        QTest::addColumn<Names>("words");
        QTest::addColumn<std::string>("text");
        QCOMPARE(examples().size(), allCharts().size()); // A new chart needs an example.
        for (const Example &example : examples()) {
            const std::map<ChartSubject, std::string> commands = {{ChartSubject::Comparison, "diff"},
                                                                  {ChartSubject::MultiComparison, "compare"}};
            const std::string command = lookUp(commands, example.subject).value_or("export");
            Names words = {command, "--chart", std::string(example.chart)};
            appendAll(words, example.words);
            addRow(fmt::format("{} {}", command, example.chart).c_str(), words, example.text);
        }
    }

    void everyChartExports()
    {
        QFETCH(Names, words);
        QFETCH(std::string, text);
        CHECK_CONTAINS(textDrawnBy(words), text.c_str());

        const Scratch folder;
        words.push_back("-o=" + folder.path("c.png"));
        QCOMPARE(run(words).status, 0);
        QVERIFY(contentsOf(folder.path("c.png")).starts_with("\x89PNG"));
        words.back() = "-o=" + folder.path("c.pdf");
        QCOMPARE(run(words).status, 0);
        QVERIFY(contentsOf(folder.path("c.pdf")).starts_with("%PDF"));
    }

    void aChartThatTheRunCannotFillIsRefused_data()
    {
        QTest::addColumn<std::string>("path");
        for (const char *chart :
             {"types", "precision", "roofline", "steps", "step-histogram", "calls", "memory", "graph"})
            addRow(chart, fixture("chrome"));
        addRow("treemap", m_folder.write("untimed/layers.json", R"({"Layers": ["a", "b"]})"));
    }

    void aChartThatTheRunCannotFillIsRefused()
    {
        QFETCH(std::string, path);
        const std::string chart = QTest::currentDataTag();
        QCOMPARE(run({"report", path}).status, 0);
        const Outcome refused = run({"export", path, "--chart", chart, "-o", m_folder.path("none.png")});
        QCOMPARE(refused.status, 3);
        CHECK_CONTAINS(refused.err, ("no " + chart + " chart can be drawn").c_str());
        QVERIFY(!std::filesystem::exists(m_folder.path("none.png")));
    }

    void byChoosesWhatRanks()
    {
        const auto rankedBy = [](const char *metric) {
            return textDrawnBy({"export", fixture("onnxruntime-gpu"), "--chart", "layers", "--by", metric});
        };
        // `conv` takes 50 µs on the host, and 8 µs on the device.
        CHECK_CONTAINS(rankedBy("host-time"), "conv\n50.0 µs");
        CHECK_CONTAINS(rankedBy("device-time"), "conv\n8.00 µs");
    }

    void measureChoosesTheFigure()
    {
        const auto drawn = [](const char *chart, const char *measure) {
            return textDrawnBy({"export", fixture("tensorrt"), "--chart", chart, "--measure", measure});
        };
        CHECK_CONTAINS(drawn("layers", "macs"), "body/b/Conv + Relu\n147 k");
        CHECK_CONTAINS(drawn("types", "avg_us"), "Convolution\n70.0 µs");
        CHECK_CONTAINS(drawn("types", "count"), "Convolution\n2\n");
        CHECK_CONTAINS(drawn("scatter", "macs"), "failed: ");
    }

    void aMeasureThatHasNoSumIsRefused_data()
    {
        QTest::addColumn<std::string>("path");
        QTest::addColumn<std::string>("measure");
        addRow("count that twice", fixture("pytorch"), std::string("host_total_us"));
        addRow("cannot be added up", fixture("tensorrt"), std::string("macs_per_us"));
        addRow("has a figure “avg_uss”", fixture("tensorrt"), std::string("avg_uss"));
    }

    void aMeasureThatHasNoSumIsRefused()
    {
        QFETCH(std::string, path);
        QFETCH(std::string, measure);
        CHECK_CONTAINS(textDrawnBy({"export", path, "--chart", "types", "--measure", measure}),
                       QTest::currentDataTag());
    }

    void selectChoosesTheCentre()
    {
        const auto around = [](const char *name) {
            return textDrawnBy({"export", sample("npu-synthetic"), "--chart", "fusion", "--select", name});
        };
        CHECK_CONTAINS(around("stem_bn_2"), "Fusion map: stem_1");
        CHECK_CONTAINS(around("12"), "Fusion map: conv3_11");
        CHECK_CONTAINS(around("no such layer"), "nothing in this run has the name or uid");
    }

    void picturesCarryTheRunsWarnings()
    {
        CHECK_CONTAINS(textDrawnBy({"export", sample("npu-synthetic"), "--chart", "layers"}),
                       "Warning: No counters for 2 nodes");
        QVERIFY(!textDrawnBy({"export", fixture("tensorrt"), "--chart", "layers"}).contains(u"Warning"_s));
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
        QVERIFY(contains(contentsOf(file), "The 7 boxes nearest"));
        QCOMPARE(run({"export", fixture("tensorrt"), "--chart", "layers", "-o", file}).status, 0);
        const QString svg = QString::fromStdString(contentsOf(file));
        QCOMPARE(svg.count(u", sans-serif"_s), svg.count(u"font-family="_s));
    }

    void aCyclicGraphIsDrawn()
    {
        const Scratch folder;
        const std::string file = folder.write("t", replaced(contentsOf(fixture("mediapipe/trace.pbtxt")), json("'A'"),
                                                            json("'A' input_stream: 'filtered'")));
        QCOMPARE(analysisAt(file)->profile().network.graph.edges.size(), 3U);
        QCOMPARE(run({"export", file, "--chart", "graph", "-o", folder.path("c.svg")}).status, 0);
        CHECK_CONTAINS(shell(folder, "PATH=/nowhere \"$0\" export t --chart graph -o c.svg").err, "install graphviz");
    }

    void exportsWithoutADisplay()
    {
        const Scratch folder;
        for (const std::string name : {"c.png", "c.pdf"}) {
            QProcess program;
            program.setEnvironment({u"HOME="_s + QString::fromStdString(folder.path())});
            program.start(QStringLiteral(LAYERSCOPE_PROGRAM),
                          {u"export"_s, QString::fromStdString(fixture("tensorrt")), u"--chart=layers"_s,
                           u"--size=640x400"_s, u"-o"_s, QString::fromStdString(folder.path(name))});
            QVERIFY(program.waitForFinished());
            QCOMPARE(program.exitCode(), 0);
        }
        QVERIFY(contentsOf(folder.path("c.pdf")).starts_with("%PDF"));
        const QImage image(QString::fromStdString(folder.path("c.png")));
        QCOMPARE(image.size(), QSize(640, 400));
        int barPixels = 0;
        for (int y = 0; y < image.height(); ++y)
            barPixels += image.pixelColor(400, y) == QColor(0x63AEE8);
        QVERIFY2(barPixels > 20, "the two convolutions' bars cross this column");
        QCOMPARE(run({"export", fixture("tensorrt"), "--chart", "layers", "-o", folder.path("no/c.png")}).status, 3);
        QCOMPARE(run({"export", fixture("tensorrt"), "--chart", "layers", "-o", folder.path("c.gif")}).status, 2);
    }

    void neverWritesOverItsInput()
    {
        const Scratch folder;
        const std::string bytes = contentsOf(fixture("tensorrt/net.profile.json"));
        const std::string file = folder.write("odd.svg", bytes);
        QCOMPARE(run({"export", file, "--chart", "layers", "-o", file}).status, 3);
        QCOMPARE(contentsOf(file), bytes);
    }

    void neverWritesOverAnArchiveThatItReads()
    {
        const Scratch folder;
        folder.write("net.profile.json", contentsOf(fixture("tensorrt/net.profile.json")));
        QCOMPARE(shell(folder, "tar cf packed.svg net.profile.json").status, 0);
        const std::string archive = folder.path("packed.svg");
        const std::string bytes = contentsOf(archive);
        QCOMPARE(run({"export", archive, "--chart", "layers", "-o", archive}).status, 3);
        QCOMPARE(contentsOf(archive), bytes);
    }

private:
    Scratch m_folder;
};

LAYERSCOPE_SUITE("app/export", ExportTest)

} // namespace layerscope::test

#include "tst_export.moc"
