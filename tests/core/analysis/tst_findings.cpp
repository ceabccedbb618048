#include "core/present/advice.h"
#include "tests/support/madeengine.h"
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

/// One call on a T4, whose kernel takes so long.
AnalysisPtr callOnT4(std::string_view name, std::string_view shapes, int length, std::string_view type = "c10::Half")
{
    return MadeTrace()
        .onGpu("Tesla T4")
        .call(name, {0, 9})
        .taking(shapes, type)
        .kernel("k", 1, {10, length})
        .analysis();
}

/// Ten kernels of 100, each of which the host reads the result of before it launches the next, this much later.
AnalysisPtr readingResults(int pause, bool waits = true)
{
    MadeTrace trace;
    for (int i = 0; i < 10; ++i) {
        const int start = i * (100 + pause);
        trace.call("aten::mm", {start, 2}).kernel("k", start, {start + 1, 100});
        if (waits)
            trace.call("aten::item", {start + 3, 98}).synchronise({start + 4, 96});
    }
    return trace.analysis();
}

/// A module whose backward pass runs it again for so long.
AnalysisPtr recomputing(int length)
{
    MadeTrace trace;
    trace.module("Block_0", {0, 100}).call("aten::mm", {1, 98}).evaluation({200, 300});
    return trace.module("Block_0", {201, length + 2}).call("aten::mm", {202, length}).analysis();
}

AnalysisPtr withForeignNode(double micros)
{
    return MadeEngine({32, "FP16"})
        .convolution("c", {32, "FP16"}, 50)
        .layer("{ForeignNode[a...b]}", "Myelin", {32, "FP16"}, micros)
        .analysis();
}

/// Half of its time is in INT8, and half in this type.
MadeEngine halfQuantised(const std::string &type)
{
    return MadeEngine({32, "Int8"}).convolution("a", {32, type}, 50).convolution("b", {32, type}, 50);
}

/// Ten layers, of which the first takes so long and the others 10.
AnalysisPtr tenLayers(double first)
{
    MadeEngine engine({32, "FP16"});
    for (int i = 0; i < 10; ++i)
        engine.layer("p" + std::to_string(i), "PluginV2", {32, "FP16"}, i == 0 ? first : 10);
    return engine.analysis();
}

/// Steps of eight operators that take 10 each, except for one call in the second step.
AnalysisPtr withOneCallOf(int length)
{
    MadeTrace trace;
    for (int step = 0; step < 4; ++step) {
        trace.step({step * 1000, 80 + (step == 1 ? length : 0)});
        for (int i = 0; i < 8; ++i)
            trace.call("aten::op" + std::to_string(i), {step * 1000 + i * 10, step == 1 && i == 7 ? length : 10});
    }
    return trace.analysis();
}

QString adviceOf(const AnalysisPtr &run, std::string_view rule)
{
    const auto found = std::ranges::find(run->findings(), rule, &Finding::rule);
    return found == run->findings().end() ? QString() : plain(found->advice);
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
        addRow("opaque-layers", withForeignNode(20), withForeignNode(2));
        addRow("precision-not-enabled", halfQuantised("FP32").analysis(), halfQuantised("FP16").analysis());
        const std::string_view square = "[[1024,1024],[1024,1024]]";
        addRow("memory-bound", callOnT4("aten::add", square, 30), callOnT4("aten::mm", square, 40));
        addRow("below-roofline", callOnT4("aten::mm", square, 400), callOnT4("aten::mm", square, 40));
        addRow("unaligned-product", callOnT4("aten::mm", "[[1024,1024],[1024,1021]]", 400),
               callOnT4("aten::mm", square, 400));
        addRow("sync-stall", readingResults(20), readingResults(2));
        addRow("idle-gaps", readingResults(20, false), readingResults(20));
        addRow("costly-recompute", recomputing(98), recomputing(10));
        addRow("dominant-cost", tenLayers(50), tenLayers(15));
        addRow("outlier-call", withOneCallOf(300), withOneCallOf(40));
        addRow("throttling", at("mediapipe"), edited("mediapipe/trace.pbtxt", "THROTTLED", "A_TYPE_FROM_THE_FUTURE"));
    }

    void aRuleFiresOnlyWhereItShould()
    {
        QFETCH(AnalysisPtr, fires);
        QFETCH(AnalysisPtr, quiet);
        QVERIFY(hasFinding(fires, QTest::currentDataTag()));
        QVERIFY(!hasFinding(quiet, QTest::currentDataTag()));
    }

    void fp32IsOnlyBlamedWhereNothingNarrowerWasAllowed()
    {
        constexpr std::string_view rule = "precision-not-enabled";
        CHECK_CONTAINS(outline(halfQuantised("FP32").builtWith("FP32+INT8").analysis(), tables::findings,
                               {"rule", "saving_us", "message"}),
                       "precision-not-enabled|25|The engine was built with FP32+INT8");
        QVERIFY(!hasFinding(halfQuantised("FP32").builtWith("FP32+FP16+INT8").analysis(), rule));
        QVERIFY(hasFinding(callOnT4("aten::mm", "[[64,64],[64,64]]", 9, "float"), rule));
        QVERIFY(!hasFinding(callOnT4("aten::mm", "[[64,64],[64,64]]", 9), rule));
    }

    void aLogsConvolutionsAreCheckedToo()
    {
        MadeEngine engine({32, "Int8"});
        engine.layer("a", "CaskConvolution", {32, "FP32"}, 50).layer("b", "CaskConvolution", {32, "FP32"}, 50);
        CHECK_CONTAINS(outline(engine.analysis(), tables::findings, {"rule", "subject", "cost_us", "saving_us"}),
                       "int8-conv-float-output|a|50|30");
    }

    void whatCannotBeChangedSinksBelowTrifles()
    {
        MadeEngine engine({3, "FP16"});
        engine.convolution("rgb", {64, "FP16"}, 500)
            .convolution("slow", {64, "FP16"}, 100, "simt")
            .convolution("odd", {60, "FP16"}, 8);
        engine.convolution("inner", {64, "FP16"}, 16)
            .convolution("slower", {64, "FP16"}, 200, "simt")
            .convolution("classes", {1001, "FP16"}, 176);
        QCOMPARE(outline(engine.analysis(), tables::findings, {"subject", "severity", "saving_us"}),
                 u"slower|high|100\nslow|high|50\ninner|low|1\nodd|low|0.5\nrgb|low|-\nclasses|low|-"_s);
    }

    void aStallNamesTheOperatorThatWaited()
    {
        QCOMPARE(outline(readingResults(20), tables::findings, {"rule", "subject", "saving_us"}),
                 u"sync-stall|aten::item|180"_s);
    }

    void onePauseIsNotBlamedOnLaunches()
    {
        MadeTrace trace;
        for (int i = 0; i < 10; ++i) {
            const int start = i * 100 + (i < 5 ? 0 : 500);
            trace.call("aten::mm", {start, 2}).kernel("k", start, {start + 1, 99});
        }
        CHECK_CONTAINS(outline(trace.analysis(), tables::findings, {"message"}), "a single pause");
        QVERIFY(!outline(readingResults(20, false), tables::findings, {"message"}).contains(u"a single pause"_s));
    }

    void aHiccupIsNoDominantCost()
    {
        QCOMPARE(outline(withOneCallOf(300), tables::findings, {"rule", "subject", "cost_us"}),
                 u"outlier-call|aten::op7|290"_s);
    }

    void aConversionAtAnEndIsTheCallersToSpare()
    {
        const auto adviceWith = [](double atInput, double within) {
            MadeEngine engine({32, "FP32"});
            engine.layer("in", "Reformat", {32, "FP16"}, atInput).convolution("a", {32, "FP16"}, 50);
            engine.layer("mid", "Reformat", {32, "FP16"}, within).convolution("b", {32, "FP16"}, 50);
            return adviceOf(engine.analysis(), "data-movement");
        };
        CHECK_CONTAINS(adviceWith(30, 10), "at the network's input or output");
        CHECK_CONTAINS(adviceWith(10, 30), "neighbouring layers");
    }

    void aSlowInt8ProductIsBlamedOnItsFloatOutput()
    {
        const auto adviceWith = [](const std::string &output) {
            return adviceOf(
                MadeEngine({32, "Int8"}).convolution("a", {32, output}, 50).builtWith("FP32+FP16+INT8").analysis(),
                "below-roofline");
        };
        CHECK_CONTAINS(adviceWith("FP16"), "writes floats");
        CHECK_CONTAINS(adviceWith("Int8"), "more parallel work");
    }

    void aColdStepsIdleTimeIsNoOpportunity()
    {
        Names events = {
            "{'cat':'Session','pid':1,'tid':1,'ts':0,'dur':5,'ph':'X','name':'session_initialization','args':{}}",
            "{'cat':'Session','pid':1,'tid':1,'ts':10,'dur':9000,'ph':'X','name':'model_run','args':{}}",
            "{'cat':'Node','pid':1,'tid':1,'ts':20,'dur':8000,'ph':'X','name':'n_kernel_time','args':{'op_name':'Conv',"
            "'provider':'CUDAExecutionProvider'}}"};
        for (int i = 0; i < 40; ++i)
            events.push_back(fmt::format("{{'cat':'Kernel','pid':-1,'tid':-1,'ts':{},'dur':20,'ph':'X','name':'k','"
                                         "args':{{'op_name':'Conv','parent_name':'n_kernel_time'}}}}",
                                         30 + i * 190));
        CHECK_CONTAINS(outline(analysisOf({{"p.json", json("[" + join(events, ",") + "]")}}), tables::findings,
                               {"rule", "severity", "saving_us"}),
                       "device-idle|low|-");
    }

    void aLayerOnFewCoresSaysHowMany()
    {
        CHECK_CONTAINS(outline(edited("netrans-report/net.profile.json", "(20)", "(0)"), tables::findings, {"message"}),
                       "runs on 1 of 2 cores");
    }

    void thePrecisionViewSaysWhyNothingIsQuantised()
    {
        CHECK_CONTAINS(plain(adviceOnPrecision(*engine("FP32")).lead), "only imitate quantisation");
    }

    void anNpusStakeIsInCycles()
    {
        QCOMPARE(outline(edited("netrans-report/net.profile.json", "(20)", "(2)"), tables::findings,
                         {"rule", "saving_us", "saving_cycles"}),
                 u"unbalanced-cores|-|14"_s);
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
