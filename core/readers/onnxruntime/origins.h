#pragma once

#include "core/io/inputfile.h"
#include "core/model/profile.h"

namespace layerscope::onnxruntime {

/// Finds each layer's origins, and the graph, from the models that lie beside the profile.
void addOrigins(const std::vector<InputFile> &models, Profile &profile, const Task &task);

} // namespace layerscope::onnxruntime
