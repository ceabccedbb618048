#include "core/analysis/blocks/hierarchy.h"

#include "core/support/errors.h"
#include "core/support/limits.h"

#include <algorithm>
#include <array>

namespace layerscope {

std::string_view nameOf(BlockSource source)
{
    constexpr std::array names = {"module", "annotation", "name", "user", "inferred", "unplaced"};
    return names[static_cast<size_t>(source)];
}

BlockId Hierarchy::add(const Block &block)
{
    if (depthOf(block.parent) >= limits::treeDepth)
        return block.parent;
    const auto [entry, isNew] =
        m_known.try_emplace({block.parent, block.folding, block.source, block.name, block.type});
    if (isNew)
        entry->second = m_blocks.add(block);
    return entry->second;
}

BlockId Hierarchy::addPath(BlockId under, const Names &path)
{
    for (const std::string &name : path)
        under = add({.name = name, .parent = under});
    return under;
}

void Hierarchy::move(BlockId block, BlockId parent, std::string name)
{
    LAYERSCOPE_ASSERT(!m_blocks[block].row);
    m_blocks[block].parent = parent;
    m_blocks[block].name = std::move(name);
}

void Hierarchy::fold(BlockId block, const std::string &rowName)
{
    Block row = m_blocks[block];
    row.name = rowName;
    row.folding = Folding::Folded;
    if (row.parent)
        row.parent = m_blocks[row.parent].row;
    const BlockId id = add(row);
    m_blocks[id].instances.push_back(block);
    m_blocks[block].row = id;
}

std::vector<std::vector<BlockId>> Hierarchy::childLists(Folding folding) const
{
    std::vector<std::vector<BlockId>> lists(size() + 1);
    for (const BlockId id : ids()) {
        const Block &block = m_blocks[id];
        if (block.folding == folding)
            lists[block.parent ? block.parent.index() : size()].push_back(id);
    }
    std::ranges::stable_partition(lists.back(),
                                  [this](BlockId id) { return m_blocks[id].source == BlockSource::User; });
    return lists;
}

void Hierarchy::finish()
{
    for (const Folding folding : {Folding::Folded, Folding::Unfolded}) {
        std::vector<std::vector<BlockId>> lists = childLists(folding);
        for (const BlockId id : ids()) {
            if (m_blocks[id].folding == folding)
                m_blocks[id].children = std::move(lists[id.index()]);
        }
        m_roots[static_cast<size_t>(folding)] = std::move(lists.back());
    }
    m_known.clear();
}

std::vector<BlockId> Hierarchy::inOrder(Folding folding) const
{
    const std::vector<std::vector<BlockId>> lists = childLists(folding);
    std::vector<BlockId> order;
    std::vector<BlockId> toVisit(lists.back().rbegin(), lists.back().rend());
    while (!toVisit.empty()) {
        order.push_back(toVisit.back());
        toVisit.pop_back();
        const std::vector<BlockId> &children = lists[order.back().index()];
        toVisit.insert(toVisit.end(), children.rbegin(), children.rend());
    }
    return order;
}

Names Hierarchy::pathOf(BlockId id) const
{
    Names path;
    for (; id; id = m_blocks[id].parent)
        path.push_back(m_blocks[id].name);
    std::ranges::reverse(path);
    return path;
}

bool Hierarchy::holds(BlockId outer, BlockId inner) const
{
    while (inner && inner != outer)
        inner = m_blocks[inner].parent;
    return bool(inner);
}

size_t Hierarchy::depthOf(BlockId id) const
{
    size_t depth = 0;
    for (; id; id = m_blocks[id].parent)
        ++depth;
    return depth;
}

BlockId Hierarchy::sharedAncestor(BlockId a, BlockId b) const
{
    size_t depthOfA = depthOf(a);
    size_t depthOfB = depthOf(b);
    for (; depthOfA > depthOfB; --depthOfA)
        a = m_blocks[a].parent;
    for (; depthOfB > depthOfA; --depthOfB)
        b = m_blocks[b].parent;
    while (a != b) {
        a = m_blocks[a].parent;
        b = m_blocks[b].parent;
    }
    return a;
}

Place Hierarchy::placeOf(BlockId block) const
{
    if (!block)
        return {};
    return {.unfolded = block, .folded = m_blocks[block].row};
}

Place Hierarchy::shared(const Place &a, const Place &b) const
{
    return {.unfolded = sharedAncestor(a.unfolded, b.unfolded),
            .folded = sharedAncestor(a.folded, b.folded),
            .isEstimated = a.isEstimated || b.isEstimated};
}

} // namespace layerscope
