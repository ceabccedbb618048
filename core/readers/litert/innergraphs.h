#pragma once

#include "core/model/profile.h"
#include "core/readers/litert/recording.h"
#include "core/table/table.h"

#include <span>

namespace layerscope::litert {

/// The rows of the graphs whose time is already inside a layer become device items. Hangs them in the tree, which must
/// have its layers, and gives their table. `inferences` are those of the main graph.
Table addInnerGraphs(std::span<const GraphProfile> graphs, Number inferences, Profile &profile);

} // namespace layerscope::litert
