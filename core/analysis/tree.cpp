#include "core/analysis/tree.h"

#include "core/analysis/ranking.h"
#include "core/analysis/treeshape.h"
#include "core/report/quantities.h"
#include "core/support/containers.h"

#include <fmt/core.h>

namespace layerscope {
namespace {

using SharedEntries = std::shared_ptr<const Entries>;

void putInDepthFirstOrder(Entries entries, Tree &tree)
{
    Rows roots;
    for (uint32_t i = 0; i < entries.size(); ++i)
        (entries[i].parent == Tree::noParent ? roots : entries[entries[i].parent].children).push_back(i);
    Entries ordered;
    ordered.reserve(entries.size());
    Rows place(entries.size());
    for (Rows open(roots.rbegin(), roots.rend()); !open.empty();) {
        const uint32_t old = open.back();
        open.pop_back();
        Tree::Entry entry = std::move(entries[old]);
        open.insert(open.end(), entry.children.rbegin(), entry.children.rend());
        entry.children.clear();
        place[old] = static_cast<uint32_t>(ordered.size());
        if (entry.parent != Tree::noParent)
            entry.parent = place[entry.parent];
        (entry.parent == Tree::noParent ? tree.roots : ordered[entry.parent].children).push_back(place[old]);
        ordered.push_back(std::move(entry));
    }
    tree.entries = shared(std::move(ordered));
}

void gatherSubjects(const Entries &entries, size_t row, RunId run, Refs &subjects)
{
    const Tree::Entry &entry = entries[row];
    if (entry.node)
        subjects.emplace_back(run, entry.node);
    appendAll(subjects, entry.subjects);
    for (const uint32_t child : entry.kind == NodeKind::Group ? entry.children : Rows())
        gatherSubjects(entries, child, run, subjects);
}

Value cellOf(const Entries &entries, size_t row, const Column &column, bool groupsAddUp)
{
    const Tree::Entry &entry = entries[row];
    if (entry.node)
        return column.value(entry.node.index());
    Value sum;
    for (const uint32_t child : entry.kind == NodeKind::Group && groupsAddUp ? entry.children : Rows())
        accumulate(sum, cellOf(entries, child, column, true));
    return sum;
}

Table tableOf(const Analysis &analysis, const SharedEntries &entries)
{
    Table table{.rowCount = entries->size()};
    table.subjects = [entries, run = analysis.profile().id](size_t row) {
        Refs subjects;
        gatherSubjects(*entries, row, run, subjects);
        return subjects;
    };
    table.add(col::path, [entries](size_t row) {
        Names path;
        for (auto at = static_cast<uint32_t>(row); at != Tree::noParent; at = (*entries)[at].parent)
            path.push_back((*entries)[at].name);
        std::ranges::reverse(path);
        return path;
    });
    table.add(col::kind, [entries](size_t row) { return nameOf((*entries)[row].kind); });
    table.add(col::name.onRequest(), [entries](size_t row) { return (*entries)[row].name; });
    for (const Column &column : analysis.nodeCosts().columns) {
        const bool isInclusive = column.spec.id == col::hostTotal.id || column.spec.id == col::deviceTotal.id ||
                                 column.spec.id == col::kernelTotal.id;
        const bool addsUp = isInclusive ? !analysis.profile().rootsOverlap : column.spec.sums != Sums::No;
        const bool isList = column.spec.id == col::origins.id;
        if (!table.find(column.spec.id))
            table.add(isList ? column.spec.onRequest() : column.spec.unsummed(),
                      [entries, column, addsUp](size_t row) { return cellOf(*entries, row, column, addsUp); });
    }
    return table;
}

void describeShares(const Analysis &analysis, const TreeOptions &options, Tree &tree)
{
    const Profile &profile = analysis.profile();
    Number inRoots;
    Number inLayers;
    for (const uint32_t root : tree.roots)
        accumulate(inRoots, tree[root].cost);
    for (const Tree::Entry &entry : *tree.entries) {
        if (entry.kind == NodeKind::Layer && entry.node && !profile.nodes[entry.node].parent)
            accumulate(inLayers, entry.cost);
    }
    const bool countsItems = !analysis.metric().ofItems.empty();
    tree.costLabel = analysis.metric().label;
    tree.unit = analysis.metric().unit;
    tree.whole = profile.rootsOverlap || countsItems ? runCost(analysis) : inRoots;
    if (!tree.whole)
        return;
    tree.caption =
        fmt::format("Shares are of {} {}", formatQuantity(*tree.whole, tree.unit), inSentence(analysis.metric().label));
    if (const Number inside = percentOf(inLayers, tree.whole); inside && *inside < 99.5)
        tree.caption += fmt::format("; {} lies outside any layer", formatQuantity(100 - *inside, Unit::Percent));
    if (profile.rootsOverlap && options.layout == TreeLayout::TopDown)
        tree.caption += "; a nested operator also counts in its caller";
}

} // namespace

Table Tree::withShares() const
{
    Table result{.rowCount = table.rowCount, .subjects = table.subjects};
    result.add(col::name, [all = entries](size_t row) { return (*all)[row].name; });
    constexpr size_t widestHeading = 12;
    result.add({"cost", costLabel.size() > widestHeading ? "Cost" : costLabel, unit, Sums::No, Shown::Main},
               [all = entries](size_t row) { return (*all)[row].cost; });
    result.add(col::share.unsummed(),
               [all = entries, of = whole](size_t row) { return percentOf((*all)[row].cost, of); });
    for (const Column &column : table.columns) {
        if (!result.find(column.spec.id) && column.spec.id != col::path.id)
            result.add(column.spec.id == col::calls.id ? column.spec : column.spec.onRequest(), column.value);
    }
    result.dropEmptyColumns();
    return result;
}

Rows Tree::hottestPath() const
{
    Rows path;
    for (const Rows *level = &roots; !level->empty(); level = &(*this)[path.back()].children)
        path.push_back(std::ranges::max(*level, {}, [&](uint32_t entry) { return (*this)[entry].cost; }));
    return path;
}

Tree buildTree(const Analysis &analysis, const TreeOptions &options)
{
    Entries entries = options.layout == TreeLayout::ByShape ? byShape(analysis) : topDown(analysis, options.forWindow);
    if (options.layout == TreeLayout::BottomUp)
        entries = bottomUp(analysis, entries);
    else if (options.layout == TreeLayout::TopDown && options.grouping != Grouping::None)
        entries = grouped(analysis.profile(), entries, options.grouping, options.forWindow);
    Tree tree;
    putInDepthFirstOrder(std::move(entries), tree);
    tree.table = tableOf(analysis, tree.entries);
    describeShares(analysis, options, tree);
    return tree;
}

} // namespace layerscope
