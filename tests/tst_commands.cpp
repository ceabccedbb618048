#include "core/io/json.h"
#include "tests/support.h"

#include <QImage>
#include <QProcess>
#include <QXmlStreamReader>

using namespace layerscope;
using namespace layerscope::test;

namespace {

Outcome report(Names options)
{
    options.insert(options.begin(), {"report", fixture("tensorrt")});
    return run(options);
}

} // namespace

class CommandsTest : public QObject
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

    void exitStatusesTellUsageFromInput()
    {
        for (const Names &wrong : {Names{"--table", "nope"},
                                   {"--where", "nope>1"},
                                   {"--where", "type~("},
                                   {"--top", "x"},
                                   {"--run", "other"},
                                   {"--frob"}})
            QCOMPARE(report(wrong).status, 2);
        CHECK_CONTAINS(report({"--skip-steps", "1"}).err, "only averages");
        const Outcome missing = run({"report", "/no/such/file"});
        QCOMPARE(missing.status, 3);
        CHECK_CONTAINS(missing.err, "/no/such/file");
        const Outcome empty = report({"--table", "operators"});
        QCOMPARE(empty.status, 0);
        CHECK_CONTAINS(empty.err, "whole layers only");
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
};

LAYERSCOPE_SUITE("commands", CommandsTest)
#include "tst_commands.moc"
