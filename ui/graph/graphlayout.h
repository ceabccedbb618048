#pragma once

#include "core/present/graphscene.h"

namespace layerscope {

/// How many cards are drawn of a graph that takes too long to lay out.
constexpr size_t neighbourhoodSize = 60;

/// Lays the graph out with Graphviz, in a child process with a deadline: its library can neither be cancelled nor share
/// a process with other threads. A graph that takes too long gives way to the neighbourhood of the request's centre.
/// Throws NothingToDraw, also where Graphviz is missing.
GraphScene layOutGraph(const Analysis &analysis, GraphRequest request, const Task &task = {});

} // namespace layerscope
