#pragma once

#include "core/present/graphscene.h"

#include <set>

namespace layerscope {

constexpr size_t neighbourhoodSize = 60;

/// Lays the graph out with Graphviz, in a child process with a deadline: its library can neither be cancelled nor share
/// a process with other threads. A graph that takes too long gives way to the neighbourhood of `centre`.
/// Throws NothingToDraw, also where Graphviz is missing.
GraphScene layOutGraph(const Analysis &analysis, const Refs &centre, const std::set<size_t> &openVertices,
                       std::optional<size_t> nearestOnly = {}, const Task &task = {});

} // namespace layerscope
