#include "core/present/charts/multicharts.h"
#include "core/present/multitext.h"
#include "core/support/containers.h"
#include "core/table/columns.h"
#include "tests/support/madeengine.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

namespace layerscope::test {

namespace {

ComparisonRequest threeEngines()
{
    const auto reduced = [](const std::string &type, double scale) {
        return MadeEngine({8, "FP32"})
            .layer("copy", "Reformat", {8, type}, 5 * scale)
            .convolution("first", {16, type}, 20 * scale)
            .convolution("second", {32, type}, scale == 1 ? 10 : 30)
            .analysis();
    };
    const AnalysisPtr full = MadeEngine({8, "FP32"})
                                 .convolution("first", {16, "FP32"}, 100)
                                 .convolution("second", {32, "FP32"}, 60)
                                 .analysis();
    return {.runs = {{.analysis = full, .label = "FP32"},
                     {.analysis = reduced("FP16", 2), .label = "FP16"},
                     {.analysis = reduced("Int8", 1), .label = "INT8"}}};
}

} // namespace

class MultiComparisonTest : public QObject
{
    Q_OBJECT

private slots:
    void eachRunHasAColumnAndEveryCostOneRow()
    {
        const MultiComparisonPtr all = compareAll(threeEngines());
        // The copy is in no layer of the base, but the other two have it in one row.
        QCOMPARE(outline(costsTable(*all), {"name", "cost_1", "cost_2", "cost_3", "delta_percent_3"}),
                 u"first|100|40|20|-80\nsecond|60|30|10|-83.333\ncopy|-|10|5|-"_s);
        QCOMPARE(headlinesOf(*all),
                 (Names{"FP16 is 2.0 times faster than FP32", "INT8 is 4.6 times faster than FP32"}));
    }

    void twoRunsGiveTheRowsOfDiff()
    {
        const MultiComparisonPtr all =
            compareAll({.runs = {{.analysis = analysisAt(sample("onnxruntime-plain")), .label = "a"},
                                 {.analysis = analysisAt(sample("onnxruntime-fused")), .label = "b"}}});
        QCOMPARE(outline(costsTable(*all), {"name", "cost_1", "cost_2", "match"}),
                 outline(all->pairs[0]->table, {"name", "base", "new", "match"}));
    }

    void theHeadlineSaysHowMuch_data()
    {
        QTest::addColumn<double>("micros");
        addRow("b is 2.3 times faster than a", 43.0);
        addRow("b is 11% faster than a", 90.0);
        addRow("b is as fast as a", 100.2);
        addRow("b is 4% slower than a", 104.0);
        addRow("b is 3.0 times slower than a", 300.0);
    }

    void theHeadlineSaysHowMuch()
    {
        QFETCH(const double, micros);
        const auto engine = [](double time) {
            return MadeEngine({8, "FP32"}).convolution("only", {8, "FP32"}, time).analysis();
        };
        QCOMPARE(headlinesOf(*compareAll(
                     {.runs = {{.analysis = engine(100), .label = "a"}, {.analysis = engine(micros), .label = "b"}}})),
                 Names{QTest::currentDataTag()});
    }

    void aCorrectionMovesLayersAndKeepsTheSums()
    {
        ComparisonRequest request = threeEngines();
        // As the user would give it with INT8 as the base.
        request.corrections = {
            {.runs = {2, 0}, .pairing = {.table = "layers", .rows = {Names{"copy", "first", "gone"}, Names{"first"}}}}};
        const MultiComparisonPtr all = compareAll(request);
        QCOMPARE(outline(costsTable(*all), {"cost_1", "cost_2", "cost_3", "match"}),
                 u"100|40|25|user\n60|30|10|origins\n-|10|-|new-only"_s);
        CHECK_CONTAINS(plain(all->diagnostics.at(0).message), "do not have: gone");
    }

    void stacksAddUpToEachRunsCost()
    {
        const MultiComparisonPtr all =
            compareAll({.runs = {{.analysis = analysisAt(sample("onnxruntime-plain")), .label = "a"},
                                 {.analysis = analysisAt(sample("onnxruntime-fused")), .label = "b"}}});
        for (const BarData &bars :
             {runsByBlock(all), runsByCategory(all, col::type), runsByCategory(all, col::precision)}) {
            for (const size_t run : {0, 1}) {
                Number sum;
                for (const BarData::Series &series : bars.series)
                    accumulate(sum, series.values[run]);
                QCOMPARE(sum.value_or(0), all->totalOf(run).value_or(-1));
            }
        }
        const BarData byPrecision = runsByCategory(compareAll(threeEngines()), col::precision);
        QCOMPARE(byPrecision.series.at(0).name, "FP32");
        QCOMPARE(byPrecision.series.at(0).values.at(0), 160.0);
    }

    void blocksAreLentToARunThatOnlyNumbersItsLayers()
    {
        const AnalysisPtr numbered = MadeEngine({8, "FP32"})
                                         .convolution("Conv_0", {16, "FP32"}, 100)
                                         .convolution("Conv_1", {32, "FP32"}, 60)
                                         .convolution("Conv_2", {64, "FP32"}, 30)
                                         .analysis();
        const AnalysisPtr named = MadeEngine({8, "FP16"})
                                      .convolution("/stem/a/Conv", {16, "FP16"}, 50)
                                      .convolution("/stem/b/Conv", {32, "FP16"}, 20)
                                      .convolution("/head/c/Conv", {64, "FP16"}, 10)
                                      .analysis();
        const MultiComparisonPtr all =
            compareAll({.runs = {{.analysis = numbered, .label = "old"}, {.analysis = named, .label = "new"}},
                        .table = tables::blocks});
        const QString rows = outline(costsTable(*all), {"name", "cost_1", "cost_2", "match"});
        CHECK_CONTAINS(rows, "stem|160|70|shape\n");
        CHECK_CONTAINS(rows, "head|30|10|shape");
        CHECK_CONTAINS(plain(all->diagnostics.back().message), "are those of “new”");
    }
};

LAYERSCOPE_SUITE("core/analysis/multicomparison", MultiComparisonTest)

} // namespace layerscope::test

#include "tst_multicomparison.moc"
