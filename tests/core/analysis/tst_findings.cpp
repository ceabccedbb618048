#include "tests/support/madetrace.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>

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

/// Two devices compute from 10 to 110, and communicate for 100 from this time on.
AnalysisPtr communicatingFrom(int start)
{
    MadeTrace trace;
    trace.step({0, 10}).call("op", {1, 8});
    for (const int device : {0, 1})
        trace.kernel("gemm", 2 + device, {10, 100}, device).kernel("ncclKernel", 4 + device, {start, 100}, device);
    return trace.analysis();
}

/// The host's part of the step takes 100.
AnalysisPtr kernelOfAStep(int length)
{
    return MadeTrace().step({0, 100}).call("op", {1, 8}).kernel("gemm", 2, {10, length}).analysis();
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

class FindingsTest : public QObject
{
    Q_OBJECT

private slots:
    void aRuleFiresOnlyWhereItShould_data()
    {
        QTest::addColumn<AnalysisPtr>("fires");
        QTest::addColumn<AnalysisPtr>("quiet");
        const auto at = [](const char *name) { return analysisAt(fixture(name)); };
        const std::string runtime = "onnxruntime-gpu/profile.json";
        addRow("quantization-not-applied", engine("FP32"), engine("Int8"));
        addRow("data-movement", edited(runtime, "'Relu'", "'ReorderOutput'"), at("onnxruntime-gpu"));
        addRow("device-copies", edited("tensorflow-gpu/stats.pbtxt", "micros: 6 ", "micros: 6000 "),
               at("tensorflow-gpu"));
        addRow("cpu-fallback", at("onnxruntime-gpu"), edited(runtime, "CPUExec", "CUDAExec"));
        addRow("launch-times-only", edited(runtime, "'Kernel'", "'Other'"), at("onnxruntime-gpu"));
        addRow("launch-bound", launches(2, 20), launches(2, 1));
        addRow("device-idle", launches(50, 500), launches(50, 5));
        addRow("host-runs-ahead", kernelOfAStep(1000), kernelOfAStep(150));
        addRow("data-loader-stall", at("paddle"), at("paddle-protobuf"));
        addRow("exposed-communication", communicatingFrom(110), communicatingFrom(15));
        addRow("cold-run", at("onnxruntime-gpu"), analysisAt(sample("onnxruntime-plain")));
        addRow("warm-up-step", at("netrans-log"), analysisAt(fixture("netrans-log"), {.steps = StepRange{.first = 1}}));
        addRow("no-counters", analysisAt(sample("npu-synthetic")), at("netrans-report"));
        addRow("unbalanced-cores", edited("netrans-report/net.profile.json", "(20)", "(2)"), at("netrans-report"));
        addRow("bottleneck-calculator", at("mediapipe"), edited("mediapipe/trace.pbtxt", "total: 60", "total: 30"));
        addRow("throttling", at("mediapipe"), edited("mediapipe/trace.pbtxt", "THROTTLED", "A_TYPE_FROM_THE_FUTURE"));
    }

    void aRuleFiresOnlyWhereItShould()
    {
        QFETCH(AnalysisPtr, fires);
        QFETCH(AnalysisPtr, quiet);
        QVERIFY(hasFinding(fires, QTest::currentDataTag()));
        QVERIFY(!hasFinding(quiet, QTest::currentDataTag()));
    }

    void timeOfTwoDevicesIsAShareOfBoth()
    {
        const AnalysisPtr run = communicatingFrom(110);
        CHECK_CONTAINS(outline(run, tables::findings, {"rule", "cost_us", "message"}),
                       "exposed-communication|100|For 47.6% of");
        QCOMPARE(outline(run, tables::summary, {"device_busy_us", "device_busy_percent"}), u"400|95.238"_s);
    }

    void aColdRunIsSaidFirst()
    {
        const AnalysisPtr run = analysisAt(fixture("onnxruntime-gpu"));
        QCOMPARE_GT(run->findings().size(), 1U);
        QCOMPARE(run->findings().front().rule, "cold-run");
    }

    void startUpIsNotIdleTime()
    {
        MadeTrace trace;
        trace.call("load", {0, 100'000}).step({100'000, 2000}).call("op", {100'000, 2000});
        for (int i = 0; i < 40; ++i)
            trace.kernel("k", 100'001 + 2 * i, {100'010 + 49 * i, 48});
        const AnalysisPtr run = trace.analysis();
        QCOMPARE_LT(run->table(tables::summary).number(col::deviceBusyPercent, 0), 2.0);
        QVERIFY(!hasFinding(run, "device-idle") && !hasFinding(run, "launch-bound"));
    }

    void aPartitionThatWaitsForItsDeviceIsNoLaunch()
    {
        const std::string withoutKernels =
            replaced(contentsOf(fixture("onnxruntime-gpu/profile.json")), "\"Kernel\"", "\"Other\"");
        QVERIFY(!hasFinding(analysisOf({{"t", replaced(withoutKernels, "CUDAExec", "TensorrtExec")}}),
                            "launch-times-only"));
    }
};

LAYERSCOPE_SUITE("core/analysis/findings", FindingsTest)

} // namespace layerscope::test

#include "tst_findings.moc"
