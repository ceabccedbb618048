#pragma once

#include "core/analysis/formatextension.h"
#include "core/readers/tensorrt/inferences.h"

namespace layerscope::tensorrt {

/// The figures of a run, all of which trtexec gives ready-made.
struct Figures {
    /// Row n is layer n.
    Table layers;
    bool hasTimings = false;
    std::optional<int64_t> iterations;
    Inferences inferences;
};

FormatExtensionPtr makeExtension(const Profile &profile, Figures figures);

} // namespace layerscope::tensorrt
