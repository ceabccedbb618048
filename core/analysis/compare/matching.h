#pragma once

#include "core/analysis/analysis.h"

#include <array>

namespace layerscope {

enum class Match : uint8_t { Origins, Name, Shape, BaseOnly, NewOnly };
std::string_view nameOf(Match match);

/// The base run, then the new one.
template <class T>
using Sides = std::array<T, 2>;
inline constexpr size_t baseSide = 0;
inline constexpr size_t newSide = 1;

/// Rows of both runs' tables that do the same work.
struct MatchedSet {
    Match match;
    Sides<Rows> rows = {};
};

/// Puts every row in exactly one set: layers that are connected through origins of the same name, then rows of the
/// same name, then layers of the same type and extents; the rest is on one side only.
std::vector<MatchedSet> matchRows(const Sides<AnalysisPtr> &runs, TableId id);

} // namespace layerscope
