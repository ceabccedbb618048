#include "core/analysis/tree/tree.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/ranking.h"
#include "core/analysis/tables/blocktables.h"
#include "core/analysis/tree/blocktree.h"
#include "core/analysis/tree/shapetree.h"
#include "core/analysis/tree/treeshape.h"
#include "core/support/containers.h"
#include "core/support/errors.h"

#include <fmt/format.h>

namespace layerscope {
namespace {

using SharedEntries = std::shared_ptr<const Entries>;

/// The list in which an entry with this parent stands.
Rows &siblingsUnder(uint32_t parent, Entries &entries, Rows &roots)
{
    return parent == Tree::noParent ? roots : entries[parent].children;
}

void putInDepthFirstOrder(Entries entries, Tree &tree)
{
    Rows roots;
    for (uint32_t i = 0; i < entries.size(); ++i) {
        LAYERSCOPE_ASSERT(entries[i].parent == Tree::noParent || entries[i].parent < i);
        siblingsUnder(entries[i].parent, entries, roots).push_back(i);
    }

    Entries ordered;
    ordered.reserve(entries.size());
    Rows newPlace(entries.size());
    Rows toVisit(roots.rbegin(), roots.rend());
    while (!toVisit.empty()) {
        const uint32_t old = toVisit.back();
        toVisit.pop_back();
        Tree::Entry entry = std::move(entries[old]);
        toVisit.insert(toVisit.end(), entry.children.rbegin(), entry.children.rend());

        newPlace[old] = static_cast<uint32_t>(ordered.size());
        entry.children.clear();
        if (entry.parent != Tree::noParent)
            entry.parent = newPlace[entry.parent];
        siblingsUnder(entry.parent, ordered, tree.roots).push_back(newPlace[old]);
        ordered.push_back(std::move(entry));
    }
    tree.entries = shared(std::move(ordered));
}

/// Visits the entry; or for a group, the entries that it gathers.
template <class Visit>
void forEachMember(const Entries &entries, size_t row, const Visit &visit)
{
    if (entries[row].kind != NodeKind::Group) {
        visit(entries[row]);
        return;
    }
    for (const uint32_t child : entries[row].children)
        forEachMember(entries, child, visit);
}

Refs subjectsOf(const Entries &entries, size_t row, RunId run)
{
    Refs subjects;
    forEachMember(entries, row, [&](const Tree::Entry &member) {
        if (member.node)
            subjects.emplace_back(run, member.node);
        appendAll(subjects, member.subjects);
    });
    return subjects;
}

/// `column` is one of Analysis::nodeCosts().
Value cellOf(const Entries &entries, size_t row, const Column &column, Overlap ofRoots)
{
    if (const NodeId node = entries[row].node)
        return column.value(node.index());
    Rows nodes;
    forEachMember(entries, row, [&](const Tree::Entry &member) {
        if (member.node)
            nodes.push_back(static_cast<uint32_t>(member.node.index()));
    });
    return aggregate(column, nodes, ofRoots);
}

void addBlockColumns(const Analysis &analysis, const Entries &entries, Table &table)
{
    std::vector<BlockId> rows(entries.size());
    std::ranges::transform(entries, rows.begin(), &Tree::Entry::block);
    const Table blocks = tableOfBlocks(analysis, std::move(rows));
    for (const Column &column : blocks.columns) {
        const bool isShownAsCost = column.spec.id == blocks.rankedBy || column.spec.id == col::percent.id;
        if (!isShownAsCost && !table.find(column.spec))
            table.add(column.spec.unsummed(), column.value);
    }
}

Table tableOf(const Analysis &analysis, const SharedEntries &entries, TreeLayout layout)
{
    Table table{.rowCount = entries->size()};
    table.subjects = [entries, run = analysis.profile().id](size_t row) { return subjectsOf(*entries, row, run); };
    table.add(col::path, [entries](size_t row) {
        Names path;
        for (auto at = static_cast<uint32_t>(row); at != Tree::noParent; at = (*entries)[at].parent)
            path.push_back((*entries)[at].name);
        std::ranges::reverse(path);
        return path;
    });
    table.add(col::kind, [entries](size_t row) { return nameOf((*entries)[row].kind); });
    table.add(col::name.onRequest(), [entries](size_t row) { return (*entries)[row].name; });
    // A node of a trace can run in several blocks, so its figures are not those of its entry in one.
    if (layout == TreeLayout::Blocks && analysis.blockMap().isOfTrace)
        return table;
    const Overlap ofRoots = analysis.profile().costModel.rootsOverlap() ? Overlap::Possible : Overlap::None;
    for (const Column &column : analysis.nodeCosts().columns) {
        if (table.find(column.spec))
            continue;
        // Parents and children are rows of one table, so no column of it has a total.
        const ColumnSpec spec = column.spec.id == col::origins.id ? column.spec.onRequest() : column.spec.unsummed();
        table.add(spec, [entries, column, ofRoots](size_t row) { return cellOf(*entries, row, column, ofRoots); });
    }
    return table;
}

/// The column whose heading says best what the entries' costs are; none if the metric's own name does.
ColumnId columnShownAsCost(const Analysis &analysis, TreeLayout layout)
{
    const Metric &metric = analysis.metric();
    if (!metric.inclusive || layout == TreeLayout::Blocks)
        return {};
    if (layout == TreeLayout::BottomUp)
        return metric.own.front();
    // An operator around a layer, or around another root, has a total that is more than its cost here.
    const Profile &profile = analysis.profile();
    if (profile.costModel.rootsOverlap() || !profile.calls.nesting.layersWithinOperators.empty())
        return {};
    return metric.inclusive;
}

void chooseMeasure(const Analysis &analysis, TreeLayout layout, Tree &tree)
{
    const Metric &metric = analysis.metric();
    tree.cost = col::entryCost.inUnit(metric.unit).labelled(metric.label);
    tree.measure = metric.label;
    tree.whole = analysis.runCost();
    if (layout == TreeLayout::ByShape) {
        const Ranking ranking = rankingOf(analysis, tables::operatorsByShape);
        const Column *cost = costOfShapes(analysis);
        if (!cost)
            return;
        tree.cost = col::entryCost.inUnit(ranking.unit()).labelled(cost->spec.label);
        tree.measure = ranking.label;
        tree.whole = ranking.whole;
        tree.isOfRun = ranking.isOfRun;
    } else if (const Column *column = tree.table.find(columnShownAsCost(analysis, layout))) {
        tree.cost.label = column->spec.label;
    }
}

void findCoverage(const Analysis &analysis, Tree &tree)
{
    const Profile &profile = analysis.profile();
    Number inRoots;
    for (const uint32_t root : tree.roots)
        accumulate(inRoots, tree[root].cost);
    Number inLayers;
    for (const Tree::Entry &entry : *tree.entries) {
        if (entry.kind == NodeKind::Layer && entry.node && !profile.calls.nodes[entry.node].parent)
            accumulate(inLayers, entry.cost);
    }
    tree.percentInRoots = percentOf(inRoots, tree.whole);
    tree.percentInLayers = percentOf(inLayers, tree.whole);
}

Entries arrange(const Analysis &analysis, const TreeOptions &options)
{
    if (options.layout == TreeLayout::ByShape)
        return byShape(analysis);
    if (options.layout == TreeLayout::Blocks)
        return byBlock(analysis);
    Entries entries = topDown(analysis, options.forWindow);
    if (options.layout == TreeLayout::BottomUp)
        return bottomUp(analysis, entries);
    if (options.grouping == Grouping::None)
        return entries;
    return grouped(analysis.profile(), entries, options.grouping, options.forWindow);
}

std::vector<Pass> passesIn(const Tree &tree)
{
    std::vector<Pass> passes;
    for (const Pass pass : allPasses) {
        if (std::ranges::any_of(tree.roots, [&](uint32_t root) { return tree[root].passes.of(pass) > 0; }))
            passes.push_back(pass);
    }
    if (passes == std::vector{Pass::Forward})
        return {};
    return passes;
}

} // namespace

Rows Tree::hottestPath() const
{
    Rows path;
    for (const Rows *level = &roots; !level->empty(); level = &(*this)[path.back()].children)
        path.push_back(std::ranges::max(*level, {}, [&](uint32_t entry) { return (*this)[entry].cost; }));
    return path;
}

Rows Tree::pathToRepeats(const Hierarchy &blocks) const
{
    // Of a block and the one inside it that cost the same, the inner one has more to show.
    const auto worth = [&](uint32_t index) {
        constexpr double leastPercent = 10;
        const Entry &entry = (*this)[index];
        const Block &block = blocks[entry.block];
        const bool isMajorRepeat = block.instances.size() > 1 && percentOf(entry.cost, whole) >= leastPercent;
        return std::tuple(isMajorRepeat, block.source != BlockSource::Unplaced, entry.cost, index);
    };
    Rows candidates = table.allRows();
    std::erase_if(candidates, [&](uint32_t entry) {
        return !(*this)[entry].block || blocks[(*this)[entry].block].folding != Folding::Folded;
    });
    if (candidates.empty())
        return {};
    Rows path;
    for (uint32_t entry = std::ranges::max(candidates, {}, worth); entry != noParent; entry = (*this)[entry].parent)
        path.push_back(entry);
    return path;
}

Tree buildTree(const Analysis &analysis, const TreeOptions &options)
{
    Tree tree;
    tree.layout = options.layout;
    putInDepthFirstOrder(arrange(analysis, options), tree);
    tree.table = tableOf(analysis, tree.entries, options.layout);
    if (options.layout == TreeLayout::Blocks) {
        addBlockColumns(analysis, *tree.entries, tree.table);
        tree.passes = passesIn(tree);
    }
    chooseMeasure(analysis, options.layout, tree);
    findCoverage(analysis, tree);
    return tree;
}

} // namespace layerscope
