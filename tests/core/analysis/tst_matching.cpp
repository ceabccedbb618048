#include "core/analysis/compare/difftable.h"
#include "core/present/charts/comparisoncharts.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope::test {
namespace {

struct EngineLayer {
    std::string name;
    int channels;
    int micros = 10;
    std::string type = "Convolution";
};

/// A TensorRT engine with its profile.
AnalysisPtr engineOf(const std::vector<EngineLayer> &layers)
{
    Names described;
    Names timed = {"{'count':10}"};
    for (const EngineLayer &layer : layers) {
        const std::string tensors = fmt::format(
            "[{{'Name':'t','Dimensions':[1,{},7,7],'Format/Datatype':'Row major linear FP32'}}]", layer.channels);
        described.push_back(fmt::format("{{'Name':'{0}','LayerType':'{1}','Inputs':{2},'Outputs':{2}}}", layer.name,
                                        layer.type, tensors));
        timed.push_back(fmt::format("{{'name':'{}','timeMs':{},'averageMs':{},'percentage':1}}", layer.name,
                                    layer.micros / 100.0, layer.micros / 1000.0));
    }
    return analysisOf({{"e.graph.json", json("{'Layers':[" + join(described, ",") + "]}")},
                       {"e.profile.json", json("[" + join(timed, ",") + "]")}});
}

QString pairsOf(const ComparisonPtr &comparison)
{
    return outline(comparison->table, {"base_layers", "new_layers", "match"});
}

Names seriesOf(const BarData &bars)
{
    Names names;
    for (const BarData::Series &series : bars.series)
        names.push_back(series.name);
    return names;
}

} // namespace

class MatchingTest : public QObject
{
    Q_OBJECT

private slots:
    void weightsOutrankNumberedNames()
    {
        const auto base = engineOf({{"f.11.weight + Conv_5", 8}, {"f.13.weight + Conv_9", 8}});
        const auto next = engineOf({{"f.11.weight + Conv_1", 8}, {"f.13.weight + Conv_5", 8}});
        QCOMPARE(pairsOf(compare(base, next)),
                 u"f.11.weight + Conv_5|f.11.weight + Conv_1|name\nf.13.weight + Conv_9|f.13.weight + Conv_5|name"_s);
    }

    void extentsOutrankNumberedNames()
    {
        const auto base = engineOf({{"Conv_1", 8}, {"Conv_2", 16}});
        const auto next = engineOf({{"Conv_2", 8}, {"Conv_3", 16}});
        QCOMPARE(pairsOf(compare(base, next)), u"Conv_1|Conv_2|shape\nConv_2|Conv_3|shape"_s);
    }

    void numberedNamesHoldWhereNothingContradictsThem()
    {
        const auto base = engineOf({{"Conv_1", 8}, {"Relu_2", 8}});
        QCOMPARE(pairsOf(compare(base, engineOf({{"Conv_1 + Relu_2", 8}}))),
                 u"Conv_1, Relu_2|Conv_1 + Relu_2|origins"_s);
    }

    void whatIsLeftBetweenTheSameNeighboursIsOneRow()
    {
        const auto base = engineOf({{"/stem/Conv", 4, 400}, {"/stem/MaxPool", 6, 200, "Pooling"}, {"/body/Conv", 8}});
        const auto next = engineOf({{"fused_stem", 5, 150, "ConvActPool"}, {"/body/Conv", 8}});
        const ComparisonPtr result = compare(base, next);
        QVERIFY(outline(result->table, {"match", "base", "new", "changes"}).startsWith(u"position|600|150|fusion\n"_s));
        QCOMPARE(seriesOf(changeBars(*result, 1)), Names{"Faster"});
    }

    void whatIsOnOneSideIsAddedOrRemoved()
    {
        const auto base = engineOf({{"/a/Conv", 4, 90}, {"/b/Conv", 8}});
        const auto next = engineOf({{"/b/Conv", 8}, {"/c/Conv", 16, 50}});
        QCOMPARE(seriesOf(changeBars(*compare(base, next), 2)), Names({"Only in base", "Only in new"}));
    }

    void everyPictureWarnsThatTheModelsMayDiffer()
    {
        const ComparisonPtr result = compare(engineOf({{"/a/Conv", 8}}), engineOf({{"/b/Conv", 8}}));
        for (const std::string &text : {changeBars(*result, 5).subtitle, rollUpBoth(*result, col::type, 5).subtitle,
                                        fusionMapOf(*result, 0).note})
            CHECK_CONTAINS(plain(text), "The models may differ.");
    }
};

LAYERSCOPE_SUITE("core/analysis/matching", MatchingTest)

} // namespace layerscope::test

#include "tst_matching.moc"
