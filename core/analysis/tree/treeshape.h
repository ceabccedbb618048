#pragma once

#include "core/analysis/tree/tree.h"

// The ways to arrange a tree's entries. Each gives them with parents first, and without `children`.
namespace layerscope {

using Entries = std::vector<Tree::Entry>;

Entries topDown(const Analysis &analysis, bool forWindow);
Entries grouped(const Profile &profile, const Entries &entries, Grouping grouping, bool dropGroupsOfOne);
Entries bottomUp(const Analysis &analysis, const Entries &entries);
Entries byShape(const Analysis &analysis);

} // namespace layerscope
