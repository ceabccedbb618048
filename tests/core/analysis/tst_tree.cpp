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

    void partsAddUp_data() { addCaseRows(); }

    void partsAddUp()
    {
        QFETCH(std::string, path);
        const AnalysisPtr run = analysisAt(path);
        const Tree tree = buildTree(*run, {.grouping = Grouping::Scope});
        QVERIFY(!tree.roots.empty());
        for (const Tree::Entry &entry : *tree.entries) {
            double inChildren = 0;
            for (const uint32_t child : entry.children)
                inChildren += tree[child].cost.value_or(0);
            const double own = entry.cost.value_or(0) - inChildren;
            QVERIFY2(own > -1e-6, entry.name.c_str());
            QVERIFY2(entry.kind != NodeKind::Group || own < 1e-6, entry.name.c_str());
        }
    }
};

LAYERSCOPE_SUITE("core/analysis/tree", TreeTest)

} // namespace layerscope::test

#include "tst_tree.moc"
