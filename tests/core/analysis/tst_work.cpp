#include "core/present/charts/roofline.h"
#include "core/present/whytext.h"
#include "core/readers/discovery.h"
#include "core/support/errors.h"
#include "tests/support/madeengine.h"
#include "tests/support/madetrace.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope::test {
namespace {

QString rowsCalled(const AnalysisPtr &run, TableId id, const QString &name, TextList columns)
{
    const QStringList lines = outline(run, id, columns).split(u'\n');
    return lines.filter(name + u'|').join(u'\n');
}

/// It has a product and a sum on a T4, whose peaks are 32.5 M FP16 MACs and 300 kB a microsecond.
AnalysisPtr onT4(const DeviceSettings &device = {})
{
    return analysisAt(fixture("pytorch-why"), {.device = device});
}

} // namespace

class WorkTest : public QObject
{
    Q_OBJECT

private slots:
    void anOperatorsWorkFollowsFromItsShapes_data()
    {
        QTest::addColumn<std::string>("shapes");
        QTest::addColumn<std::string>("values");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char *name, const std::string &shapes, const char *expected,
                            const std::string &values = "[]") {
            addRow(name, shapes, values, QString::fromLatin1(expected));
        };
        row("mm", "[[2,3],[3,5]]", "30|124");
        row("addmm", "[[5],[2,3],[3,5]]", "30|144");
        row("bmm", "[[4,2,3],[4,3,5]]", "120|496");
        row("convolution", "[[1,2,8,8],[4,2,3,3],[4],[],[],[],[],[],[]]", "1152|1072",
            "['','','','[2, 2]','[1]','[1, 1]','False','[0, 0]','1']");
        row("_convolution", "[[1,2,4,4],[2,3,2,2],[],[],[],[],[],[],[]]", "384|992",
            "['','','','[2, 2]','[0]','[1]','True','[0]','1']");
        row("convolution_backward", "[[1,4,4,4],[1,2,8,8],[4,2,3,3],[],[],[],[],[],[],[],[]]", "1152|1056",
            "['','','','','','','','False','','','[False, True, True]']");
        row("_scaled_dot_product_flash_attention", "[[1,2,4,8],[1,2,4,8],[1,2,4,8],[],[]]", "256|1024",
            "['','','','0.','True']");
        row("_softmax", "[[2,5],[],[]]", "-|80");
        row("add_", "[[2,5],[5],[]]", "-|100");
        row("sort", "[[2,5]]", "-|-");
    }

    void anOperatorsWorkFollowsFromItsShapes()
    {
        QFETCH(std::string, shapes);
        QFETCH(std::string, values);
        QFETCH(QString, expected);
        const AnalysisPtr run = MadeTrace()
                                    .call(std::string("aten::") + QTest::currentDataTag(), {0, 10})
                                    .taking(shapes, "float", values)
                                    .analysis();
        QCOMPARE(outline(run, tables::operators, {"macs", "total_bytes"}), expected);
    }

    void workInsideACountedCallIsNotCountedAgain()
    {
        MadeTrace trace;
        trace.call("aten::addmm", {0, 10})
            .taking("[[5],[2,3],[3,5]]", "float")
            .call("aten::mm", {1, 5})
            .taking("[[2,3],[3,5]]", "float");
        QCOMPARE(outline(trace.analysis(), tables::summary, {"sum_macs"}), u"30"_s);
    }

    void workIsSetAgainstTheRecordedDevice()
    {
        const AnalysisPtr run = onT4();
        const TextList columns = {"name", "peak_percent", "bound"};
        QCOMPARE(rowsCalled(run, tables::operatorsByShape, u"aten::mm"_s, columns), u"aten::mm|50.058|compute"_s);
        QCOMPARE(rowsCalled(run, tables::operators, u"aten::add"_s, columns), u"aten::add|75|memory"_s);
        QCOMPARE(outline(run, tables::layers, columns), u"Linear_0|50.058|compute"_s);
        QCOMPARE(outline(run, tables::summary, {"peaks_of", "memory_bound_percent"}), u"T4|29.412"_s);
        QCOMPARE(verdictOnWork(*run),
                 "29.4% of the device time is bound by memory and 48.5% by compute, going by the "
                 "T4; the other 22.1% cannot be judged. The judged work reaches 59.5% of its roofline.");
    }

    void peaksThatTheWorkBeatsAreDoubted()
    {
        CHECK_CONTAINS(plain(verdictOnWork(*onT4({.peakBandwidth = 150}))), "runs faster than those peaks allow");
    }

    void blocksAddUpTheWorkInThem()
    {
        QCOMPARE(outline(onT4(), tables::blocks, {"source", "sum_macs", "sum_bytes"}),
                 u"module|1073741824|6291456\nunplaced|-|9000000"_s);
    }

    void whatTheUserSaysGoesBeforeTheRecord()
    {
        const auto shareOfSum = [](const DeviceSettings &device) {
            return rowsCalled(onT4(device), tables::operators, u"aten::add"_s, {"name", "peak_percent"});
        };
        QCOMPARE(shareOfSum({.gpu = "NVIDIA A10"}), u"aten::add|37.5"_s);
        QCOMPARE(shareOfSum({.gpu = "A10", .peakBandwidth = 150}), u"aten::add|150"_s);
        QCOMPARE(shareOfSum({.gpu = "Voodoo 2"}), u"aten::add|-"_s);
    }

    void aDeviceIsKnownByNameAndSize()
    {
        const auto sheetOf = [](const RecordedGpu &gpu) { return findGpu(gpu) ? findGpu(gpu)->name : "none"; };
        QCOMPARE(sheetOf({.name = "NVIDIA H100 80GB HBM3"}), "H100 SXM");
        QCOMPARE(sheetOf({.name = "NVIDIA H100 80GB HBM3 MIG 1g.10gb"}), "none");
        QCOMPARE(sheetOf({.name = "Orin", .multiprocessors = 14}), "Jetson AGX Orin 32GB");
        QCOMPARE(sheetOf({.name = "Orin", .multiprocessors = 4}), "none");
        QCOMPARE(sheetOf({.name = "", .multiprocessors = 304, .memoryBytes = 2e11}), "MI300X");
    }

    void aCpuHasRatesButNoPeak()
    {
        MadeTrace trace;
        trace.onGpu("Tesla T4").call("aten::mm", {0, 10}).taking("[[2,3],[3,5]]", "float");
        QCOMPARE(outline(trace.analysis(), tables::operators, {"macs_per_us", "peak_percent"}), u"3|-"_s);
        CHECK_CONTAINS(plain(verdictOnWork(*trace.analysis())), "A CPU's peaks are not recorded");
    }

    void aLaunchWithoutItsKernelHasNoRate()
    {
        MadeTrace trace;
        trace.call("aten::mm", {0, 10}).taking("[[2,3],[3,5]]", "float").runtimeCall("cudaLaunchKernel", 2);
        QCOMPARE(rowsCalled(trace.analysis(), tables::operators, u"aten::mm"_s, {"name", "macs", "macs_per_us"}),
                 u"aten::mm|30|-"_s);
    }

    void aRangeCutsWorkAsItCutsTime()
    {
        const AnalysisPtr run =
            MadeTrace().call("aten::mm", {0, 10}).taking("[[2,3],[3,5]]", "float").analysis(inRange(0, 5));
        QCOMPARE(outline(run, tables::operators, {"host_total_us", "macs_per_us"}), u"5|3"_s);
    }

    void weightsThatOnnxRuntimeHasPackedStillCount()
    {
        const auto node = [](std::string_view type) {
            return fmt::format(
                "{{'cat':'Node','pid':1,'tid':1,'ts':0,'dur':10,'ph':'X','name':'n_kernel_time','args':{{'op_name':'{}'"
                ","
                "'provider':'CPUExecutionProvider','activation_size':'24','parameter_size':'0','output_size':'40',"
                "'input_type_shape':[{{'float':[2,3]}}],'output_type_shape':[{{'float':[2,5]}}]}}}}",
                type);
        };
        const auto workOf = [&](std::string_view type) {
            return outline(analysisOf({{"p.json", json("[" + node(type) + "]")}}), tables::layers,
                           {"macs", "total_bytes"});
        };
        QCOMPARE(workOf("MatMul"), u"30|124"_s);
        QCOMPARE(workOf("DynamicQuantizeMatMul"), u"30|79"_s);
        QCOMPARE(workOf("Conv"), u"-|-"_s); // Only the optimized model has its kernel's size.
    }

    void anEngineTakesItsPeaksFromItsMetadata()
    {
        MadeEngine engine({.channels = 300, .type = "FP16"});
        engine.convolution("c", {.channels = 300, .type = "FP16"}, 2.048)
            .layer("p", "PluginV2", {.channels = 300, .type = "FP16"}, 1);
        QCOMPARE(outline(engine.analysis(), tables::layers, {"peak_percent"}), u"-\n-"_s);
        QCOMPARE(outline(engine.builtWith("FP32+FP16").analysis(), tables::layers, {"peak_percent", "bound"}),
                 u"50|memory\n-|-"_s);
    }

    void theRooflineHasTheDevicesCeilingAndNamesItsDots()
    {
        const PlotData plot = rooflinePlot(*onT4());
        QCOMPARE(plot.series.size(), 2U);
        const PlotData::Point &dot = plot.series[0].points.at(0);
        QCOMPARE(dot.label, "aten::mm 1024×1024, 1024×1024");
        QVERIFY(dot.isNamed && dot.weight == 1.0);
        QCOMPARE(plot.series[1].name, "FP16 ceiling, 32,500 GMAC/s");
        const PlotData::Point &ridge = plot.series[1].points.at(1);
        QCOMPARE(ridge.x, 32'500.0 / 300);
        QCOMPARE(ridge.y, 32'500.0);
    }

    void aQuickAnalysisLeavesTheFileAlone()
    {
        const Scratch folder;
        const std::string path = folder.write("t.json", contentsOf(fixture("pytorch-why/trace.json")));
        const RunPtr run = loadRun(discoverRuns({path}).runs.front());
        folder.write("t.json", "{}");
        QVERIFY(!analyse(run, {}, {}, Depth::Quick)->table(tables::operators).find(col::macs));
        QVERIFY_THROWS_EXCEPTION(FileError, analyse(run));
    }
};

LAYERSCOPE_SUITE("core/analysis/work", WorkTest)

} // namespace layerscope::test

#include "tst_work.moc"
