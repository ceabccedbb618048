#include "core/present/verdict.h"
#include "tests/support/madetrace.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope::test {

namespace {

constexpr std::string_view header =
    "ID OpType DataType Target InputShape OutputShape Cycles Time(us) MacUsage(%) RW(KB) FullName\n";

/// Each layer is its type and its full name.
std::string tableOf(const std::vector<std::pair<std::string, std::string>> &layers)
{
    std::string text(header);
    for (size_t i = 0; i < layers.size(); ++i)
        text += fmt::format("{} {} INT8 NPU (1) (1) 0/0/0 10 1 {}\n", i + 1, layers[i].first, layers[i].second);
    return text + fmt::format("Total Operator Elapsed Time(us): {}\n", 10 * layers.size());
}

std::string runtimeLog()
{
    return contentsOf(fixture("rknn-runtime/run.log"));
}

} // namespace

class RknnTest : public QObject
{
    Q_OBJECT

private slots:
    void everyLayoutOfARowIsRead_data()
    {
        QTest::addColumn<QString>("cells");
        addRow("130/172/172 118 1.46/2.50/0.00 100.0%/0.0%/0.0% 76 Conv:a b", u"Conv:a b|172|130|118|2.5|77824"_s);
        addRow("130 172 172 118 1.46 100.0%/0.0%/0.0% - Up:0.0% 3 0 0.5 Conv:a", u"Conv:a|172|130|118|1.46|512"_s);
        addRow("0 0 0 118 \\ 0.0%/0.0%/0.0% - Up:0.0% 3 0 0.5 Conv:a", u"Conv:a|-|-|118|-|512"_s);
        addRow("0/0/0 118 100.0%/0.0%/0.0% 2", u"Conv #2|-|-|118|-|2048"_s);
        addRow("0/0/0 118 0.5 Conv:a", u"Conv:a|-|-|118|-|512"_s);
        addRow("1/2/2 0 inf/nan/nan 1 Conv:a", u"Conv:a|2|1|0|-|1024"_s);
    }

    void everyLayoutOfARowIsRead()
    {
        const std::string text =
            fmt::format("{}2 Conv INT8 NPU (1,3,8,8),(4,3,3,3),... (1,4,8,8) {}\n", header, QTest::currentDataTag());
        const AnalysisPtr analysis = analysisOf({{"t", text}});
        QTEST(outline(analysis, tables::layers,
                      {"name", "cycles", "ddr_cycles", "avg_us", "mac_usage_percent", "rw_bytes"}),
              "cells");
        QCOMPARE(outline(analysis, tables::layers, {"macs"}), u"6912"_s);
    }

    void theCsvHasNoHeader()
    {
        const AnalysisPtr analysis = analysisOf(
            {{"t",
              "1,InputOperator,FLOAT,CPU,\\,\"(1,3)\",0,0,0,9,\\,0.0%/0.0%,-,Up:0.0%,0,0,1.00,InputOperator:x\n"
              "2,OutputOperator,FLOAT16,CPU,\"(1,3)\",\\,0,0,0,5,,0.0%/0.0%,-,Up:0.0%,0,0,2.00,OutputOperator:y\n"}});
        QCOMPARE(outline(analysis, tables::layers, {"precision", "avg_us", "rw_bytes", "core_percent"}),
                 u"FP32|9|1024|-\nFP16|5|2048|-"_s);
        QCOMPARE(warningsOf(analysis), QString());
    }

    void aSpreadsheetMayWriteThousandsAndDecimalCommas()
    {
        const AnalysisPtr analysis =
            analysisOf({{"t", "1;InputOperator;INT8;CPU;-;(1,3);13.000;0;13.000;1.200;0,5;InputOperator:x\n"}});
        QCOMPARE(outline(analysis, tables::layers, {"cycles", "avg_us", "rw_bytes"}), u"13000|1200|512"_s);
    }

    void eachTableIsAStep()
    {
        const AnalysisPtr all = analysisAt(fixture("rknn-runtime"));
        QCOMPARE(outline(all, tables::steps, {"name", "wall_us"}),
                 u"Inference 0|750\nInference 1|150\nInference 2|150"_s);
        QVERIFY(hasFinding(all, "warm-up-step"));
        // The last layer takes no time, and is still in its own step.
        const AnalysisPtr warm = analysisAt(fixture("rknn-runtime"), inSteps(1, 2));
        QCOMPARE(outline(warm, tables::layers, {"calls", "total_us", "median_us"}),
                 u"2|4|2\n2|200|100\n2|16|8\n2|80|40\n2|0|0"_s);
        QCOMPARE(warningsOf(all), QString());
    }

    void aSumOfLayersIsNeitherHostTimeNorLatency()
    {
        const AnalysisPtr analysis = analysisAt(fixture("rknn-runtime"));
        QVERIFY(!analysis->table(tables::layers).hasNumbers(col::hostSelf));
        QCOMPARE(outline(analysis, tables::summary, {"step_median_us", "layer_sum_median_us"}), u"-|150"_s);
        QCOMPARE(verdictOf(*analysis).speed.lines.back(), "as the sum of layers");
        QCOMPARE(run({"report", fixture("rknn-runtime"), "--range", "0-10"}).status, 2);
    }

    void anInsertedLayerFallsBackButTheEndsDoNot()
    {
        CHECK_CONTAINS(outline(analysisAt(fixture("rknn-runtime")), tables::findings, {"rule", "subject", "cost_us"}),
                       "cpu-fallback|Transpose:stem_out_tp|56");
        QVERIFY(
            !hasFinding(analysisOf({{"t", replaced(runtimeLog(), "INT8     CPU", "INT8     NPU")}}), "cpu-fallback"));
    }

    void aBuildLogHasOnlyEstimates()
    {
        const AnalysisPtr analysis = analysisAt(fixture("rknn-build"));
        QCOMPARE(outline(analysis, tables::layers, {"cycles", "percent", "calls"}),
                 u"-|-|-\n900|90|-\n-|-|-\n100|10|-\n-|-|-"_s);
        const Verdict verdict = verdictOf(*analysis);
        QCOMPARE(join(verdict.speed.lines, " "), "the compiler's estimate, for 2 of 5 layers");
        QCOMPARE(verdict.limit.figure, "Not known");
        QVERIFY(hasFinding(analysis, "cpu-fallback"));
        QVERIFY(!analysis->table(tables::precision).find(col::maxCoreCycles));
        // Where there are times, the estimates' table is passed over.
        QCOMPARE(analysisOf({{"t", runtimeLog() + contentsOf(fixture("rknn-build/convert.log"))}})->runCost(), 1050.0);
    }

    void timesThatAreAllZeroAreNone()
    {
        const std::string rows = "1 Conv INT8 NPU (1) (1) 5 9 9 0 1 a\n2 OutputOperator INT8 CPU (1) (1) 0 0 0 0 1 b\n";
        QCOMPARE(outline(analysisOf({{"t", std::string(header) + rows}}), tables::layers, {"avg_us", "cycles"}),
                 u"-|9\n-|-"_s);
    }

    void lowMacUsageIsAFinding()
    {
        CHECK_CONTAINS(outline(analysisAt(fixture("rknn-runtime")), tables::findings, {"rule", "cost_us"}),
                       "low-mac-usage|980");
        QVERIFY(!hasFinding(analysisOf({{"t", replaced(replaced(runtimeLog(), "/2.50/", "/25.0/"), "0.10/", "40.0/")}}),
                            "low-mac-usage"));
    }

    void adviceFitsThePrecisionThatALayerHas()
    {
        QCOMPARE(outline(analysisAt(fixture("rknn-runtime")), tables::precision, {"type", "cause"}),
                 u"OutputOperator|carried"_s);
        const std::vector<std::pair<std::string, std::string>> alike(8, {"ConvRelu", "Conv:a"});
        CHECK_CONTAINS(outline(analysisOf({{"t", tableOf(alike)}}), tables::findings, {"message"}),
                       "In 8 bits already");
    }

    void namesLoseTheCompilersMarks()
    {
        const AnalysisPtr analysis = analysisOf({{"t", tableOf({{"Conv", "Conv:gemm#2"},
                                                                {"Conv", "Conv:gap_2conv_0"},
                                                                {"Conv", "Conv:gap_2conv_1"},
                                                                {"Reshape", "Reshape:x-rs"},
                                                                {"Add", "plain"},
                                                                {"OutputOperator", "OutputOperator:y"}})}});
        QCOMPARE(outline(analysis, tables::origins, {"name", "fate", "avg_us"}),
                 u"gemm|kept|10\ngap|split|20\nplain|kept|10"_s);
    }

    void theTypeTellsWhatWasFused_data()
    {
        QTest::addColumn<std::string>("more");
        QTest::addColumn<QString>("fates");
        addRow<std::string>("ConvExSwishAdd", "", u"fused fused fused fused fused"_s);
        addRow<std::string>("ConvExSwish", "", u"fused fused fused fused untraced"_s);
        addRow<std::string>("ConvExSwishRelu", "", u"fused fused untraced untraced untraced"_s);
        addRow<std::string>("ConvExSwishAdd with its own Add", "Add:add", u"fused fused untraced untraced kept"_s);
        addRow<std::string>("ConvTranspose", "", u"kept untraced untraced untraced untraced"_s);
    }

    void theTypeTellsWhatWasFused()
    {
        QFETCH(const std::string, more);
        const std::string model = onnxModel({{"conv_mm", "Conv", {"x"}, {"a"}},
                                             {"bn", "BatchNormalization", {"a"}, {"b"}},
                                             {"sigmoid", "Sigmoid", {"b"}, {"c"}},
                                             {"mul", "Mul", {"b", "c"}, {"d"}},
                                             {"add", "Add", {"d", "d"}, {"e"}}});
        const std::string table =
            tableOf({{std::string(before(QTest::currentDataTag(), " ")), "Conv:conv_mm"}, {"Add", more}});
        const AnalysisPtr analysis =
            analysisOf({{"t", table}, {"m.onnx", model}, {"check0_base_optimize.onnx", model}});
        QTEST(outline(analysis, tables::origins, {"fate"}).replace(u'\n', u' '), "fates");
    }

    void whatIsLeftOutIsWarnedOf_data()
    {
        QTest::addColumn<std::string>("text");
        QTest::addColumn<double>("micros");
        const std::string log = runtimeLog();
        addRow("the last inference ends after 2 rows", log.substr(0, log.rfind("stem/Conv")), 900.0);
        addRow("add up to 710 µs, but its total says 750",
               replaced(log.substr(0, log.find("frame 0")), " Transpose ", "\n"), 710.0);
        addRow("1 earlier table with other layers", tableOf({{"Add", "a"}}) + log, 1050.0);
        addRow("2 inferences have other shapes",
               replaced(log.substr(0, log.find("frame 1")), "(1,10,1,1)", "(1,20,1,1)") +
                   log.substr(log.find("frame 1")),
               1050.0);
        addRow("ends at row 2 without its total", log.substr(0, log.find(" Transpose ")), 510.0);
    }

    void whatIsLeftOutIsWarnedOf()
    {
        QFETCH(const std::string, text);
        const AnalysisPtr analysis = analysisOf({{"t", text}});
        CHECK_CONTAINS(warningsOf(analysis), QTest::currentDataTag());
        QTEST(analysis->runCost().value_or(0), "micros");
    }

    void whatCannotBeReadSaysWhy()
    {
        CHECK_CONTAINS(refusalOf({{"m", std::string("RKNN\0\0\0\0\6\0\0\0", 12)}}), "RKNN_LOG_LEVEL=4");
        CHECK_CONTAINS(refusalOf({{"t", "Layer ID Name Time(us)\n0 conv 5\nTotal Time(us): 5\n"}}),
                       "first RKNN-Toolkit");
        CHECK_CONTAINS(refusalOf({{"t", std::string(header)}}), "no whole row");
        CHECK_CONTAINS(refusalOf({{"t", tableOf({{"Add", "a"}}).substr(header.size())}}), "but not its header");
    }
};

LAYERSCOPE_SUITE("core/readers/rknn", RknnTest)

} // namespace layerscope::test

#include "tst_rknn.moc"
