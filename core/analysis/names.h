#pragma once

#include "core/model/profile.h"

namespace layerscope {

/// How many entries of a list a cell on the screen shows.
constexpr size_t briefListLength = 12;

/// A C++ kernel's name without its return type, parameters and namespaces, and with its template arguments cut down to
/// those that tell kernels apart. Other names stay as they are.
std::string shortName(std::string_view name);

/// Past `limit`, one last entry says how many more there are.
Names namesOf(const Profile &profile, const std::vector<OriginId> &origins, size_t limit = SIZE_MAX);

std::string_view fullNameOf(const Profile &profile, Ref ref);
/// What a view calls the thing.
std::string labelOf(const Profile &profile, Ref ref);

/// The scopes in `/layer1/0/conv1`, `a.b.c` or `a__b`, outermost first, without the last part.
std::vector<std::string_view> scopesOf(std::string_view name);

} // namespace layerscope
