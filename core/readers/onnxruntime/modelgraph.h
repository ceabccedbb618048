#pragma once

#include "core/model/ids.h"
#include "core/readers/common/onnxmodel.h"

#include <unordered_map>
#include <unordered_set>

namespace layerscope::onnxruntime {

/// An ONNX model without its Constant nodes, indexed for walking. Node n of the original is origin n.
class ModelGraph
{
public:
    using NodeId = Id<struct ModelNodeTag>;
    struct Hint {
        NodeId node = {};
        /// It was found through a tensor's name, with no `_bn` or `_mul` after that.
        bool isPlainTensor = false;
    };

    /// With `nameNodes`, an unnamed node is called OP_INDEX, as the runtime calls it.
    ModelGraph(OnnxModel model, bool nameNodes);

    /// Marks the initializers, these further tensors, and all that follows from them alone as constant.
    void findConstants(const std::unordered_set<std::string> &more);
    bool isConstant(const std::string &tensor) const { return m_constants.contains(tensor); }
    Names dataInputs(const OnnxNode &node) const;
    NodeId producer(const std::string &tensor) const;
    NodeId named(const std::string &name) const;
    const std::vector<NodeId> &readers(const std::string &tensor) const;
    /// The only reader of the node's first output, unless that is a graph output.
    NodeId next(NodeId node) const;
    /// The producer of the node's only data input.
    NodeId previous(NodeId node) const;
    /// The node that a name from the runtime points to.
    Hint hintOf(const std::string &name) const;

    IdVector<NodeId, OnnxNode> nodes;
    std::unordered_set<std::string> initializers;
    /// As in OnnxModel.
    std::unordered_map<std::string, std::vector<int64_t>> kernelExtents;
    std::unordered_set<std::string> inputs;
    std::unordered_set<std::string> outputs;

private:
    std::unordered_set<std::string> m_constants;
    std::unordered_map<std::string, NodeId> m_producers;
    std::unordered_map<std::string, NodeId> m_names;
    std::unordered_map<std::string, std::vector<NodeId>> m_readers;
};

/// Whether it is an optimized model, rather than the original.
bool wasSavedByRuntime(const OnnxModel &model);
/// Identity and Dropout, which do nothing in inference.
bool isNoOp(const OnnxNode &node);
/// Empty where there is none.
const std::string &firstOf(const Names &tensors);

} // namespace layerscope::onnxruntime
