#include "core/readers/common/calltreebuilder.h"
#include "core/readers/common/devices.h"
#include "core/readers/tensorflow/extension.h"
#include "core/readers/tensorflow/recording.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/pattern.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <unordered_set>

namespace layerscope::tensorflow {

namespace {

std::string nodeOfInput(std::string_view input)
{
    return std::string(before(input, ":"));
}

using OriginsByName = std::unordered_map<std::string, OriginId>;

/// The optimiser renames `scope/rest` to `scope/ArithmeticOptimizer/Rule_rest`.
std::optional<OriginId> originNamed(const std::string &layerName, const OriginsByName &origins)
{
    static const Pattern rewritten(R"((.*/)?ArithmeticOptimizer/[^_]*_(.*))");
    if (const auto origin = lookUp(origins, layerName))
        return origin;
    const auto match = rewritten.matchWhole(layerName);
    if (!match)
        return std::nullopt;
    return lookUp(origins, fmt::format("{}{}", (*match)[1], (*match)[2]));
}

bool onlySuppliesValue(std::string_view op)
{
    return isAnyOf(op, {"Const", "Identity", "ReadVariableOp", "VarHandleOp"}) ||
           startsWithAny(op, {"Placeholder", "Variable"});
}

bool startsFusion(std::string_view op)
{
    return startsWithAny(op, {"Conv2D", "Conv3D", "DepthwiseConv", "MatMul", "BatchMatMul"});
}

/// A fused node has the name of the last node that it replaced, so its other origins lie upstream.
std::vector<OriginId> fusedOrigins(OriginId last, const std::vector<GraphNode> &graph, const OriginsByName &byName,
                                   const std::unordered_set<std::string_view> &executed)
{
    std::vector<OriginId> origins = {last};
    std::unordered_set<OriginId> met = {last};
    for (size_t i = 0; i < origins.size(); ++i) {
        const GraphNode &node = graph[origins[i].index()];
        if (i > 0 && startsFusion(node.op))
            continue;
        for (const std::string &input : node.inputs) {
            const auto source = lookUp(byName, nodeOfInput(input));
            if (!source || met.contains(*source))
                continue;
            const GraphNode &sourceNode = graph[source->index()];
            if (executed.contains(sourceNode.name) || onlySuppliesValue(sourceNode.op))
                continue;
            met.insert(*source);
            origins.push_back(*source);
        }
    }
    std::ranges::sort(origins);
    return origins;
}

void addOrigins(const std::vector<GraphNode> &graph, const Positions &positions, Profile &profile)
{
    LAYERSCOPE_ASSERT(profile.network.origins.empty()); // An origin's id is its index in `graph`.
    OriginsByName byName;
    for (const GraphNode &node : graph)
        byName[node.name] = profile.network.origins.add({.name = node.name,
                                                         .type = node.op,
                                                         .index = profile.network.origins.size(),
                                                         .fields = {{"Inputs", validUtf8(join(node.inputs, ", "))}},
                                                         .position = lookUp(positions, node.name)});
    std::unordered_set<std::string_view> executed;
    for (const Layer &layer : profile.network.layers)
        executed.insert(layer.name);
    for (Layer &layer : profile.network.layers) {
        const auto namesake = originNamed(layer.name, byName);
        layer.evidence = Evidence::Derived;
        layer.inserted = !namesake;
        if (!namesake)
            continue;
        if (contains(layer.type, "Fused") && layer.type != graph[namesake->index()].op)
            layer.origins = fusedOrigins(*namesake, graph, byName, executed);
        else
            layer.origins = {*namesake};
    }
}

/// Fills in what follows from the layer's type, device and outputs.
void classify(Layer &layer)
{
    if (!layer.outputs.empty())
        layer.precision = layer.outputs.front().precision;
    layer.movesData = isAnyOf(layer.type, {"Transpose", "Cast", "_MklToTf", "_MklInputConversion"});
    layer.processor = processorNamed(layer.device);
    // An underscore alone does not tell: rewritten ops, such as _FusedConv2D and _MklMatMul, start with one too.
    layer.isBookkeeping =
        startsWithAny(layer.type, {"_Arg", "_Retval", "_Send", "_Recv", "_Host", "_Device", "_SOURCE", "_SINK"}) ||
        containsAny(layer.type, {"Const", "NoOp", "Iterator", "Queue", "Summary"});
}

void addEdges(const Recording &recording, const IdVector<StringId, LayerId> &layers, GraphBuilder &graph)
{
    Network &network = recording.profile.network;
    for (const StringId key : layers.ids()) {
        if (!layers[key])
            continue;
        for (const std::string &input : recording.nodes[key].inputs) {
            const bool addedEdge = graph.read(layers[key].index(), {nodeOfInput(input)});
            if (!addedEdge)
                continue;
            Graph::Edge &edge = network.graph.edges.back();
            const std::vector<Tensor> &outputs = network.layers[LayerId(edge.from)].outputs;
            const auto slot = static_cast<size_t>(parseInteger(after(input, ":")).value_or(0));
            if (slot < outputs.size())
                edge.tensor = outputs[slot];
        }
    }
}

/// Gives each key's layer. A key that only device items name has none.
IdVector<StringId, LayerId> addLayers(Recording &recording, const Positions &positions)
{
    Profile &profile = recording.profile;
    std::unordered_map<std::string, std::string> types = std::move(recording.partitionTypes);
    if (recording.graph) {
        for (const GraphNode &node : *recording.graph)
            types.try_emplace(node.name, node.op);
    }

    IdVector<StringId, LayerId> layers(recording.nodes.size());
    GraphBuilder graph(profile.network.graph);
    for (const Recording::Execution &execution : recording.executions) {
        if (layers[execution.key])
            continue;
        Layer &layer = recording.nodes[execution.key].layer;
        if (layer.type.empty())
            layer.type = lookUp(types, layer.name).value_or("unknown");
        layer.position = lookUp(positions, layer.name);
        classify(layer);
        layers[execution.key] = profile.network.layers.add(layer);

        const size_t vertex = graph.addVertex(layer.name, Ref(profile.id, layers[execution.key]));
        graph.write(vertex, layer.name);
    }
    addEdges(recording, layers, graph);
    return layers;
}

Table layerBytesOf(const Recording &recording, const IdVector<StringId, LayerId> &layers)
{
    std::vector<Value> bytes(recording.profile.network.layers.size());
    for (const StringId key : layers.ids()) {
        if (layers[key])
            bytes[layers[key].index()] = recording.nodes[key].outputBytes;
    }
    Table table{.rowCount = bytes.size()};
    table.add(col::outputBytes, std::move(bytes));
    return table;
}

void addCalls(const Recording &recording, const IdVector<StringId, LayerId> &layers)
{
    using LayerCost = CallTreeBuilder::LayerCost;
    Profile &profile = recording.profile;
    const Events &events = profile.timeline.events;
    CallTreeBuilder builder(profile);

    // By node and step, in order of start.
    std::map<std::pair<StringId, size_t>, std::vector<LayerCallId>> callsOfNode;
    std::unordered_map<EventId, LayerCallId> callsOfEvents;
    for (const Recording::Execution &execution : recording.executions) {
        const LayerId id = layers[execution.key];
        const Layer &layer = profile.network.layers[id];
        const bool ranOnDevice = recording.devicesWithItems.contains(layer.device);
        const LayerCost cost = ranOnDevice ? LayerCost::DeviceTime : LayerCost::HostTime;
        const LayerCallId call = builder.addLayerCall(execution.event, id, {}, cost);
        builder.addOperatorOfLayer(call, profile.strings.intern(layer.type));
        if (recording.items.empty())
            continue;
        callsOfNode[{execution.key, execution.step}].push_back(call);
        callsOfEvents[execution.event] = call;
    }

    const auto startOf = [&](LayerCallId call) { return events.start[profile.calls.layers[call.index()].event]; };
    for (const Recording::Item &item : recording.items) {
        if (item.execution) {
            builder.addItemOfLayer(item.event, callsOfEvents.at(item.execution));
            continue;
        }
        const auto *calls = pointerTo(callsOfNode, std::pair(item.key, item.step));
        if (!calls) {
            builder.addItem({.event = item.event, .launch = item.launch});
            continue;
        }
        // A node in a loop runs several times a step. An item is the work of the latest call that began before it, or
        // of the first, where the device's clock runs ahead of the host's.
        auto call = std::ranges::upper_bound(*calls, events.start[item.launch ? item.launch : item.event], {}, startOf);
        if (call != calls->begin())
            --call;
        builder.addItemOfLayer(item.event, *call);
    }
    builder.finish();
}

void addSteps(Recording &recording)
{
    Profile &profile = recording.profile;
    for (Step &step : profile.timeline.steps)
        step.span = profile.timeline.events.span(step.event);
    std::vector<std::optional<Span>> extents(std::max<size_t>(1, recording.stepNames.size()));
    for (const Recording::Execution &execution : recording.executions)
        extend(extents[execution.step], profile.timeline.events.span(execution.event));
    for (const Recording::Item &item : recording.items)
        extend(extents[item.step], profile.timeline.events.span(item.event));
    profile.info.duration = 0;
    for (size_t i = 0; i < extents.size(); ++i) {
        if (!extents[i])
            continue;
        addTime(*profile.info.duration, extents[i]->length());
        if (recording.stepNames.empty())
            continue;
        const EventId event = profile.timeline.events.add(
            recording.tracks.of({.name = "Steps", .isAccountedFor = true, .groupOrder = INT64_MIN}),
            profile.strings.intern(recording.stepNames[i]), Role::Other, extents[i]->start, extents[i]->length());
        // A span leaves out its end, where a last execution without length would lie.
        const Span span{.start = extents[i]->start, .end = extents[i]->end + 1};
        profile.timeline.steps.push_back({.name = recording.stepNames[i], .span = span, .event = event});
    }
    profile.info.eventCount = recording.executions.size() + recording.items.size();
}

IdVector<EventId, Number> opTimesOf(const Recording &recording)
{
    IdVector<EventId, Number> times(recording.profile.timeline.events.size());
    for (const Recording::Execution &execution : recording.executions)
        times[execution.event] = toMicros(execution.opTime);
    return times;
}

} // namespace

FormatExtensionPtr assemble(Recording &recording, const Positions &positions)
{
    Profile &profile = recording.profile;
    profile.timeline.startAtZero();
    std::ranges::stable_sort(recording.executions, {}, [&](const Recording::Execution &execution) {
        return profile.timeline.events.start[execution.event];
    });
    const IdVector<StringId, LayerId> layers = addLayers(recording, positions);
    addCalls(recording, layers);
    if (recording.graph)
        addOrigins(*recording.graph, positions, profile);
    addSteps(recording);
    return makeExtension(profile, layerBytesOf(recording, layers), opTimesOf(recording));
}

} // namespace layerscope::tensorflow
