#include "core/io/inputfile.h"
#include "core/io/json/jsonrepair.h"
#include "core/support/errors.h"
#include "tests/support/support.h"

#include <QChar>
#include <fmt/format.h>

namespace layerscope::test {
namespace {

QString treeOf(const std::string &path)
{
    return run({"report", path, "--table", "tree", "--format", "csv"}).out;
}

std::string asUtf16(const std::string &text)
{
    const QString wide = QChar(0xFEFF) + QString::fromStdString(text);
    return {reinterpret_cast<const char *>(wide.utf16()), 2 * static_cast<size_t>(wide.size())};
}

std::string withBytesSwapped(std::string utf16)
{
    for (size_t i = 0; i < utf16.size(); i += 2)
        std::swap(utf16[i], utf16[i + 1]);
    return utf16;
}

} // namespace

/// Files and folders as people really have them.
class InputTest : public QObject
{
    Q_OBJECT

private slots:
    void numbersFollowJsonsGrammar_data()
    {
        QTest::addColumn<bool>("isNumber");
        for (const char *token : {"0", "-0", "10", "0.50", "-1.5e+3", "2E9"})
            addRow(token, true);
        for (const char *token : {"-", "01", "-01", "1.", ".5", "1e", "+1", "1x", "0x1"})
            addRow(token, false);
    }

    void numbersFollowJsonsGrammar()
    {
        QFETCH(bool, isNumber);
        QCOMPARE(isJsonNumber(QTest::currentDataTag()), isNumber);
    }

    void resavedFilesGiveTheSameTables_data()
    {
        addFixtureRows({"pytorch/gpu.pt.trace.json", "paddle/worker.paddle_trace.json", "chrome/trace.json",
                        "onnxruntime-gpu/profile.json", "tensorflow-gpu/stats.pbtxt", "mediapipe/trace.pbtxt",
                        "netrans-log/board.log", "netrans-report/net.profile.json", "tensorrt/net.profile.json"});
    }

    void resavedFilesGiveTheSameTables()
    {
        QFETCH(std::string, path);
        const Scratch folder;
        const std::string text = contentsOf(path);
        const QString clean = treeOf(folder.write("clean/x", text));
        QVERIFY(clean.count(u'\n') > 1);
        const auto resaved = [&](const std::string &bytes) {
            return treeOf(folder.write("résumé 模型/any name", bytes));
        };
        QCOMPARE(resaved("\xEF\xBB\xBF" + text), clean);
        QCOMPARE(resaved(replaced(text, "\n", "\r\n")), clean);
        QCOMPARE(resaved(replaced(text, "\n", "\r")), clean);
        QCOMPARE(resaved(asUtf16(text)), clean);
        QCOMPARE(resaved(withBytesSwapped(asUtf16(text))), clean);

        const std::string pack = "set -e; (head -c 99 clean/x | gzip; tail -c +100 clean/x | gzip) >two-members; "
                                 "zstd -qf clean/x -o zstd; tar czf tar clean; zip -qr d.zip clean";
        QCOMPARE(shell(folder, pack).status, 0);
        QCOMPARE(treeOf(folder.path("two-members")), clean);
        QCOMPARE(treeOf(folder.path("zstd")), clean);
        QCOMPARE(treeOf(folder.path("tar")), clean);
        QCOMPARE(treeOf(folder.path("d.zip")), clean);
    }

    void aLatin1FileNameOpensEverywhere()
    {
        const Scratch folder;
        folder.write("t", contentsOf(fixture("chrome/trace.json")));
        const Outcome result = shell(folder, R"(set -e; name=$'caf\xe9.json'; mv t $name; "$0" report $name
                                                "$0" export $name --chart layers -o c.svg
                                                "$0" $name --screenshot window.png)");
        QCOMPARE(result.status, 0);
        CHECK_CONTAINS(result.out, "outer");
    }

    void controlsInNamesNeverPassRaw()
    {
        const Scratch folder;
        const std::string file = folder.write("t", json(R"([{'ph':'X','name':'a\u202eb\u009bc','ts':0,'dur':1}])"));
        for (const char *format : {"text", "csv", "json", "html"}) {
            const Outcome result = run({"report", file, "--format", format});
            QCOMPARE(result.status, 0);
            QVERIFY2(!result.out.contains(QChar(0x202E)) && !result.out.contains(QChar(0x9B)), format);
        }
    }

    void aNameJustPastTheLimitIsRefused()
    {
        CHECK_CONTAINS(refusalOf({{"t", json("[{'ph':'X','ts':0,'name':'" + std::string(65 << 20, 'x') + "'}]")}}),
                       "64 MB");
    }

    void colourCodesAreIgnored()
    {
        const Scratch folder;
        const std::string log = contentsOf(fixture("netrans-log/board.log"));
        QCOMPARE(treeOf(folder.write("colour", "\x1b[32m" + replaced(log, "\n", "\x1b[0m\n\x1b[1;32m"))),
                 treeOf(fixture("netrans-log")));
    }

    void utf16KeepsCharactersThatLieAcrossReads()
    {
        // The lone letter shifts the pairs, so that some read ends between the two halves of one.
        std::string text = "x";
        for (int i = 0; i < 200'000; ++i)
            text += "😀";
        Diagnostics diagnostics;
        QVERIFY(InputFile::inMemory("t", asUtf16(text)).readAll(diagnostics, {}) == text);
    }

    void aLocalFileIsCopiedOnlyWhereItMustBe()
    {
        const Scratch folder;
        const std::string bytes = "\xFF\xFE not to be decoded";
        const std::string plainFile = folder.write("db", bytes);
        QCOMPARE(shell(folder, "gzip -k db").status, 0);
        Diagnostics diagnostics;
        QCOMPARE(InputFile::onDisk(plainFile).asLocalFile(diagnostics, {}).path(), plainFile);
        std::string copy;
        {
            const LocalFile local = InputFile::onDisk(folder.path("db.gz")).asLocalFile(diagnostics, {});
            copy = local.path();
            QCOMPARE(contentsOf(copy), bytes);
            QVERIFY(!copy.starts_with(folder.path()));
        }
        QVERIFY(!std::filesystem::exists(copy));
        QVERIFY(std::filesystem::exists(plainFile));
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
        QVERIFY_THROWS_EXCEPTION(FileError, run->format().eventDetails(EventId(2), {}));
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
        CHECK_CONTAINS(outline(deep, tables::operators, {"name", "calls", "host_self_us"}), "n|100000|200000");
        CHECK_CONTAINS(warningsOf(deep), "nest more than 200");
        for (const char *chart : {"timeline", "treemap", "layers"})
            QCOMPARE(run({"export", file, "--chart", chart, "-o", folder.path("c.png"), "--size", "600x400"}).status,
                     0);
    }
};

LAYERSCOPE_SUITE("core/io/input", InputTest)

} // namespace layerscope::test

#include "tst_input.moc"
