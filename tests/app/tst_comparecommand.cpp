#include "tests/support/support.h"
#include "ui/style/text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace layerscope::test {

class CompareCommandTest : public QObject
{
    Q_OBJECT

private slots:
    void jsonListsTheCostsInTheOrderGiven()
    {
        const std::string fused = sample("onnxruntime-fused");
        const Outcome outcome = run({"compare", sample("onnxruntime-plain"), fused, fused, "--format", "json"});
        const QJsonObject result = QJsonDocument::fromJson(outcome.out.toUtf8()).object();
        QCOMPARE(result[u"table"].toString(), u"compare"_s);
        QCOMPARE(result[u"totals"][u"costs"].toArray(), QJsonArray({427, 221.5, 221.5}));
        std::array<double, 3> sums{};
        int absent = 0;
        for (const auto &row : result[u"rows"].toArray()) {
            const QJsonArray costs = row.toObject()[u"costs"].toArray();
            QCOMPARE(costs.size(), 3);
            for (int i = 0; i < 3; ++i) {
                sums[i] += costs[i].toDouble();
                absent += costs[i].isNull();
            }
        }
        QCOMPARE(sums, (std::array{427.0, 221.5, 221.5}));
        QVERIFY(absent > 0);
    }

    void oneModelLinesUpAcrossRuntimes()
    {
        const Outcome outcome = run(
            {"compare", sample("onnxruntime-fused"), sample("openvino"), sample("rknn-synthetic"), "--format", "json"});
        const QJsonObject result = QJsonDocument::fromJson(outcome.out.toUtf8()).object();
        std::map<QString, QJsonArray> costsOfOrigin;
        for (const auto &entry : result[u"rows"].toArray()) {
            const QJsonObject row = entry.toObject();
            for (const auto &origin : row[u"origins"].toArray()) {
                QCOMPARE(row[u"match"].toString(), u"origins"_s);
                costsOfOrigin[origin.toString()] = row[u"costs"].toArray();
            }
        }
        QCOMPARE(costsOfOrigin.size(), 26U);
        // OpenVINO calls this layer Multiply_2909, and RKNN names only its first node.
        for (const QString &origin : {u"/block1/conv2/Conv"_s, u"/block1/bn2/BatchNormalization"_s, u"/block1/Add"_s})
            QCOMPARE(costsOfOrigin[origin], QJsonArray({40, 51, 106}));
        // The NPU runs it as two convolutions.
        QCOMPARE(costsOfOrigin[u"/gap/GlobalAveragePool"_s], QJsonArray({5.5, 2, 43 + 35}));
        // RKNN records no latency, so all three go by the sum of their layers.
        QCOMPARE(result[u"totals"][u"costs"].toArray(), QJsonArray({221.5, 246, 923}));
        QCOMPARE(result[u"totals"][u"speedups_by"].toString(), u"cost"_s);
        QVERIFY2(!outcome.err.contains(u"warning"_s), qPrintable(outcome.err));
    }

    void typesGoByFamilyAcrossRuntimes()
    {
        const Scratch folder;
        for (const char *command : {"diff", "compare"}) {
            const std::string picture = folder.path("types.svg");
            QCOMPARE(
                run({command, sample("openvino"), sample("rknn-synthetic"), "--chart", "types", "-o", picture}).status,
                0);
            const QString text = textOfSvg(contentsOf(picture));
            QVERIFY2(text.contains(u"convolution"_s) && !text.contains(u"ConvRelu"_s), qPrintable(text));
        }
    }

    void theGateTakesTheMeanWhereThereIsNoMedian()
    {
        const Scratch folder;
        const std::string log = contentsOf(fixture("litert-gpu/logcat.txt"));
        const std::string slower =
            folder.write("slower.log", replaced(log, "Inference (avg): 520", "Inference (avg): 600"));
        for (const auto &[limit, status] : {std::pair("10", 1), {"20", 0}})
            QCOMPARE(run({"diff", fixture("litert-gpu"), slower, "--gate", "latency", "--fail-above", limit}).status,
                     status);
    }

    void thePageHoldsLabelsAsTextAndNoPaths()
    {
        const Scratch folder;
        const Outcome outcome = run({"compare", sample("onnxruntime-plain"), sample("onnxruntime-fused"), "--label",
                                     "<b>Plain</b>", "--label", "Fused", "-o", folder.path("r.html")});
        QCOMPARE(outcome.status, 0);
        QVERIFY(outcome.out.isEmpty());
        const QString page = QString::fromStdString(contentsOf(folder.path("r.html")));
        for (const char *part : {"faster than &lt;b&gt;Plain&lt;/b&gt;", "<h2>By block</h2>", "<h2>By layer</h2>",
                                 "Runs by precision", "Top changes", "n better"})
            CHECK_CONTAINS(page, part);
        QVERIFY(!page.contains(u"<b>Plain"_s) && !page.contains(fromPath(sample(""))));
    }

    void oneFolderIsAllItsRuns()
    {
        const Outcome outcome = run({"compare", sample("pytorch-ranks"), "--top", "1"});
        CHECK_CONTAINS(outcome.out, "  4  rank3: ");
        CHECK_CONTAINS(outcome.out, "delta_percent_4");
    }

    void whatCannotBeDoneIsRefused()
    {
        const Scratch folder;
        const std::string fused = sample("onnxruntime-fused");
        QCOMPARE(run({"compare"}).status, 2);
        QCOMPARE(run({"compare", fused}).status, 2);
        QCOMPARE(run({"compare", fused, fused, "--label", "one"}).status, 2);
        QCOMPARE(run({"compare", fused, fused, sample("npu-synthetic")}).status, 3);
        const std::string trace = contentsOf(fixture("chrome/trace.json"));
        const std::string input = folder.write("t.json", trace);
        QCOMPARE(run({"compare", input, input, "-o", input}).status, 3);
        QCOMPARE(contentsOf(input), trace);
        CHECK_CONTAINS(run({"report", folder.write("p.layerscope", "{}")}).err, "it is a project");
    }
};

LAYERSCOPE_SUITE("app/comparecommand", CompareCommandTest)

} // namespace layerscope::test

#include "tst_comparecommand.moc"
