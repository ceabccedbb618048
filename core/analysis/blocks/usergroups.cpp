#include "core/analysis/blocks/usergroups.h"

#include "core/analysis/blocks/folding.h"
#include "core/support/errors.h"

#include <fmt/format.h>

namespace layerscope {

UserGroup parseUserGroup(std::string_view text)
{
    UserGroup group{.name = std::string(trimmed(before(text, "="))), .pattern = std::string(after(text, "="))};
    if (group.name.empty() || group.pattern.empty())
        throw UsageError(fmt::format("a block is given as NAME=PATTERN, such as 'head=^/head/', not “{}”", text));
    if (const auto error = Pattern(group.pattern).error())
        throw UsageError(fmt::format("the pattern of the block “{}” is no regular expression: {}", group.name, *error));
    return group;
}

std::string pathText(const Names &path)
{
    return join(path, "/") + "/";
}

Regrouper::Regrouper(Hierarchy &blocks, const std::vector<UserGroup> &groups)
{
    for (const UserGroup &group : groups)
        m_groups.push_back({.name = group.name,
                            .pattern = Pattern(group.pattern),
                            .root = blocks.add({.name = group.name, .source = BlockSource::User})});
    m_groupOf.assign(blocks.size(), m_groups.size());
    if (!m_groups.empty())
        moveMatchingBlocks(blocks);
}

size_t Regrouper::firstMatch(TextList texts, size_t limit)
{
    for (size_t i = 0; i < limit; ++i) {
        Group &group = m_groups[i];
        if (std::ranges::any_of(texts, [&](std::string_view text) { return group.pattern.foundIn(text); })) {
            group.hasMatched = true;
            return i;
        }
    }
    return limit;
}

void Regrouper::moveMatchingBlocks(Hierarchy &blocks)
{
    const IdVector<BlockId, std::string> rowNames = rowNamesOf(blocks);
    IdVector<BlockId, std::string> paths(blocks.size());
    IdVector<BlockId, std::string> rowPaths(blocks.size());
    std::map<std::pair<BlockId, std::string>, std::vector<BlockId>> arrivals;
    for (const BlockId id : blocks.inOrder(Folding::Unfolded)) {
        const Block &block = blocks[id];
        if (block.source == BlockSource::User)
            continue;
        size_t inherited = m_groups.size();
        if (block.parent) {
            inherited = m_groupOf[block.parent];
            paths[id] = paths[block.parent];
            rowPaths[id] = rowPaths[block.parent];
        }
        paths[id] += block.name + "/";
        rowPaths[id] += rowNames[id] + "/";
        m_groupOf[id] = firstMatch({paths[id], rowPaths[id]}, inherited);
        if (m_groupOf[id] < m_groups.size())
            blocks.keepPathBeforeGrouping(id, paths[id]);
        if (m_groupOf[id] != inherited)
            arrivals[{m_groups[m_groupOf[id]].root, block.name}].push_back(id);
    }

    // Twelve blocks called `attn` that become siblings need their paths to be told apart.
    for (const auto &[target, ids] : arrivals) {
        const auto &[root, name] = target;
        for (const BlockId id : ids)
            blocks.move(id, root, ids.size() == 1 ? name : paths[id].substr(0, paths[id].size() - 1));
    }
}

BlockId Regrouper::blockFor(std::string_view name, BlockId block)
{
    const size_t ofBlock = block ? m_groupOf[block] : m_groups.size();
    const size_t ofName = firstMatch({name}, ofBlock);
    if (ofName == ofBlock)
        return block;
    return m_groups[ofName].root;
}

Names Regrouper::unmatched() const
{
    Names names;
    for (const Group &group : m_groups) {
        if (!group.hasMatched)
            names.push_back(group.name);
    }
    return names;
}

} // namespace layerscope
