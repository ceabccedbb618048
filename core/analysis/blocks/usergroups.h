#pragma once

#include "core/analysis/blocks/hierarchy.h"
#include "core/analysis/scope.h"
#include "core/support/pattern.h"

namespace layerscope {

/// Reads `NAME=PATTERN`. Throws UsageError.
UserGroup parseUserGroup(std::string_view text);

/// What a pattern sees of a block: each name of its path, followed by a slash.
std::string pathText(const Names &path);

/// Rearranges a hierarchy so that the user's groups are roots. Of several groups that match, the first wins.
class Regrouper
{
public:
    /// Moves each block whose path matches into its group, with all that is inside it. The path may be the block's own,
    /// or that of its folded row. The blocks must not have been folded yet.
    Regrouper(Hierarchy &blocks, const std::vector<UserGroup> &groups);

    /// For a name that lies in `block`, or in none: that block, or the root of an earlier group that the name matches.
    BlockId blockFor(std::string_view name, BlockId block);
    /// The names of the groups whose pattern took nothing.
    Names unmatched() const;

private:
    struct Group {
        std::string name;
        Pattern pattern;
        BlockId root;
        bool hasMatched = false;
    };

    /// The first group ahead of `limit` that matches one of the texts; else `limit`.
    size_t firstMatch(TextList texts, size_t limit);
    void moveMatchingBlocks(Hierarchy &blocks);

    std::vector<Group> m_groups;
    /// An index into m_groups, or their number.
    IdVector<BlockId, size_t> m_groupOf;
};

} // namespace layerscope
