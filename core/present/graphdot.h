#pragma once

#include "core/present/graphscene.h"

namespace layerscope {

/// Graphviz gets numbers and sizes only, so no name can be taken for its syntax.
std::string toDot(const GraphScene &scene);

/// Takes the positions from the output of `dot -Tplain`, and says whether every card got one.
bool applyLayout(GraphScene &scene, std::string_view plain);

} // namespace layerscope
