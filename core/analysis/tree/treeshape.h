#pragma once

#include "core/analysis/tree/tree.h"

// The ways to arrange a tree's entries. Each gives them with parents first, and without `children`.
namespace layerscope {

using Entries = std::vector<Tree::Entry>;

Entries topDown(const Analysis &analysis, bool forWindow);
Entries grouped(const Profile &profile, const Entries &entries, Grouping grouping, bool dropGroupsOfOne);
Entries bottomUp(const Analysis &analysis, const Entries &entries);

/// Under `body`, `/body/a/Conv + /body/a/Relu` reads `a/Conv + a/Relu`: a narrow tree has no room to say it twice.
std::string withinScope(std::string_view name, std::string_view scope);

} // namespace layerscope
