#pragma once

#include "core/readers/common/onnxmodel.h"
#include "core/readers/common/tensors.h"

// OpenVINO's XML, which holds either a model (the IR) or the graph that was executed.
namespace layerscope::openvino {

struct Port {
    std::string id;
    Tensor tensor;
    /// Of an input: the place of the layer that feeds it, if any, and the id of that one's port.
    std::optional<size_t> source = {};
    std::string sourcePort = {};
};

struct NetLayer {
    std::string name;
    std::string type;
    /// The attributes of its `data` element.
    Fields data = {};
    std::vector<Port> inputs = {};
    std::vector<Port> outputs = {};
    /// It lies in the body of a loop or a branch.
    bool isNested = false;

    std::string_view attribute(std::string_view key) const;
};

struct Net {
    std::string name;
    std::vector<NetLayer> layers;
    /// The edges come last, so a file that is cut short lacks some or all of them.
    bool isWhole = true;
};

bool isNetXml(const Probe &probe);
/// Keeps what is whole of a damaged file, with a warning.
Net readNet(const InputFile &file, Diagnostics &diagnostics, const Task &task);

/// The nodes of an IR, but for its constants, inputs and results.
OnnxModel modelOf(const Net &net);

} // namespace layerscope::openvino
