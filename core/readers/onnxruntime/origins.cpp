#include "core/readers/onnxruntime/origins.h"

#include "core/model/builders.h"
#include "core/readers/onnxruntime/pairing.h"
#include "core/support/containers.h"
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
    size_t score = 0;
};

void keepBetter(std::optional<Candidate> &best, Candidate candidate)
{
    if (!best || candidate.score > best->score)
        best = std::move(candidate);
}

/// Each layer's node of the optimized model; none unless all have one.
std::optional<IdVector<LayerId, NodeId>> nodesOfLayers(const Profile &profile, const ModelGraph &original,
                                                       const ModelGraph &optimized,
                                                       const IdVector<NodeId, ModelNodes> &replaced)
{
    IdVector<LayerId, NodeId> nodes;
    std::map<std::pair<std::string_view, std::string_view>, LayerId> waiting;
    for (const LayerId id : profile.network.layers.ids()) {
        if (!nodes.emplace_back(optimized.named(profile.network.layers[id].name)))
            waiting.try_emplace({profile.network.layers[id].name, profile.network.layers[id].type}, id);
    }
    std::map<std::string_view, std::deque<NodeId>> spare;
    for (const NodeId id : optimized.nodes.ids()) {
        const OnnxNode &node = optimized.nodes[id];
        if (!node.name.empty())
            continue;
        const auto origin = std::ranges::find_if(replaced[id], [&](NodeId old) {
            return original.nodes[old].name == fmt::format("{}_{}", node.type, original.nodes[old].place);
        });
        const auto layer = origin == replaced[id].end() ? std::nullopt
                                                        : lookUp(waiting, std::pair<std::string_view, std::string_view>(
                                                                              original.nodes[*origin].name, node.type));
        if (layer && !nodes[*layer])
            nodes[*layer] = id;
        else
            spare[node.type].push_back(id);
    }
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

void addGraph(Profile &profile, const ModelGraph &optimized, const IdVector<LayerId, NodeId> &nodes)
{
    GraphBuilder graph(profile.network.graph);
    for (const LayerId id : profile.network.layers.ids()) {
        const size_t vertex = graph.addVertex(profile.network.layers[id].name, Ref(profile.id, id));
        for (const std::string &tensor : nodes[id] ? optimized.nodes[nodes[id]].outputs : Names())
            graph.write(vertex, tensor);
    }
    for (const LayerId id : profile.network.layers.ids()) {
        for (const std::string &name : nodes[id] ? optimized.nodes[nodes[id]].inputs : Names()) {
            if (name.empty() || optimized.initializers.contains(name))
                continue;
            if (!graph.isWritten(name) && optimized.inputs.contains(name))
                graph.write(graph.addVertex(name), name);
            if (!graph.read(id.index(), {name}))
                continue;
            Graph::Edge &edge = profile.network.graph.edges.back();
            if (edge.from < profile.network.layers.size() &&
                profile.network.layers[LayerId(edge.from)].outputs.size() == 1) {
                edge.tensor = profile.network.layers[LayerId(edge.from)].outputs.front();
                edge.tensor.name = name;
            }
        }
    }
}

bool addExactOrigins(Profile &profile, ModelGraph &original, const ModelGraph &optimized)
{
    original.findConstants(optimized.initializers);
    const IdVector<NodeId, ModelNodes> replaced = replacedNodes(original, optimized);
    const auto nodes = nodesOfLayers(profile, original, optimized, replaced);
    if (!nodes)
        return false;
    for (const LayerId id : profile.network.layers.ids()) {
        Layer &layer = profile.network.layers[id];
        for (const NodeId old : replaced[(*nodes)[id]])
            layer.origins.emplace_back(old.index());
        layer.evidence = Evidence::Derived;
        layer.inserted = layer.origins.empty();
    }
    for (const NodeId id : original.nodes.ids())
        profile.network.origins[OriginId(id.index())].absence =
            std::ranges::all_of(original.nodes[id].outputs,
                                [&](const std::string &tensor) { return original.isConstant(tensor); })
                ? Fate::Folded
                : Fate::Removed;
    addGraph(profile, optimized, *nodes);
    return true;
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
            const NodeId hint =
                hints.emplace_back(layer.inserted ? ModelGraph::Hint() : m_model.hintOf(layer.name)).node;
            layer.evidence = hint || layer.inserted ? Evidence::Estimated : Evidence::Unknown;
            if (hint)
                take(layer, hint);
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

    void extendDownstream(Layer &layer, NodeId node)
    {
        const auto isActivation = [&](NodeId id) {
            return isAnyOf(m_model.nodes[id].type, {"Relu", "LeakyRelu", "Clip", "Sigmoid", "HardSigmoid", "Tanh"});
        };
        bool takesSum = contains(layer.type, "Conv") && layer.inputs.size() == 4;
        while (!isActivation(node)) {
            node = m_model.next(node);
            if (!node || m_taken[node])
                return;
            const OnnxNode &next = m_model.nodes[node];
            const bool folds =
                isAnyOf(next.type, {"BatchNormalization", "Add", "Mul", "Div"}) && m_model.dataInputs(next).size() == 1;
            if (!isActivation(node) && !folds &&
                !(isAnyOf(next.type, {"Add", "Sum"}) && std::exchange(takesSum, false)))
                return;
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

void addOrigins(const std::vector<InputFile> &models, Profile &profile, const Task &task)
{
    profile.network.originAdvice = exactAdvice;
    std::optional<Candidate> original;
    std::optional<Candidate> optimized;
    for (const InputFile &file : models) {
        OnnxModel model = readOnnxModel(file, profile.diagnostics, task);
        const bool isOptimized = hasElement(model.opsetDomains, "com.microsoft.nchwc");
        Candidate candidate{file.path(), ModelGraph(std::move(model), !isOptimized)};
        for (const Layer &layer : profile.network.layers)
            candidate.score +=
                bool(isOptimized ? candidate.graph.named(layer.name) : candidate.graph.hintOf(layer.name).node);
        // Of optimized models that name as many layers, the one with no further nodes is this session's.
        candidate.score =
            2 * candidate.score + (isOptimized && candidate.graph.nodes.size() == profile.network.layers.size());
        keepBetter(isOptimized ? optimized : original, std::move(candidate));
    }
    if (original && original->score == 0)
        profile.diagnostics.warn(original->path, "The model has none of the profile's nodes, so it was not used.");
    if (!original || original->score == 0) {
        IdVector<LayerId, NodeId> nodes;
        for (const Layer &layer : profile.network.layers)
            nodes.push_back(optimized ? optimized->graph.named(layer.name) : NodeId());
        if (optimized && optimized->score > 1)
            addGraph(profile, optimized->graph, nodes);
        return;
    }
    for (const OnnxNode &node : original->graph.nodes)
        profile.network.origins.add(
            {.name = node.name, .type = node.type, .index = profile.network.origins.size(), .fields = node.fields()});
    profile.addFact("Models", "Original", std::string(afterLast(original->path, "/")));
    if (optimized && addExactOrigins(profile, original->graph, optimized->graph)) {
        profile.addFact("Models", "Optimized", std::string(afterLast(optimized->path, "/")));
        profile.network.originAdvice.clear();
        return;
    }
    if (optimized)
        profile.diagnostics.warn(
            optimized->path,
            "Some layers are no node of this optimized model, so it is from another session and was not used.");
    profile.diagnostics.note({}, "Origins are estimated, and may be incomplete. " + profile.network.originAdvice);
    addEstimatedOrigins(profile, original->graph);
}

} // namespace layerscope::onnxruntime
