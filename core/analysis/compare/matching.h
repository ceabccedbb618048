#pragma once

#include "core/analysis/analysis.h"

#include <array>

namespace layerscope {

/// The first four come by falling strength of evidence.
enum class Match : uint8_t { Origins, Name, Shape, Position, BaseOnly, NewOnly, User };
std::string_view nameOf(Match match);
/// For what rests on both. Any match goes ahead of none, and the user's ahead of all.
Match weakerOf(Match a, Match b);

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

/// Puts every row in exactly one set. Layers go by the names that the author gave their origins and weights, then by
/// numbered origins, by their own names, by type and extents, and by their place between matched neighbours. Blocks go
/// by path, then by path less the name of the model and of its lists. Other rows go by name.
/// The rest is on one side only.
std::vector<MatchedSet> matchRows(const Sides<AnalysisPtr> &runs, TableId id, const Task &task);

} // namespace layerscope
