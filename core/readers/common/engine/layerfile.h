#pragma once

#include "core/readers/common/tensors.h"
#include "core/readers/probe.h"

// A TensorRT engine as its layer file describes it. The times come from trtexec's files, or from Nsight Systems.
namespace layerscope::tensorrt {

struct EngineLayer {
    std::string name;
    /// False for a bare name.
    bool detailed = false;
    std::vector<Tensor> inputs = {};
    std::vector<Tensor> outputs = {};
    std::vector<Tensor> constants = {};
    /// Every other key; what is no string is JSON text.
    Fields fields = {};

    std::string field(std::string_view key) const;
    std::string type() const;
};

struct LayerList {
    std::vector<EngineLayer> layers;
    Names bindings;
};

bool isLayerFile(const Probe &probe);
LayerList readLayerFile(const InputFile &file, Diagnostics &diagnostics, const Task &task);

/// The optimisation profile that a name belongs to; 0 if it says none.
size_t optimisationProfile(std::string_view name);
std::string withoutProfileMark(std::string_view name);

} // namespace layerscope::tensorrt
