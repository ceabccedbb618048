#include "core/present/costsplit.h"
#include "core/present/verdict.h"
#include "tests/support/madeengine.h"
#include "tests/support/madetrace.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <QRegularExpression>

namespace layerscope::test {
namespace {

QString textOf(const Verdict::Statement &statement)
{
    return plain(statement.figure + "|" + join(statement.lines, "|"));
}

/// One step of 4 ms, with a launch every 100 µs.
MadeTrace launches(int kernelLength)
{
    MadeTrace trace;
    trace.step({0, 4000});
    for (int at = 0; at < 4000; at += 100)
        trace.call("aten::mm", {at, 5}).kernel("gemm", at, {at + 1, kernelLength});
    return trace;
}

} // namespace

class VerdictTest : public QObject
{
    Q_OBJECT

private slots:
    void theSpeedFitsTheRun_data()
    {
        QTest::addColumn<std::string>("path");
        QTest::addColumn<QString>("speed");
        addRow("timed inferences", fixture("tensorrt"), u"78.1 µs|per inference, median of 3|12,800 inferences/s"_s);
        addRow("only layers", sample("tensorrt-synthetic"), u"1.89 ms|per inference,|as the sum of layers"_s);
        addRow("cycles, not all measured", sample("npu-synthetic"),
               u"≥ 348 k cycles|per inference (Device… gives ms)|2 layers not measured"_s);
        addRow("frames", sample("mediapipe-synthetic"), u"30.1 frames/s|44.6 ms median latency"_s);
    }

    void theSpeedFitsTheRun()
    {
        QFETCH(const std::string, path);
        QTEST(textOf(verdictOf(*analysisAt(path)).speed), "speed");
    }

    void aClockGivesAnEstimateThatSaysSo()
    {
        const AnalysisPtr run = analysisAt(sample("npu-synthetic"), {.device = {.clockMegahertz = 1000}});
        CHECK_CONTAINS(textOf(verdictOf(*run).speed), "≥ 348 µs, ≤ 2,8");
        CHECK_CONTAINS(textOf(verdictOf(*run).speed), "estimated at 1000 MHz");
    }

    void aStubOfALastStepIsLeftOut()
    {
        MadeTrace trace;
        trace.step({0, 1000}).call("op", {0, 900}).step({1000, 5});
        QCOMPARE(textOf(verdictOf(*trace.analysis()).speed), u"1.00 ms|per step (stub left out)|1,000 steps/s"_s);
    }

    void blocksMadeForAnotherModelChangeNothing()
    {
        const auto splitWith = [](const std::string &pattern) {
            const MadeEngine engine =
                MadeEngine({8, "FP32"}).convolution("Conv_0", {8, "FP32"}, 90).convolution("Conv_1", {8, "FP32"}, 10);
            return costSplitOf(*engine.analysis({.groups = {{.name = "mine", .pattern = pattern}}}));
        };
        QVERIFY(splitWith("Conv_1").isOfBlocks);
        QVERIFY(!splitWith("attention").isOfBlocks);
    }

    void aSliverOfTheTimeIsNoLimit()
    {
        QCOMPARE(textOf(verdictOf(*analysisAt(sample("pytorch-ranks"))).limit),
                 u"No single cause|No operator has over|1.3% of host time"_s);
    }

    void launchTimesNameNoLimit()
    {
        const std::string withoutKernels =
            replaced(contentsOf(fixture("onnxruntime-gpu/profile.json")), "\"Kernel\"", "\"Other\"");
        QCOMPARE(textOf(verdictOf(*analysisOf({{"t", withoutKernels}})).limit), u"Not known|No kernel|was recorded"_s);
    }

    void noLimitHoldsMoreThanAll_data() { addCaseRows(); }

    void noLimitHoldsMoreThanAll()
    {
        QFETCH(const std::string, path);
        const QString text = textOf(verdictOf(*analysisAt(path)).limit);
        for (const QRegularExpressionMatch &share : QRegularExpression(uR"(([\d.]+)%)"_s).globalMatch(text))
            QVERIFY2(share.captured(1).toDouble() <= 100, qPrintable(text));
        QVERIFY(text.size() > 1);
    }

    void theLimitIsTheLargestCause()
    {
        QCOMPARE(textOf(verdictOf(*launches(2).analysis()).limit),
                 u"Launch-bound|waiting takes|98.0% of the wall time"_s);
        CHECK_CONTAINS(textOf(verdictOf(*launches(99).analysis()).limit),
                       "Matmul kernels|100.0% of device time|Device busy 9");
    }

    void aQuickAnalysisGivesOnlyTheSpeed()
    {
        const Verdict verdict = verdictOf(*analyse(launches(2).analysis()->run(), {}, {}, Depth::Quick));
        QCOMPARE(plain(verdict.speed.figure), u"4.00 ms"_s);
        QVERIFY(verdict.limit.figure.empty() && verdict.advice.figure.empty());
    }

    void theSplitLooksInsideWhatHoldsMostOfTheCost()
    {
        MadeTrace trace;
        trace.module("Net_0", {0, 100})
            .module("Attention_0", {0, 40})
            .call("aten::mm", {0, 10})
            .kernel("a", 1, {100, 60});
        trace.module("Mlp_0", {50, 40}).call("aten::mm", {50, 10}).kernel("b", 51, {160, 30});
        trace.call("aten::add", {110, 10}).kernel("c", 111, {190, 10});
        const CostSplit split = costSplitOf(*trace.analysis());
        QCOMPARE(plain(split.title), u"Costliest in Net"_s);
        QCOMPARE(split.parts.size(), 2U);
        QCOMPARE(plain(split.parts[0].name), u"Attention"_s);
        QCOMPARE(split.parts[0].percent, 60.0); // Of the run, not of Net.
        QCOMPARE(split.parts[1].percent, 30.0);
    }

    void noSplitCountsACostTwice_data() { addCaseRows(); }

    void noSplitCountsACostTwice()
    {
        QFETCH(const std::string, path);
        double sum = 0;
        for (const CostSplit::Part &part : costSplitOf(*analysisAt(path)).parts)
            sum += part.percent;
        QVERIFY2(sum > 0 && sum < 100.001, qPrintable(QString::number(sum)));
    }
};

LAYERSCOPE_SUITE("core/present/verdict", VerdictTest)

} // namespace layerscope::test

#include "tst_verdict.moc"
