#include "core/readers/onnxruntime/origins.h"

#include "core/model/builders.h"
#include "core/readers/onnxruntime/pairing.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/text.h"

#include <deque>
#include <fmt/format.h>

namespace layerscope::onnxruntime {

namespace {

using NodeId = ModelGraph::NodeId;
constexpr std::string_view exactAdvice =
    "For exact origins, set SessionOptions.optimized_model_filepath in the profiled session, and keep that file and "
    "the original .onnx beside the profile.";

struct Candidate {
    std::string path;
    ModelGraph graph;
    /// How many of the profile's layers it has a node for.
    size_t knownLayers = 0;
    /// It is optimized, and has exactly as many nodes as the profile has layers.
    bool fitsInSize = false;
};

void keepBetter(std::optional<Candidate> &best, Candidate candidate)
{
    // Of optimized models that name as many layers, the one with no further nodes is this session's.
    if (!best || std::tie(candidate.knownLayers, candidate.fitsInSize) > std::tie(best->knownLayers, best->fitsInSize))
        best = std::move(candidate);
}

struct ChosenModels {
    std::optional<Candidate> original;
    std::optional<Candidate> optimized;
};

/// Of each kind, the model that fits the profile best.
ChosenModels chooseModels(const std::vector<InputFile> &files, Profile &profile, const Task &task)
{
    ChosenModels chosen;
    for (const InputFile &file : files) {
        OnnxModel model = readOnnxModel(file, profile.diagnostics, task);
        const bool isOptimized = wasSavedByRuntime(model);
        Candidate candidate{.path = file.path(), .graph = ModelGraph(std::move(model), !isOptimized)};
        for (const Layer &layer : profile.network.layers) {
            const NodeId node =
                isOptimized ? candidate.graph.named(layer.name) : candidate.graph.hintOf(layer.name).node;
            if (node)
                ++candidate.knownLayers;
        }
        if (isOptimized) {
            candidate.fitsInSize = candidate.graph.nodes.size() == profile.network.layers.size();
            keepBetter(chosen.optimized, std::move(candidate));
        } else {
            keepBetter(chosen.original, std::move(candidate));
        }
    }
    return chosen;
}

/// Each layer's node of the same name, where it has one.
IdVector<LayerId, NodeId> nodesByName(const Profile &profile, const ModelGraph &optimized)
{
    IdVector<LayerId, NodeId> nodes;
    for (const Layer &layer : profile.network.layers)
        nodes.push_back(optimized.named(layer.name));
    return nodes;
}

using NameAndType = std::pair<std::string_view, std::string_view>;

/// The layer of an unnamed node is called after the node's first unnamed origin of the same type.
LayerId layerOfUnnamed(const OnnxNode &node, const ModelNodes &origins, const ModelGraph &original,
                       const std::map<NameAndType, LayerId> &layers)
{
    for (const NodeId id : origins) {
        const OnnxNode &origin = original.nodes[id];
        if (origin.name == fmt::format("{}_{}", node.type, origin.place))
            return lookUp(layers, NameAndType(origin.name, node.type)).value_or(LayerId());
    }
    return {};
}

/// Each layer's node of the optimized model; none unless all have one.
std::optional<IdVector<LayerId, NodeId>> nodesOfLayers(const Profile &profile, const ModelGraph &original,
                                                       const ModelGraph &optimized,
                                                       const IdVector<NodeId, Replaced> &replaced)
{
    IdVector<LayerId, NodeId> nodes = nodesByName(profile, optimized);
    std::map<NameAndType, LayerId> waiting;
    for (const LayerId id : profile.network.layers.ids()) {
        if (!nodes[id])
            waiting.try_emplace({profile.network.layers[id].name, profile.network.layers[id].type}, id);
    }
    std::map<std::string_view, std::deque<NodeId>> spare;
    for (const NodeId id : optimized.nodes.ids()) {
        const OnnxNode &node = optimized.nodes[id];
        if (!node.name.empty())
            continue;
        const LayerId layer = layerOfUnnamed(node, replaced[id].value_or(ModelNodes()), original, waiting);
        if (layer && !nodes[layer])
            nodes[layer] = id;
        else
            spare[node.type].push_back(id);
    }
    // The remaining layers take the remaining unnamed nodes of their type, in order.
    for (const LayerId id : profile.network.layers.ids()) {
        std::deque<NodeId> &left = spare[profile.network.layers[id].type];
        if (nodes[id])
            continue;
        if (left.empty())
            return std::nullopt;
        nodes[id] = left.front();
        left.pop_front();
    }
    return nodes;
}

/// A layer with one output tells the shape and type of the edges that leave it. Vertex n is layer n.
void describeTensor(Graph::Edge &edge, const std::string &name, const Network &network)
{
    if (edge.from >= network.layers.size())
        return;
    const std::vector<Tensor> &outputs = network.layers[LayerId(edge.from)].outputs;
    if (outputs.size() != 1)
        return;
    edge.tensor = outputs.front();
    edge.tensor.name = name;
}

void addGraph(Profile &profile, const ModelGraph &optimized, const IdVector<LayerId, NodeId> &nodes)
{
    GraphBuilder graph(profile.network.graph);
    for (const LayerId id : profile.network.layers.ids()) {
        const size_t vertex = graph.addVertex(profile.network.layers[id].name, Ref(profile.id, id));
        LAYERSCOPE_ASSERT(vertex == id.index());
        if (!nodes[id])
            continue;
        for (const std::string &tensor : optimized.nodes[nodes[id]].outputs)
            graph.write(vertex, tensor);
    }
    for (const LayerId id : profile.network.layers.ids()) {
        if (!nodes[id])
            continue;
        for (const std::string &name : optimized.nodes[nodes[id]].inputs) {
            if (name.empty() || optimized.initializers.contains(name))
                continue;
            if (!graph.isWritten(name) && optimized.inputs.contains(name))
                graph.write(graph.addVertex(name), name);
            const bool addedEdge = graph.read(id.index(), {.name = name});
            if (addedEdge)
                describeTensor(profile.network.graph.edges.back(), name, profile.network);
        }
    }
}

WeightExtents weightsOf(const ModelGraph &optimized, const IdVector<LayerId, NodeId> &nodes)
{
    WeightExtents weights;
    for (const LayerId id : nodes.ids()) {
        if (!nodes[id])
            continue;
        const OnnxNode &node = optimized.nodes[nodes[id]];
        const size_t input = weightInputOf(node.type);
        if (const auto *extents =
                input < node.inputs.size() ? pointerTo(optimized.kernelExtents, node.inputs[input]) : nullptr)
            weights[id] = *extents;
    }
    return weights;
}

/// Unless every layer is a node of the optimized model, it adds and gives nothing.
std::optional<WeightExtents> addExactOrigins(Profile &profile, ModelGraph &original, const ModelGraph &optimized,
                                             const Task &task)
{
    original.findConstants(optimized.initializers);
    const IdVector<NodeId, Replaced> replaced = replacedNodes(original, optimized, task);
    const auto nodes = nodesOfLayers(profile, original, optimized, replaced);
    if (!nodes)
        return std::nullopt;
    size_t untraced = 0;
    for (const LayerId id : profile.network.layers.ids()) {
        Layer &layer = profile.network.layers[id];
        const Replaced &olds = replaced[(*nodes)[id]];
        if (!olds) {
            ++untraced;
            continue;
        }
        for (const NodeId old : *olds)
            layer.origins.emplace_back(old.index());
        layer.evidence = Evidence::Derived;
        layer.inserted = layer.origins.empty();
    }
    const auto isConstant = [&](const std::string &tensor) { return original.isConstant(tensor); };
    for (const NodeId id : original.nodes.ids()) {
        const bool isFolded = std::ranges::all_of(original.nodes[id].outputs, isConstant);
        const Fate otherwise = untraced > 0 ? Fate::Untraced : Fate::Removed;
        profile.network.origins[OriginId(id.index())].absence = isFolded ? Fate::Folded : otherwise;
    }
    if (untraced > 0)
        profile.diagnostics.warn(
            {}, fmt::format(
                    "The origins of {} are unknown: the optimized model has renamed all nodes and tensors around them.",
                    counted(untraced, "layer")));
    addGraph(profile, optimized, *nodes);
    return weightsOf(optimized, *nodes);
}

/// A lower bound on each layer's origins, from the names and the original model alone.
class Estimator
{
public:
    Estimator(Profile &profile, const ModelGraph &model)
        : m_profile(profile), m_model(model), m_taken(model.nodes.size())
    {}

    void run()
    {
        IdVector<LayerId, ModelGraph::Hint> hints;
        for (Layer &layer : m_profile.network.layers) {
            ModelGraph::Hint hint;
            if (!layer.inserted)
                hint = m_model.hintOf(layer.name);
            hints.push_back(hint);
            layer.evidence = hint.node || layer.inserted ? Evidence::Estimated : Evidence::Unknown;
            if (hint.node)
                take(layer, hint.node);
        }
        for (const LayerId id : hints.ids()) {
            if (hints[id].isPlainTensor && m_profile.network.layers[id].type == "Conv")
                extendUpstream(m_profile.network.layers[id], hints[id].node);
        }
        for (const LayerId id : hints.ids()) {
            Layer &layer = m_profile.network.layers[id];
            if (hints[id].node && isAnyOf(layer.type, {"Conv", "FusedConv", "Gemm", "FusedGemm", "FusedMatMul"}))
                extendDownstream(layer, hints[id].node);
            std::ranges::sort(layer.origins);
        }
    }

private:
    void take(Layer &layer, NodeId node)
    {
        layer.origins.emplace_back(node.index());
        m_taken[node] = true;
    }

    /// Takes the nodes back to the convolution, if a plain chain of free nodes leads there.
    void extendUpstream(Layer &layer, NodeId node)
    {
        ModelNodes path;
        while (m_model.nodes[node].type != "Conv") {
            node = m_model.previous(node);
            if (!node || m_taken[node])
                return;
            path.push_back(node);
        }
        for (const NodeId step : path) {
            if (!isNoOp(m_model.nodes[step]))
                take(layer, step);
        }
    }

    /// Takes the nodes that the runtime folds into a convolution or product, up to the first activation.
    void extendDownstream(Layer &layer, NodeId node)
    {
        const auto isActivation = [&](NodeId id) {
            return isAnyOf(m_model.nodes[id].type, {"Relu", "LeakyRelu", "Clip", "Sigmoid", "HardSigmoid", "Tanh"});
        };
        // A fourth input of a convolution is the other side of one fused sum.
        bool takesSum = contains(layer.type, "Conv") && layer.inputs.size() == 4;
        while (!isActivation(node)) {
            node = m_model.next(node);
            if (!node || m_taken[node])
                return;
            const OnnxNode &next = m_model.nodes[node];
            const bool folds =
                isAnyOf(next.type, {"BatchNormalization", "Add", "Mul", "Div"}) && m_model.dataInputs(next).size() == 1;
            if (!isActivation(node) && !folds) {
                if (!takesSum || !isAnyOf(next.type, {"Add", "Sum"}))
                    return;
                takesSum = false;
            }
            take(layer, node);
        }
    }

    Profile &m_profile;
    const ModelGraph &m_model;
    IdVector<NodeId, bool> m_taken;
};

void addEstimatedOrigins(Profile &profile, ModelGraph &model)
{
    model.findConstants({});
    Estimator(profile, model).run();
    IdVector<OriginId, std::vector<OriginId>> sources;
    for (const OnnxNode &node : model.nodes) {
        sources.emplace_back();
        for (const std::string &tensor : node.inputs) {
            if (const NodeId source = model.producer(tensor))
                sources.back().emplace_back(source.index());
        }
    }
    linkLayersThroughOrigins(profile, sources);
}

} // namespace

WeightExtents addOrigins(const std::vector<InputFile> &models, Profile &profile, const Task &task)
{
    profile.network.originAdvice = exactAdvice;
    auto [original, optimized] = chooseModels(models, profile, task);
    if (original && original->knownLayers == 0) {
        profile.diagnostics.warn(original->path, "The model has none of the profile's nodes, so it was not used.");
        original.reset();
    }
    if (!original) {
        if (!optimized || optimized->knownLayers == 0)
            return {};
        const IdVector<LayerId, NodeId> nodes = nodesByName(profile, optimized->graph);
        addGraph(profile, optimized->graph, nodes);
        return weightsOf(optimized->graph, nodes);
    }
    for (const OnnxNode &node : original->graph.nodes)
        profile.network.origins.add(
            {.name = node.name, .type = node.type, .index = profile.network.origins.size(), .fields = node.fields()});
    profile.addFact("Models", "Original", std::string(afterLast(original->path, "/")));
    if (optimized) {
        if (auto weights = addExactOrigins(profile, original->graph, optimized->graph, task)) {
            profile.addFact("Models", "Optimized", std::string(afterLast(optimized->path, "/")));
            profile.network.originAdvice.clear();
            return std::move(*weights);
        }
        profile.diagnostics.warn(
            optimized->path,
            "Some layers are no node of this optimized model, so it is from another session and was not used.");
    }
    profile.diagnostics.note({}, "Origins are estimated, and may be incomplete. " + profile.network.originAdvice);
    addEstimatedOrigins(profile, original->graph);
    return {};
}

} // namespace layerscope::onnxruntime
