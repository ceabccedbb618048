#include "core/present/costsplit.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/ranking.h"
#include "core/analysis/tree/blocktree.h"
#include "core/present/captions.h"
#include "core/present/showntables.h"
#include "core/table/query.h"

#include <ranges>

namespace layerscope {
namespace {

constexpr size_t mostParts = 8;

CostSplit splitByBlock(const Analysis &analysis)
{
    constexpr double mostOfAll = 66;
    constexpr double nearlyAll = 90;
    const Tree tree = buildTree(analysis, {.layout = TreeLayout::Blocks, .forWindow = true});
    const auto costliestFirst = [&](Rows entries) {
        std::erase_if(entries, [&](uint32_t entry) { return tree[entry].cost.value_or(0) <= 0; });
        std::ranges::stable_sort(entries, std::greater(), [&](uint32_t entry) { return tree[entry].cost; });
        return entries;
    };
    CostSplit split{.title = "Costliest blocks", .unit = tree.cost.unit, .isOfBlocks = true};
    Rows level = costliestFirst(tree.roots);
    while (!level.empty() && percentOf(tree[level.front()].cost, tree.whole) >= mostOfAll) {
        const Tree::Entry &outer = tree[level.front()];
        Rows inner = costliestFirst(outer.children);
        if (!outer.block || inner.empty())
            break;
        // The operator inside a Conv2d says less than the Conv2d does.
        const BlockSource source = analysis.blockMap().blocks[outer.block].source;
        const bool isWholeModel = source == BlockSource::Name && percentOf(outer.cost, tree.whole) >= nearlyAll;
        if ((source == BlockSource::Module || source == BlockSource::Name) && !tree[inner.front()].block &&
            !isWholeModel)
            break;
        split.title =
            source == BlockSource::Unplaced ? "Costliest work outside any block" : "Costliest in " + outer.name;
        level = std::move(inner);
    }
    for (const uint32_t entry : level | std::views::take(mostParts))
        split.parts.push_back({.name = tree[entry].name,
                               .cost = tree[entry].cost.value_or(0),
                               .percent = percentOf(tree[entry].cost, tree.whole).value_or(0),
                               .subjects = tree.table.subjectsOf(entry)});
    return split;
}

CostSplit splitByRow(const Analysis &analysis)
{
    // Modules that make no blocks worth showing hold little of the cost.
    const TableId id = analysis.profile().costModel.layersAreModules() ? tables::operators : analysis.mainTable();
    const Table &table = analysis.table(id);
    const Ranking ranking = rankingOf(analysis, id);
    CostSplit split{.title = "Costliest " + lowerCase(analysis.kindOf(id).title), .unit = ranking.unit()};
    if (!ranking.whole)
        return split;
    Rows rows = filterRows(table, [&](size_t row) { return ranking.cost(row) > 0.0; });
    sortRows(rows, ranking.column->value, true);
    for (const uint32_t row : rows | std::views::take(mostParts))
        split.parts.push_back({.name = labelOfRow(analysis, table, row),
                               .cost = ranking.cost(row).value_or(0),
                               .percent = percentOf(ranking.cost(row), ranking.whole).value_or(0),
                               .subjects = table.subjectsOf(row)});
    return split;
}

} // namespace

CostSplit costSplitOf(const Analysis &analysis)
{
    if (analysis.runCost().value_or(0) <= 0)
        return {};
    CostSplit split = blocksSuit(analysis) ? splitByBlock(analysis) : splitByRow(analysis);
    split.note = "Shares are of " + runCostText(analysis) + ".";
    return split;
}

} // namespace layerscope
