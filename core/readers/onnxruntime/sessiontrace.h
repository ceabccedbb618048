#pragma once

#include "core/io/inputfile.h"
#include "core/model/profile.h"
#include "core/readers/common/tracestore.h"
#include "core/table/table.h"

namespace layerscope::onnxruntime {

/// What a profile holds beside the model's data.
struct SessionExtras {
    TraceArguments arguments;
    /// The sizes of each layer's inputs, outputs and weights.
    Table layerBytes;
};

/// `[{"float": [1, 3, 8, 8]}, ...]`
std::vector<Tensor> tensorsIn(std::string_view json);

/// Reads the profile's events into layers, calls, device items and steps.
SessionExtras readSessionTrace(const InputFile &file, Profile &profile, const Task &task);

} // namespace layerscope::onnxruntime
