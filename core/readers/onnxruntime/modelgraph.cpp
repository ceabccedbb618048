#include "core/readers/onnxruntime/modelgraph.h"

#include "core/support/containers.h"
#include "core/support/pattern.h"
#include "core/support/text.h"

#include <fmt/format.h>

namespace layerscope::onnxruntime {

bool wasSavedByRuntime(const OnnxModel &model)
{
    // The runtime imports this domain into every model that it saves, at any level of optimisation.
    return hasElement(model.opsetDomains, "com.microsoft.nchwc");
}

bool isNoOp(const OnnxNode &node)
{
    return isAnyOf(node.type, {"Identity", "Dropout"});
}

const std::string &firstOf(const Names &tensors)
{
    static const std::string none;
    return tensors.empty() ? none : tensors.front();
}

ModelGraph::ModelGraph(OnnxModel model, bool nameNodes)
    : initializers(std::move(model.initializers)), kernelExtents(std::move(model.kernelExtents)),
      inputs(model.inputs.begin(), model.inputs.end()), outputs(model.outputs.begin(), model.outputs.end())
{
    for (OnnxNode &node : model.nodes) {
        if (node.type == "Constant") {
            initializers.insert(node.outputs.begin(), node.outputs.end());
            continue;
        }
        if (node.name.empty() && nameNodes)
            node.name = fmt::format("{}_{}", node.type, node.place);
        const NodeId id = nodes.add(std::move(node));
        m_names.try_emplace(nodes[id].name, id);
        for (const std::string &tensor : nodes[id].outputs)
            m_producers[tensor] = id;
        for (const std::string &tensor : nodes[id].inputs) {
            if (std::vector<NodeId> &list = m_readers[tensor]; list.empty() || list.back() != id)
                list.push_back(id);
        }
    }
    m_names.erase("");
    m_producers.erase("");
}

void ModelGraph::findConstants(const std::unordered_set<std::string> &more)
{
    m_constants = initializers;
    m_constants.insert(more.begin(), more.end());
    for (const OnnxNode &node : nodes) {
        if (!node.inputs.empty() && !node.hasSubgraph && dataInputs(node).empty())
            m_constants.insert(node.outputs.begin(), node.outputs.end());
    }
}

Names ModelGraph::dataInputs(const OnnxNode &node) const
{
    Names tensors = node.inputs;
    std::erase_if(tensors, [&](const std::string &tensor) { return tensor.empty() || isConstant(tensor); });
    return tensors;
}

ModelGraph::NodeId ModelGraph::producer(const std::string &tensor) const
{
    return lookUp(m_producers, tensor).value_or(NodeId());
}

ModelGraph::NodeId ModelGraph::named(const std::string &name) const
{
    return lookUp(m_names, name).value_or(NodeId());
}

const std::vector<ModelGraph::NodeId> &ModelGraph::readers(const std::string &tensor) const
{
    static const std::vector<NodeId> none;
    if (tensor.empty())
        return none;
    const auto *list = pointerTo(m_readers, tensor);
    return list ? *list : none;
}

// next() only moves forwards in the file, and previous() only backwards, so no walk can loop, even in a damaged model.
ModelGraph::NodeId ModelGraph::next(NodeId node) const
{
    const std::string &tensor = firstOf(nodes[node].outputs);
    const std::vector<NodeId> &list = readers(tensor);
    if (list.size() != 1 || list.front() <= node || outputs.contains(tensor))
        return {};
    return list.front();
}

ModelGraph::NodeId ModelGraph::previous(NodeId node) const
{
    const Names tensors = dataInputs(nodes[node]);
    if (tensors.size() != 1)
        return {};
    const NodeId source = producer(tensors.front());
    return source < node ? source : NodeId();
}

ModelGraph::Hint ModelGraph::hintOf(const std::string &name) const
{
    if (const NodeId node = named(name))
        return {.node = node};
    static const Pattern tokens(R"((_token_\d+)+$)");
    static const Pattern fusions(R"(^fused |(/\w*Fusion/?)+$)");
    const std::string bare = tokens.removeAll(name);
    std::string_view tensor = bare;
    if (!stripSuffix(tensor, "_nchwc"))
        return {.node = named(fusions.removeAll(bare))};
    // An NCHWc node is named after a tensor of the original, not after a node.
    if (const NodeId node = producer(std::string(tensor)))
        return {.node = node, .isPlainTensor = true};
    for (const std::string_view suffix : {"_bn", "_mul"}) {
        if (stripSuffix(tensor, suffix))
            return {.node = producer(std::string(tensor))};
    }
    return {};
}

} // namespace layerscope::onnxruntime
