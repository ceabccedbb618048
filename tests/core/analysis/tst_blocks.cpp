#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/blocks/namepaths.h"
#include "core/analysis/blocks/repeats.h"
#include "core/analysis/compare/comparison.h"
#include "core/analysis/highlight.h"
#include "core/analysis/tree/tree.h"
#include "core/present/blocktext.h"
#include "core/present/search.h"
#include "tests/support/madetrace.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <QRandomGenerator>
#include <fmt/format.h>

namespace layerscope::test {
namespace {

using LayerTimes = std::vector<std::pair<std::string, int>>;

/// A TensorRT profile with these layers and microseconds.
AnalysisPtr engineOf(const LayerTimes &layers, const Scope &scope = {})
{
    Names records = {"{'count':1}"};
    for (const auto &[name, micros] : layers)
        records.push_back(
            fmt::format("{{'name':'{0}','timeMs':{1},'averageMs':{1},'percentage':1}}", name, micros / 1000.0));
    return analysisOf({{"net.profile.json", json("[" + join(records, ",") + "]")}}, scope);
}

const LayerTimes transformer = {{"/blocks.0/attn/MatMul", 10},
                                {"/blocks.0/mlp/MatMul", 20},
                                {"/blocks.0/mlp/Add + /blocks.1/attn/Mul", 4},
                                {"/blocks.1/attn/MatMul", 11},
                                {"/blocks.1/mlp/MatMul", 21},
                                {"/head/Gemm", 30},
                                {"Conv_9", 4}};

/// Each layer launches one kernel from its attention and one from its MLP.
MadeTrace layersOf(const std::vector<int> &mlpLengths)
{
    MadeTrace trace;
    trace.module("Net_0", {0, 1000});
    int at = 10;
    for (size_t i = 0; i < mlpLengths.size(); ++i) {
        trace.module(fmt::format("Layer_{}", i), {at, 50}).module(fmt::format("Attention_{}", i), {at + 1, 10});
        trace.call("aten::softmax", {at + 2, 5}).kernel("softmax", at + 3, {at + 4, 5});
        trace.module(fmt::format("Mlp_{}", i), {at + 20, 10});
        trace.call("aten::mm", {at + 21, 5}).kernel("gemm", at + 22, {at + 23, mlpLengths[i]});
        at += 100;
    }
    return trace;
}

/// A checkpointed module, whose backward pass runs on a thread of its own.
MadeTrace trainingStep()
{
    MadeTrace trace;
    trace.module("Net_0", {0, 50}).call("aten::mm", {10, 10}).numbered(7).kernel("forward", 12, {20, 10});
    trace.annotation("## backward ##", {100, 200});
    trace.annotation("Optimizer.step#SGD.step", {400, 50}).kernel("update", 410, {420, 3});
    trace.onBackwardThread().evaluation({110, 100}).numbered(7);
    trace.module("Net_0", {120, 20}).kernel("forward", 125, {130, 11}).kernel("gradient", 150, {160, 25});
    trace.evaluation({220, 30}).kernel("ncclAllReduce", 225, {230, 40});
    return trace;
}

Ref blockCalled(const Analysis &analysis, std::string_view name, TableId id = tables::blocks)
{
    const Table &table = analysis.table(id);
    size_t row = 0;
    while (row + 1 < table.rowCount && table.text(col::name, row) != name)
        ++row;
    return table.subjectsOf(row).front();
}

QString namesIn(const Tree &tree, const Rows &entries)
{
    Names names;
    for (const uint32_t entry : entries)
        names.push_back(tree[entry].name);
    return plain(join(names, "; "));
}

/// Tries every start, period and count.
Nanos costOfBestRepeat(const std::vector<uint32_t> &symbols, const std::vector<Nanos> &costs)
{
    Nanos best = 0;
    for (size_t start = 0; start < symbols.size(); ++start) {
        bool hasSeveral = false;
        for (size_t period = 2; start + 3 * period <= symbols.size(); ++period) {
            hasSeveral = hasSeveral || symbols[start + period - 1] != symbols[start];
            size_t end = start + period;
            while (end < symbols.size() && symbols[end] == symbols[end - period])
                ++end;
            const size_t count = (end - start) / period;
            if (hasSeveral && count >= 3)
                best = std::max(best, std::accumulate(&costs[start], &costs[start] + count * period, Nanos(0)));
        }
    }
    return best;
}

} // namespace

class BlocksTest : public QObject
{
    Q_OBJECT

private slots:
    void aNameGivesItsPath_data()
    {
        QTest::addColumn<Names>("path");
        addRow<Names>("/backbone/layer1/layer1.0/conv1/Conv", {"backbone", "layer1", "layer1.0", "conv1"});
        addRow<Names>("layer1.0.conv1.weight", {"layer1", "layer1.0", "conv1"});
        addRow<Names>("/conv1/_input_quantizer/QuantizeLinear", {"conv1"});
        addRow<Names>("m.0/act/Sigmoid_output_0_213_m.0/act/Mul_output_0_212", {"m.0", "act"});
        addRow<Names>("attach_head/Conv_output_0/out0_0", {"head"});
        addRow<Names>("/neck/Concat_/neck/Resize_output_0_clone_0", {"neck"});
        addRow<Names>("Conv_9", {});
        addRow<Names>("onnx::Mul_41", {});
        addRow<Names>("input.12", {});
    }

    void aNameGivesItsPath()
    {
        QFETCH(Names, path);
        QCOMPARE(pathInName(QTest::currentDataTag()), path);
    }

    void aFusedLayerIsNeverDivided()
    {
        const auto run = engineOf(transformer);
        QCOMPARE(outline(run, tables::blocks, {"path", "source", "instances", "cost_us", "self_us", "shared_us"}),
                 u"blocks.*|name|2|66|4|-\nblocks.*, attn|name|2|21|21|4\nblocks.*, mlp|name|2|41|41|4\n"
                 "head|name|1|30|30|-\nunplaced|unplaced|-|4|4|-"_s);
        // Neither instance holds it alone.
        CHECK_CONTAINS(outline(run, tables::unfoldedBlocks, {"path", "cost_us"}), "head|30\nunplaced|8");
        QCOMPARE(outline(run, tables::summary, {"module_coverage_percent", "block_coverage_percent"}), u"-|96"_s);
    }

    void siblingsThatDifferStayApart()
    {
        const auto run = engineOf(
            {{"/model.0/conv/Conv", 1}, {"/model.1/conv/Conv", 2}, {"/model.2/cv1/Conv", 3}, {"/model.3/Concat", 4}});
        QCOMPARE(outline(run, tables::blocks, {"name"}), u"model.0\nconv\nmodel.1\nconv\nmodel.2\ncv1\nmodel.3"_s);
    }

    void copiesAndForeignNodesGoByTheNamesInThem()
    {
        const auto run = engineOf({{"Reformatting CopyNode for Input Tensor 0 to /stem/Conv", 2},
                                   {"/stem/Conv", 10},
                                   {"{ForeignNode[blocks.0.norm.weight.../blocks.0/mlp/Add]}", 30},
                                   {"dummy_shape_call.0.x", 1}});
        CHECK_CONTAINS(outline(run, tables::blocks, {"path", "cost_us"}), "stem|12\nblocks.0|30\n");
        CHECK_CONTAINS(outline(run, tables::blocks, {"path", "cost_us"}), "\nunplaced|1");
    }

    void quantisingNodesDoNotPullALayerOutOfItsBlock()
    {
        const auto run = engineOf({{"/pool/MaxPool_output_0_DequantizeLinear + /stem/Conv", 10}});
        CHECK_CONTAINS(outline(run, tables::blocks, {"path", "cost_us"}), "stem|10");
    }

    void theFirstOfTheUsersGroupsWins()
    {
        const auto run =
            engineOf(transformer, {.groups = {{"attention", "/attn/"}, {"rest", "blocks|Conv_"}, {"none", "xyz"}}});
        const QString rows = outline(run, tables::blocks, {"path", "source", "cost_us"});
        CHECK_CONTAINS(rows, "attention|user|21\n");
        CHECK_CONTAINS(rows, "\nrest|user|45\n");
        QCOMPARE(run->blockMap().unmatchedGroups, Names{"none"});
    }

    void modulesFoldByClass()
    {
        const auto run = layersOf({20, 22}).analysis();
        QCOMPARE(
            outline(run, tables::blocks, {"path", "type", "instances", "cost_us", "self_us"}),
            u"Net|Net|1|52|0\nNet, Layer|Layer|2|52|0\nNet, Layer, Attention|Attention|2|10|10\nNet, Layer, Mlp|Mlp|2|42|42"_s);
        QCOMPARE(outline(run, tables::deviceItems, {"name", "family"}), u"softmax|reduction\ngemm|matmul"_s);
    }

    void annotatedModulesKeepTheirNames()
    {
        MadeTrace trace;
        trace.annotation("nn.Module: model (Net)", {0, 100}).annotation("nn.Module: blocks (Sequential)", {5, 90});
        trace.annotation("nn.Module: blocks.0 (Block)", {10, 50}).module("Attention_0", {19, 22});
        trace.annotation("nn.Module: blocks.0.attn (Attention)", {20, 20}).call("aten::mm", {25, 10});
        const auto run = trace.analysis();
        QCOMPARE(outline(run, tables::layers, {"name", "type"}),
                 u"model|Net\nblocks|Sequential\nblocks.0|Block\nblocks.0.attn|Attention"_s);
        QCOMPARE(outline(run, tables::blocks, {"name", "cost_us"}), u"model|100\nblocks|90\nblocks.0|50\nattn|20"_s);
    }

    void passesAreToldApart_data()
    {
        QTest::addColumn<std::string>("trace");
        addRow("by flows", trainingStep().link(10, 111).text());
        addRow("by sequence numbers", trainingStep().text());
    }

    void passesAreToldApart()
    {
        QFETCH(std::string, trace);
        const auto run = analysisOf({{"run.json", trace}});
        QCOMPARE(outline(run, tables::passes, {"name", "cost_us"}),
                 u"forward|10\nrecompute|11\nbackward|25\noptimizer|3\ncommunication|40"_s);
        QCOMPARE(outline(run, tables::blocks, {"name", "cost_us", "forward_us", "recompute_us", "backward_us"}),
                 u"Net|46|10|11|25\n## backward ##|40|0|0|40\nOptimizer.step#SGD.step|3|0|0|0"_s);
        QCOMPARE(outline(run, tables::layers, {"backward_us"}), u"25"_s);
    }

    void annotationsHangUnderModulesButStepsAreNoBlocks()
    {
        MadeTrace trace;
        trace.step({0, 200}).annotation("step[DECODE bs=1]", {1, 190}).module("Net_0", {10, 50});
        trace.annotation("rope", {20, 10})
            .kernel("a", 22, {30, 5})
            .annotation("nccl:all_reduce", {40, 10})
            .kernel("b", 42, {50, 7});
        trace.annotation("sample", {100, 10})
            .kernel("c", 102, {110, 2})
            .kernel("d", 150, {160, 1})
            .call("aten::x", {170, 1});
        QCOMPARE(outline(trace.earlierKernel("old", {0, 9}).analysis(), tables::blocks, {"path", "source", "cost_us"}),
                 u"Net|module|12\nNet, rope|annotation|5\nsample|annotation|2\nunplaced|unplaced|1"_s);
    }

    void paddleHasBlocksByClassAndPassesByStage()
    {
        const auto run = analysisAt(fixture("paddle"));
        CHECK_CONTAINS(outline(run, tables::blocks, {"source", "instances"}), "module|-");
        CHECK_CONTAINS(outline(run, tables::passes, {"name"}), "forward");
    }

    void kernelsThatRepeatAreInferredAndSaidToBe()
    {
        MadeTrace trace;
        trace.call("aten::embedding", {0, 5}).kernel("embed", 1, {2, 6});
        for (int layer = 0; layer < 4; ++layer) {
            const int at = 100 + 100 * layer;
            trace.kernel(fmt::format("triton_poi_fused_add_{}", layer), at, {at + 1, 2})
                .kernel("gemm", at + 10, {at + 11, 20});
        }
        trace.kernel("ncclAllReduce", 205, {250, 6});
        const auto run = trace.analysis();
        QCOMPARE(outline(run, tables::blocks, {"source", "instances", "period", "cost_us"}),
                 u"inferred|4|2|88\nunplaced|-|-|12"_s);
        CHECK_CONTAINS(plain(noteOnBlocks(*run, tables::blocks)), "inferred");
        CHECK_CONTAINS(plain(noteOnBlocks(*run, tables::blocks)), "with_stack=True");
    }

    void theCostliestRepeatIsFound()
    {
        QRandomGenerator random(1);
        size_t found = 0;
        for (int round = 0; round < 2000; ++round) {
            std::vector<uint32_t> symbols(random.bounded(6, 40));
            std::vector<Nanos> costs(symbols.size());
            std::ranges::generate(symbols, [&] { return random.bounded(2U); });
            std::ranges::generate(costs, [&] { return random.bounded(1, 9); });
            const std::optional<Repeat> repeat = costliestRepeat(symbols, costs);
            QCOMPARE(repeat ? repeat->cost : 0, costOfBestRepeat(symbols, costs));
            found += repeat.has_value();
        }
        QVERIFY(found > 500);
    }

    void aFoldedRowOpensToItsWorkAndItsOddInstance()
    {
        const auto run = layersOf({20, 21, 60, 20, 19}).analysis();
        const Tree tree = buildTree(*run, {.layout = TreeLayout::Blocks, .forWindow = true});
        const Rows path = tree.pathToRepeats(run->blockMap().blocks);
        QCOMPARE(namesIn(tree, path), u"Layer ×5; Net"_s);
        const Rows &inLayer = tree[path.front()].children;
        QCOMPARE(namesIn(tree, inLayer), u"Attention ×5; Mlp ×5; 5 instances, 1 odd"_s);
        QCOMPARE(namesIn(tree, tree[inLayer[1]].children), u"aten::mm; 5 instances, 1 odd"_s);
        CHECK_CONTAINS(namesIn(tree, tree[inLayer[2]].children), "Layer_1; Layer_2 (2.6×); Layer_3");
        QCOMPARE(namesIn(tree, tree[tree[inLayer[2]].children[2]].children), u"Attention_2; Mlp_2"_s);
    }

    void aModuleThatAllLayersCallMakesNoneOdd()
    {
        MadeTrace trace = layersOf({20, 20, 20, 20});
        for (int at = 50; at < 400; at += 100)
            trace.module("Rotary_0", {at, 5}).kernel("rotate", at + 1, {at + 2, 10});
        const Tree tree = buildTree(*trace.analysis(), {.layout = TreeLayout::Blocks, .forWindow = true});
        QVERIFY(std::ranges::none_of(*tree.entries, &Tree::Entry::isOdd));
    }

    void choosingABlockLightsJustItsWork()
    {
        const auto run = layersOf({20, 22}).analysis();
        const Highlight row(*run, {blockCalled(*run, "Mlp")});
        QCOMPARE(row.layers().size(), 2U);
        QCOMPARE(std::ranges::count(row.occurrences(), true), 8); // Twice a module, an operator, a launch and a kernel.
        QVERIFY(row.covers(blockCalled(*run, "Mlp_1", tables::unfoldedBlocks)));
        QVERIFY(!row.covers(blockCalled(*run, "Attention")));

        const auto engine = engineOf(transformer);
        QCOMPARE(Highlight(*engine, {blockCalled(*engine, "blocks.*")}).layers().size(), 5U);
    }

    void searchFindsARowOnceAndAnInstanceByItsOwnName()
    {
        const auto run = layersOf({20, 22}).analysis();
        QCOMPARE(search(*run, "mlp", 9).hits.front().name, "Mlp ×2");
        QCOMPARE(search(*run, "mlp", 9).total, 3U);
        QCOMPARE(search(*run, "Mlp_1", 9).hits.front().note, "block · in Layer_1");
    }

    void aDiffOfBlocksCountsNothingTwice()
    {
        const ComparisonPtr traces =
            compare(layersOf({20, 22}).analysis(), layersOf({30, 32}).analysis(), tables::blocks);
        QCOMPARE(outline(traces->table, {"name", "delta"}),
                 u"Net|20\nNet › Layer|20\nNet › Layer › Mlp|20\nNet › Layer › Attention|0"_s);
        QCOMPARE(traces->totals[newSide], 72.0);

        const ComparisonPtr engines = compare(engineOf(transformer), engineOf({{"/head/Gemm", 10}}), tables::blocks);
        CHECK_CONTAINS(outline(engines->table, {"name", "delta", "match"}), "head|-20|name");
        QCOMPARE(engines->totals[baseSide], 100.0);
    }

    void anEagerModelMatchesItsExport()
    {
        MadeTrace trace;
        trace.annotation("nn.Module: model (Net)", {0, 100})
            .annotation("nn.Module: head (Linear)", {10, 50})
            .call("aten::mm", {20, 9});
        const ComparisonPtr both = compare(trace.analysis(), engineOf(transformer), tables::blocks);
        CHECK_CONTAINS(outline(both->table, {"name", "base", "new"}), "model › head|50|30");
    }
};

LAYERSCOPE_SUITE("core/analysis/blocks", BlocksTest)

} // namespace layerscope::test

#include "tst_blocks.moc"
