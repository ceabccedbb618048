#pragma once

#include "core/io/inputfile.h"
#include "core/model/profile.h"

namespace layerscope::onnxruntime {

/// Reads the profile's events into layers, calls, device items and steps.
void readSession(const InputFile &file, Profile &profile, const Task &task);

} // namespace layerscope::onnxruntime
