#pragma once

#include "core/readers/onnxruntime/modelgraph.h"
#include "core/support/task.h"

namespace layerscope::onnxruntime {

using ModelNodes = std::vector<ModelGraph::NodeId>;
/// None where the answer would be so coarse that it says nothing.
using Replaced = std::optional<ModelNodes>;

/// For each node of the optimized model, the nodes of the original that it replaces.
///
/// Names do not say what was fused, but tensors do: a fused node reads and writes tensors of the original, and stands
/// for whatever lay between them. The work is in pairing the tensors that were renamed. Nodes joined by a tensor that
/// stays unpaired are treated as one, so an unknown fusion makes the answer coarser, never wrong.
IdVector<ModelGraph::NodeId, Replaced> replacedNodes(const ModelGraph &original, const ModelGraph &optimized,
                                                     const Task &task);

} // namespace layerscope::onnxruntime
