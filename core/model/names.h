#pragma once

#include "core/model/profile.h"

namespace layerscope {

/// How many entries of a list a cell on the screen shows.
constexpr size_t briefListLength = 12;

/// Past `limit`, one last entry says how many more there are.
Names namesOf(const Profile &profile, const std::vector<OriginId> &origins, size_t limit = SIZE_MAX);

/// A profile does not know its blocks: see the overloads in core/analysis/blocks/blocknames.h.
std::string_view fullNameOf(const Profile &profile, Ref ref);
/// What `report` calls the thing in text. The window has shorter names: see core/analysis/labels.h.
std::string labelOf(const Profile &profile, Ref ref);

/// The scopes in `/layer1/0/conv1`, `a.b.c` or `a__b`, outermost first, without the last part.
std::vector<std::string_view> scopesOf(std::string_view name);

} // namespace layerscope
