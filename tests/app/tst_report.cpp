#include "core/io/json/json.h"
#include "tests/support/madejob.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QXmlStreamReader>
#include <fmt/format.h>

namespace layerscope::test {
namespace {

Outcome report(Names options)
{
    options.insert(options.begin(), {"report", fixture("tensorrt")});
    return run(options);
}

} // namespace

class ReportTest : public QObject
{
    Q_OBJECT

private slots:
    void jsonHasTheEnvelopeAndNulls()
    {
        const Json json = Json::parse(report({"--format", "json"}).out.toStdString()).value_or(Json());
        QCOMPARE(json["schema"].integer(), 1);
        QCOMPARE(json["format"].string() + json["run"].string() + json["table"].string(), "tensorrtnetlayers");
        QCOMPARE(json["rows"].elements().at(0)["macs"].text(), "null");
        QCOMPARE(json["rows"].elements().at(1)["origins"].text(), R"(["/body/a/Conv","/body/a/Relu"])");
    }

    void filtersSortsAndAligns()
    {
        QCOMPARE(report({"--where", "type~Conv|Pool", "--where", "avg_us<0.035ms", "--sort", "-avg_us", "--top", "2",
                         "--columns", "av*,typ?", "--unit", "ms"})
                     .out,
                 u"name                         avg_ms  type\n"
                 "/body/b/Conv + /body/b/Relu  0.0300  Convolution\n"
                 "/head/pool/AveragePool       0.0050  Pooling\n"_s);
        const Outcome compact = report({"--where", "type=Pooling", "--columns", "macs,a-b,zz", "--compact"});
        QCOMPARE(compact.out, u"name macs \n/head/pool/AveragePool - \n"_s);
        CHECK_CONTAINS(compact.err, "“a-b” is invalid");
        CHECK_CONTAINS(compact.err, "“zz” matches no column");
    }

    void neitherAMisspellingNorALostDisplayIsBlamedOnTheOther()
    {
        const Scratch folder;
        const std::string withLostDisplay =
            "env -u QT_QPA_PLATFORM -u WAYLAND_DISPLAY DISPLAY=" + folder.path("gone") + ":0 \"$0\" ";
        const Outcome misspelt = shell(folder, withLostDisplay + "repotr x");
        QCOMPARE(misspelt.status, 2);
        CHECK_CONTAINS(misspelt.err, "“repotr” is no file, folder or command");
        const Outcome lost = shell(folder, withLostDisplay + fixture("chrome"));
        QCOMPARE(lost.status, 2);
        CHECK_CONTAINS(lost.err, "the display cannot be reached");
    }

    void wrongUsageIsExplained_data()
    {
        QTest::addColumn<Names>("options");
        addRow<Names>("--table takes one of summary, blocks, passes, layers", {"--table", "nope"});
        addRow<Names>("nope", {"--where", "nope>1"});
        addRow<Names>("missing )", {"--where", "type~("});
        addRow<Names>("--top takes a whole number", {"--top", "x"});
        addRow<Names>("--top needs a value: N", {"--top"});
        addRow<Names>("--compact takes no value", {"--compact=1"});
        addRow<Names>("other", {"--run", "other"});
        addRow<Names>("unknown option --frob", {"--frob=1"});
        addRow<Names>("--by takes one of", {"--by", "host-time"});
        addRow<Names>("only averages", {"--skip-steps", "1"});
        addRow<Names>("--range takes A-B", {"--range", "9-3"});
    }

    void wrongUsageIsExplained()
    {
        QFETCH(Names, options);
        const Outcome outcome = report(options);
        QCOMPARE(outcome.status, 2);
        CHECK_CONTAINS(outcome.err, QTest::currentDataTag());
    }

    void optionsHaveSeveralSpellings_data()
    {
        QTest::addColumn<Names>("options");
        addRow<Names>("apart", {"--sort", "-avg_us", "--top", "1"});
        addRow<Names>("joined", {"--sort=-avg_us", "--top=1"});
        addRow<Names>("the last one counts", {"--top", "3", "--sort", "-avg_us", "--top", "1"});
        addRow<Names>("an empty value", {"--run=", "--sort=-avg_us", "--top=1"});
        addRow<Names>("all tests hold", {"--where", "name~[a,b]/Conv", "--where=avg_us>35", "--"});
    }

    void optionsHaveSeveralSpellings()
    {
        QFETCH(Names, options);
        options.insert(options.begin(), {"--format", "csv", "--columns", "avg_us"});
        QCOMPARE(report(options).out, u"name,avg_us\n/body/a/Conv + /body/a/Relu,40\n"_s);
    }

    void missingInputIsAnErrorButAnEmptyTableIsNot()
    {
        const Outcome missing = run({"report", "--", "--no-such-file"});
        QCOMPARE(missing.status, 3);
        CHECK_CONTAINS(missing.err, "--no-such-file");
        const Outcome empty = report({"--table", "operators"});
        QCOMPARE(empty.status, 0);
        CHECK_CONTAINS(empty.err, "whole layers only");
    }

    void helpAndVersion()
    {
        CHECK_CONTAINS(run({"--version"}).out, "layerscope 0.");
        CHECK_CONTAINS(run({"report", "--help"}).out, "--by-shape");
    }

    void runsFormByFolderAndStem()
    {
        const Scratch folder;
        const std::string profile = contentsOf(fixture("tensorrt/net.profile.json"));
        for (const std::string name : {"a/net", "b/net", "b/other"})
            folder.write(name + ".profile.json", profile);
        const std::string lone = folder.write("b/other.graph.json", contentsOf(fixture("tensorrt/net.graph.json")));
        QCOMPARE(run({"report", folder.path(), "--table", "runs", "--format", "csv", "--columns", "layer_count"}).out,
                 u"name,layer_count\na/net,6\nb/net,6\nother,5\n"_s);
        QCOMPARE(run({"report", lone, "--table", "runs", "--format", "csv", "--columns", "iterations"}).out,
                 u"name,iterations\nother,10\n"_s);
        CHECK_CONTAINS(run({"report", folder.path()}).err, "b/net, other");
    }

    void runsSortNaturally()
    {
        const Scratch folder;
        for (const std::string name : {"rank10", "rank2"})
            folder.write(name + ".json", contentsOf(fixture("chrome/trace.json")));
        QCOMPARE(run({"report", folder.path(), "--table", "runs", "--format", "csv", "--columns", "name"}).out,
                 u"name\nrank2\nrank10\n"_s);
    }

    void whereFindsAFigureAsItIsPrinted()
    {
        const Scratch folder;
        const std::string file = folder.write(
            "n.profile.json", json("[{'count':3},{'name':'a','timeMs':1,'averageMs':0.009216,'percentage':1},"
                                   "{'name':'b','timeMs':1,'averageMs':0.0093333333,'percentage':1}]"));
        const auto found = [&](const char *test) {
            return run({"report", file, "--where", test, "--format", "csv", "--columns", "name"}).out;
        };
        QCOMPARE(found("avg_us=9.216"), u"name\na\n"_s);
        QCOMPARE(found("avg_us=9.33"), u"name\nb\n"_s);
        QCOMPARE(found("avg_us=9"), u"name\n"_s);
    }

    void aRangeCutsWhatRanInIt()
    {
        QCOMPARE(run({"report", fixture("pytorch"), "--range", "160-195", "--table", "device-items", "--format", "csv",
                      "--columns", "total_us"})
                     .out,
                 u"name,total_us\ngemm,30\ntriton_poi_fused__unsafe_view_mul_silu_2,5\n"_s);
    }

    void anIgnoredOptionEarnsANote_data()
    {
        QTest::addColumn<Names>("options");
        addRow<Names>("--by-shape is ignored", {"--table", "tree", "--by-shape"});
        addRow<Names>("--group is ignored", {"--group", "type"});
        addRow<Names>("--unit is ignored", {"--format", "csv", "--unit", "ms"});
        addRow<Names>("--range is ignored", {"--table", "runs", "--range", "1-2"});
    }

    void anIgnoredOptionEarnsANote()
    {
        QFETCH(Names, options);
        const Outcome outcome = report(options);
        QCOMPARE(outcome.status, 0);
        CHECK_CONTAINS(outcome.err, QTest::currentDataTag());
    }

    void runsNameTheStraggler()
    {
        const Scratch folder;
        writeRanks(folder);
        const Outcome result =
            run({"report", folder.path(), "--table", "runs", "--format", "csv", "--columns", "rank,comm_exposed_us"});
        QCOMPARE(result.out, u"name,rank,comm_exposed_us\na,0,1200\nb,1,100\nc,,\n"_s);
        CHECK_CONTAINS(result.err, "straggler is rank 1");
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

    void namesStayText()
    {
        const Scratch folder;
        const std::string file =
            folder.write("p.json", "[{\"name\": \"=cmd()\", \"timeMs\": 1, \"averageMs\": 1},"
                                   "{\"name\": \"<img src=x>a&b\\u001b[2J\", \"timeMs\": 2, \"averageMs\": 2}]");
        QCOMPARE(run({"report", file, "--format", "csv", "--columns", "name"}).out,
                 u"name\n'=cmd()\n<img src=x>a&b␛[2J\n"_s);
        QVERIFY(!run({"report", file}).out.contains(u'\x1b'));
        for (const std::string chart : {"layers", "fusion", "timeline"}) {
            QCOMPARE(run({"export", file, "--chart", chart, "-o", folder.path("c.svg")}).status, 0);
            QXmlStreamReader svg(QByteArray::fromStdString(contentsOf(folder.path("c.svg"))));
            svg.readNextStartElement();
            const QString text = svg.readElementText(QXmlStreamReader::IncludeChildElements);
            CHECK_CONTAINS(text, "<img src=x>a&b");
            QVERIFY(!svg.hasError());
        }
    }

    void theHtmlReportGivesTheAnswerFirst()
    {
        const QString html = run({"report", fixture("tensorrt"), "--format", "html"}).out;
        qsizetype last = 0;
        for (const QString &part : {u"<h2>Verdict"_s, u"<h2>Blocks"_s, u"<h2>Findings"_s, u"<h2>Layers</h2>"_s,
                                    u"<details><summary>Further figures"_s}) {
            QVERIFY2(html.indexOf(part) > last, qPrintable(part));
            last = html.indexOf(part);
        }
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

    void failedOutputGivesAStatus()
    {
        const Scratch folder;
        const std::string report = "\"$0\" report '" + sample("pytorch-cpu") + "' --table events --format json";
        QCOMPARE(shell(folder, report + " >/dev/full").status, 3);
        QCOMPARE(shell(folder, report + " | true; exit ${PIPESTATUS[0]}").status, 3);
    }

    void blocksFoldUnlessToldAndTakeTheUsersGroups()
    {
        const auto blocks = [](const Names &options) {
            Names words = {"report",   sample("pytorch-compiled"), "--table", "blocks", "--format", "csv", "--columns",
                           "instances"};
            words.insert(words.end(), options.begin(), options.end());
            return run(words);
        };
        CHECK_CONTAINS(blocks({}).out, "blocks.*,4");
        CHECK_CONTAINS(blocks({"--unfold"}).out, "blocks.3,1");
        CHECK_CONTAINS(blocks({"--block", "ends=^(embed|head)/"}).out, "ends,1");
        CHECK_CONTAINS(blocks({"--block", "ends=nowhere"}).err, "“ends” is empty");
        QCOMPARE(blocks({"--block", "ends=("}).status, 2);
        CHECK_CONTAINS(run({"report", sample("pytorch-compiled"), "--format", "html"}).out, "blocks › blocks.* › mlp");
    }

    void deviceOptionsAreCheckedAndSayWhereTheyDoNothing()
    {
        const auto summary = [](const std::string &path, const std::string &option, const std::string &value) {
            return run({"report", path, "--table", "summary", option, value});
        };
        CHECK_CONTAINS(summary(fixture("netrans-report"), "--clock", "10").out, "estimated_fps");
        QCOMPARE(summary(fixture("netrans-report"), "--clock", "0").status, 2);
        CHECK_CONTAINS(summary(fixture("pytorch-why"), "--clock", "10").err, "--clock is ignored");
        CHECK_CONTAINS(summary(fixture("pytorch-why"), "--gpu", "h100 sxm").out, "H100 SXM");
        CHECK_CONTAINS(summary(fixture("pytorch-why"), "--gpu", "Voodoo").err, "“Voodoo” are not known");
    }

    void theManualListsEveryColumn_data() { addCaseRows(); }

    void theManualListsEveryColumn()
    {
        QFETCH(std::string, path);
        const std::string manual = contentsOf(LAYERSCOPE_SOURCE_DIR "/docs/columns.md");
        const AnalysisPtr analysis = analysisAt(path);
        for (const TableKind &kind : analysis->run()->tables) {
            for (const Column &column : analysis->table(kind.id).columns) {
                const std::string key = fmt::format("`{}`", column.spec.id.key());
                QVERIFY2(contains(manual, key), key.c_str());
            }
        }
    }
};

LAYERSCOPE_SUITE("app/report", ReportTest)

} // namespace layerscope::test

#include "tst_report.moc"
