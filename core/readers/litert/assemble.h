#pragma once

#include "core/analysis/formatextension.h"
#include "core/readers/litert/recording.h"

namespace layerscope::litert {

/// The recording must have a graph with rows.
FormatExtensionPtr assemble(Recording recording, const std::optional<InputFile> &model, Profile &profile,
                            const Task &task);

} // namespace layerscope::litert
