#pragma once

#include "core/model/fields.h"
#include "core/readers/probe.h"

#include <unordered_map>
#include <unordered_set>

namespace layerscope {

struct OnnxNode {
    std::string name;
    std::string type;
    /// An omitted optional one is empty.
    Names inputs;
    Names outputs;
    /// The `activation` attribute of a fused node.
    std::string activation;
    bool hasSubgraph = false;
    bool inSubgraph = false;
    /// Its place among the nodes of its own graph, Constant ones left out.
    size_t place = 0;

    Fields fields() const;
};

/// An ONNX model without its weights, flattened: a subgraph's nodes come just before their container.
struct OnnxModel {
    std::vector<OnnxNode> nodes;
    std::unordered_set<std::string> initializers;
    /// Of the initializers with three axes or more, as a convolution's weights have.
    std::unordered_map<std::string, std::vector<int64_t>> kernelExtents;
    Names inputs;
    Names outputs;
    Names opsetDomains;
};

bool looksLikeOnnx(const Probe &probe);
/// Keeps what is whole of a damaged model, with a warning.
OnnxModel readOnnxModel(const InputFile &file, Diagnostics &diagnostics, const Task &task);

} // namespace layerscope
