#pragma once

#include "core/analysis/formatextension.h"
#include "core/readers/nsight/linking.h"

namespace layerscope::nsight {

inline constexpr std::string_view adviceOnLayers = "Layers come from NVTX ranges: mark your own with "
                                                   "torch.cuda.nvtx.range, or turn on the layer-wise markers of vLLM, "
                                                   "SGLang or TensorRT-LLM. TensorRT emits them by itself.";

/// What the extension keeps of an export.
struct Kept {
    InputFile input;
    /// An unpacked copy stays until the run is closed.
    LocalFile file;
    Recording recording;
    /// As in Links.
    Landmarks landmarks;
    /// Row n is layer n.
    Table layerColumns;
};

FormatExtensionPtr makeExtension(const Profile &profile, Kept kept);

} // namespace layerscope::nsight
