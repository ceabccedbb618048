#pragma once

#include "core/io/inputfile.h"
#include "core/model/profile.h"
#include "core/readers/onnxruntime/work.h"

namespace layerscope::onnxruntime {

/// Finds each layer's origins, and the graph, from the models that lie beside the profile. Gives the weights
/// that the optimized one shows.
WeightExtents addOrigins(const std::vector<InputFile> &models, Profile &profile, const Task &task);

} // namespace layerscope::onnxruntime
