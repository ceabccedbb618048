#pragma once

#include "core/model/builders.h"
#include "core/readers/common/engine/layerfile.h"
#include "core/table/value.h"

#include <unordered_set>

namespace layerscope::tensorrt {

/// Without its origins.
Layer toLayer(const EngineLayer &source);

/// Adds the layer to the graph. One without a `subject` is not drawn: its tensor passes through.
void connect(GraphBuilder &graph, const Layer &layer, std::optional<Ref> subject,
             const std::unordered_set<std::string> &bindings);

/// For the column `origin_source`.
Value originSourceOf(const Layer &layer);

} // namespace layerscope::tensorrt
