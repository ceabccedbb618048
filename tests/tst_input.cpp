#include "core/analysis/timelineindex.h"
#include "core/io/inputfile.h"
#include "core/readers/discovery.h"
#include "core/support/text.h"
#include "tests/support.h"
#include "ui/text.h"

#include <QProcess>
#include <QTest>
#include <clocale>
#include <filesystem>
#include <fmt/core.h>

namespace layerscope::test {

namespace {

namespace fs = std::filesystem;

Outcome shell(const Scratch &folder, const std::string &script)
{
    QProcess process;
    process.setWorkingDirectory(QString::fromStdString(folder.path()));
    process.start(u"bash"_s, {u"-c"_s, QString::fromStdString(script), QStringLiteral(LAYERSCOPE_PROGRAM)});
    process.waitForFinished(120'000);
    return {process.exitCode(), QString::fromUtf8(process.readAllStandardOutput()),
            QString::fromUtf8(process.readAllStandardError())};
}

QString treeOf(const std::string &path)
{
    return run({"report", path, "--table", "tree", "--format", "csv"}).out;
}

std::string asUtf16(const std::string &text)
{
    const QString wide = QChar(0xFEFF) + QString::fromStdString(text);
    return {reinterpret_cast<const char *>(wide.utf16()), 2 * static_cast<size_t>(wide.size())};
}

} // namespace

/// Files and folders as people really have them.
class InputTest : public QObject
{
    Q_OBJECT

private slots:
    void resavedFilesGiveTheSameTables()
    {
        const Scratch folder;
        for (const char *name :
             {"pytorch/gpu.pt.trace.json", "paddle/worker.paddle_trace.json", "chrome/trace.json",
              "onnxruntime-gpu/profile.json", "tensorflow-gpu/stats.pbtxt", "mediapipe/trace.pbtxt",
              "netrans-log/board.log", "netrans-report/net.profile.json", "tensorrt/net.profile.json"}) {
            const std::string text = contentsOf(fixture(name));
            const QString clean = treeOf(folder.write("clean/x", text));
            QVERIFY2(clean.count(u'\n') > 1, name);
            for (const std::string &bytes :
                 {"\xEF\xBB\xBF" + text, replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), asUtf16(text)})
                QCOMPARE(treeOf(folder.write("résumé 模型/any name", bytes)), clean);
            QCOMPARE(shell(folder, "set -e; (head -c 99 clean/x | gzip; tail -c +100 clean/x | gzip) >a; zstd -qf "
                                   "clean/x -o b; tar czf c clean; zip -qr d.zip clean")
                         .status,
                     0);
            for (const char *packed : {"a", "b", "c", "d.zip"})
                QCOMPARE(treeOf(folder.path(packed)), clean);
        }
        const std::string log = contentsOf(fixture("netrans-log/board.log"));
        QCOMPARE(treeOf(folder.write("colour", "\x1b[32m" + replaced(log, "\n", "\x1b[0m\n\x1b[1;32m"))),
                 treeOf(fixture("netrans-log")));
    }

    void clutterNeitherHangsNorHidesRuns()
    {
        const Scratch folder;
        folder.write("good/trace", contentsOf(fixture("chrome/trace.json")));
        folder.write("bad/empty.json", json("{'traceEvents': []}"));
        QCOMPARE(shell(folder, "mkfifo good/pipe && ln -s .. good/loop && ln -s nowhere good/broken && truncate -s "
                               "200G good/weights.bin")
                     .status,
                 0);
        const Outcome result = run({"report", folder.path()});
        CHECK_CONTAINS(result.out, "outer");
        CHECK_CONTAINS(result.err, "empty.json: the trace holds no slice");
        QCOMPARE(run({"report", folder.path("good/pipe")}).status, 3);
    }

    void aChangedFileIsNotReadForDetails()
    {
        const Scratch folder;
        const AnalysisPtr run = analysisAt(folder.write("t", contentsOf(fixture("chrome/trace.json"))));
        folder.write("t", "[");
        QVERIFY_THROWS_EXCEPTION(FileError, run->profile().hooks.eventDetails(EventId(2), {}));
    }

    void limitsRefuseClearly()
    {
        const Scratch folder;
        CHECK_CONTAINS(refusalOf({{"t", json("[{'ph':'X','ts':0,'args':" + std::string(100'000, '[') + "}]")}}),
                       "deeper than the limit");
        std::string npd = contentsOf(sample("npu-synthetic/detector.npd"));
        CHECK_CONTAINS(refusalOf({{"n", std::string(npd).replace(16, 4, "\xff\xff\xff\x7f")}}), "cores");
        CHECK_CONTAINS(warningsOf(analysisOf({{"n", npd.replace(256 + 72, 4, "\xff\xff\xff\x7f")}})), "cut short");
        folder.write("start", json("[{'ph':'X','ts':0},"));
        CHECK_CONTAINS(shell(folder, "(cat start; yes ' ' | head -c 400M) | zstd -q >bomb; \"$0\" report bomb").err,
                       "expands");
        CHECK_CONTAINS(shell(folder, "(cat start; printf '{\"name\":\"'; head -c 140M /dev/zero | tr '\\0' x) | zstd "
                                     "-q >long; \"$0\" report long")
                           .err,
                       "64 MB");
        QCOMPARE(
            run({"export", fixture("chrome"), "--chart", "layers", "-o", folder.path("c.png"), "--size", "99999x99999"})
                .status,
            2);
    }

    void deepAndAbsurdSlicesBreakNothing()
    {
        const Scratch folder;
        Names events = {"{'ph':'X','name':'far','ts':-3.9e15,'dur':2e12}",
                        "{'ph':'X','name':'nan','ts':nan,'dur':1e999}", "{'ph':'X','name':'late','ts':3.9e15}"};
        for (int depth = 0; depth < 100'000; ++depth)
            events.push_back(fmt::format("{{'ph':'X','name':'n','ts':{},'dur':{}}}", depth, 2 * (100'000 - depth)));
        const std::string file = folder.write("t", json("[" + join(events, ",") + "]"));
        const AnalysisPtr deep = analysisAt(file);
        CHECK_CONTAINS(outline(deep, TableId::Operators, {"name", "calls", "host_self_us"}), "n|100000|200000");
        CHECK_CONTAINS(warningsOf(deep), "nest more than 200");
        for (const char *chart : {"timeline", "treemap", "layers"})
            QCOMPARE(run({"export", file, "--chart", chart, "-o", folder.path("c.png"), "--size", "600x400"}).status,
                     0);
    }

    void aCyclicGraphIsDrawn()
    {
        const Scratch folder;
        const std::string file = folder.write("t", replaced(contentsOf(fixture("mediapipe/trace.pbtxt")), json("'A'"),
                                                            json("'A' input_stream: 'filtered'")));
        QCOMPARE(analysisAt(file)->profile().graph.edges.size(), 3U);
        QCOMPARE(run({"export", file, "--chart", "graph", "-o", folder.path("c.svg")}).status, 0);
        CHECK_CONTAINS(shell(folder, "PATH=/nowhere \"$0\" export t --chart graph -o c.svg").err, "install graphviz");
    }

    void failedOutputGivesAStatus()
    {
        const Scratch folder;
        const std::string report = "\"$0\" report '" + sample("pytorch-cpu") + "' --table events --format json";
        QCOMPARE(shell(folder, report + " >/dev/full").status, 3);
        QCOMPARE(shell(folder, report + " | true; exit ${PIPESTATUS[0]}").status, 3);
    }
};
LAYERSCOPE_SUITE("input", InputTest)

} // namespace layerscope::test

#include "tst_input.moc"
