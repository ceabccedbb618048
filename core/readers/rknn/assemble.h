#pragma once

#include "core/analysis/formatextension.h"
#include "core/readers/rknn/tables.h"

namespace layerscope::rknn {

/// The recording must have a table.
FormatExtensionPtr assemble(Recording recording, const std::optional<InputFile> &model, Profile &profile,
                            const Task &task);

} // namespace layerscope::rknn
