#include "core/analysis/tree/tree.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope::test {
namespace {

/// An entry a line, indented by its depth, with its cost.
QString outlineOf(const Tree &tree)
{
    Names lines;
    std::vector<size_t> depths;
    for (const Tree::Entry &entry : *tree.entries) {
        depths.push_back(entry.parent == Tree::noParent ? 0 : depths[entry.parent] + 1);
        lines.push_back(fmt::format("{}{} {}", std::string(depths.back(), ' '), entry.name, entry.cost.value_or(-1)));
    }
    return QString::fromStdString(join(lines, "\n"));
}

} // namespace

class TreeTest : public QObject
{
    Q_OBJECT

private slots:
    void groupsTheTreeByScope()
    {
        const AnalysisPtr run = analysisAt(fixture("tensorrt"));
        QCOMPARE(naturalGrouping(run->profile()), Grouping::Scope);
        const Table tree = buildTree(*run, {.grouping = Grouping::Scope}).table;
        CHECK_CONTAINS(outline(tree, {"path", "kind", "avg_us"}),
                       "body|group|70\nbody, a|group|40\nbody, a, /body/a/Conv + /body/a/Relu|layer|40");
    }

    void bottomUpGoesFromTheCostToItsCallers()
    {
        // `add` runs for 10 µs inside `a`, and for 30 µs inside `b`.
        const auto run = analysisOf(
            {{"t", json("[{'ph':'X','name':'a','ts':0,'dur':15},{'ph':'X','name':'add','ts':1,'dur':10},"
                        "{'ph':'X','name':'b','ts':20,'dur':32},{'ph':'X','name':'add','ts':21,'dur':30}]")}});
        QCOMPARE(outlineOf(buildTree(*run, {})), u"a 15\n add 10\nb 32\n add 30"_s);
        QCOMPARE(outlineOf(buildTree(*run, {.layout = TreeLayout::BottomUp})), u"a 5\nadd 40\n a 10\n b 30\nb 2"_s);
    }

    void aModuleInsideAnOperatorCountsOnce()
    {
        const auto run = analysisOf(
            {{"t", json("[{'ph':'X','cat':'cpu_op','name':'Checkpoint','ts':0,'dur':100,'args':{'External id':1}},"
                        "{'ph':'X','cat':'python_function','name':'nn.Module: Net','ts':10,'dur':70},"
                        "{'ph':'X','cat':'cpu_op','name':'mm','ts':20,'dur':50,'args':{'External id':2}}]")}});
        QCOMPARE(outlineOf(buildTree(*run, {})), u"Net 70\n mm 50\nCheckpoint 30"_s);
        QCOMPARE(run->runCost(), 100.0);
    }

    void aLoopHoldsItsInnerLayersOnce()
    {
        const AnalysisPtr run = analysisAt(fixture("onnxruntime-gpu"), {.metric = 2});
        QCOMPARE(run->metric().key, "host-time");
        CHECK_CONTAINS(outlineOf(buildTree(*run, {})), "loop 30\n inner 10\n  Relu 10\n Loop 20");
    }

    void overlappingCallsDoNotPassTheirParent()
    {
        const auto run =
            analysisOf({{"t", json("[{'ph':'X','name':'frame','ts':0,'dur':50},{'ph':'X','name':'a','ts':1,'dur':30},"
                                   "{'ph':'X','name':'b','ts':19,'dur':30}]")}});
        QCOMPARE(outlineOf(buildTree(*run, {})), u"frame 60\n a 30\n b 30"_s);
        QCOMPARE(run->runCost(), 60.0);
    }

    void theHeadingSaysWhichTimeALayoutShows()
    {
        const AnalysisPtr run = analysisAt(fixture("pytorch"));
        QCOMPARE(buildTree(*run, {}).cost.label, "Device total");
        QCOMPARE(buildTree(*run, {.layout = TreeLayout::BottomUp}).cost.label, "Device self");
    }
};

LAYERSCOPE_SUITE("core/analysis/tree", TreeTest)

} // namespace layerscope::test

#include "tst_tree.moc"
