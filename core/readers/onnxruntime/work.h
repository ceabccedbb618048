#pragma once

#include "core/analysis/work/work.h"
#include "core/readers/common/tracestore.h"

namespace layerscope::onnxruntime {

/// The extents of convolutions' weights, from the optimized model. The profile lacks those that were pre-packed.
using WeightExtents = std::map<LayerId, std::vector<int64_t>>;

/// Which input of a node of this type holds its weights.
size_t weightInputOf(std::string_view type);

/// Whether any layer of a type that can be counted has shapes.
bool hasCountableLayers(const Profile &profile);
/// Shapes can differ from call to call, so this reads the file again.
RunWork countWork(const Profile &profile, const TraceArguments &arguments, const WeightExtents &weights,
                  const Task &task);

} // namespace layerscope::onnxruntime
