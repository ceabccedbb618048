#include "core/readers/common/calltreebuilder.h"
#include "core/readers/common/devices.h"
#include "core/readers/tensorflow/extension.h"
#include "core/readers/tensorflow/recording.h"
#include "core/support/containers.h"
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

/// A fused node has the name of the last node that it replaced, so its other origins lie upstream.
void addOrigins(const std::vector<GraphNode> &graph, const Positions &positions, Profile &profile)
{
    static const Pattern rewritten(R"((.*/)?ArithmeticOptimizer/[^_]*_(.*))");
    std::unordered_map<std::string, OriginId> byName;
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
        const auto match = byName.contains(layer.name) ? std::nullopt : rewritten.matchWhole(layer.name);
        const auto last = lookUp(byName, match ? fmt::format("{}{}", (*match)[1], (*match)[2]) : layer.name);
        layer.evidence = Evidence::Derived;
        layer.inserted = !last;
        if (last)
            layer.origins = {*last};
        if (!last || !contains(layer.type, "Fused") || layer.type == graph[last->index()].op)
            continue;
        std::unordered_set<OriginId> met = {*last};
        for (size_t i = 0; i < layer.origins.size(); ++i) {
            const GraphNode &node = graph[layer.origins[i].index()];
            if (i > 0 && startsWithAny(node.op, {"Conv2D", "Conv3D", "DepthwiseConv", "MatMul", "BatchMatMul"}))
                continue;
            for (const std::string &input : node.inputs) {
                const auto source = lookUp(byName, nodeOfInput(input));
                const std::string_view op = source ? std::string_view(graph[source->index()].op) : "";
                if (source && !executed.contains(graph[source->index()].name) &&
                    !isAnyOf(op, {"Const", "Identity", "ReadVariableOp", "VarHandleOp"}) &&
                    !startsWithAny(op, {"Placeholder", "Variable"}) && met.insert(*source).second)
                    layer.origins.push_back(*source);
            }
        }
        std::ranges::sort(layer.origins);
    }
}

IdVector<StringId, LayerId> addLayers(Recording &recording, const Positions &positions)
{
    Profile &profile = recording.profile;
    std::unordered_map<std::string, std::string> types = std::move(recording.partitionTypes);
    for (size_t i = 0; recording.graph && i < recording.graph->size(); ++i)
        types.try_emplace((*recording.graph)[i].name, (*recording.graph)[i].op);
    IdVector<StringId, LayerId> layers(recording.nodes.size());

    GraphBuilder graph(profile.network.graph);
    for (const Recording::Execution &execution : recording.executions) {
        if (layers[execution.key])
            continue;
        Layer &layer = recording.nodes[execution.key].layer;
        if (layer.type.empty())
            layer.type = lookUp(types, layer.name).value_or("unknown");
        layer.precision = layer.outputs.empty() ? "" : layer.outputs.front().precision;
        layer.position = lookUp(positions, layer.name);
        layer.movesData = isAnyOf(layer.type, {"Transpose", "Cast", "_MklToTf", "_MklInputConversion"});
        layer.processor = processorNamed(layer.device);
        // The runtime's own ops, such as _Send and _Arg, start with an underscore.
        layer.isBookkeeping =
            layer.type.starts_with('_') || containsAny(layer.type, {"Const", "NoOp", "Iterator", "Queue", "Summary"});
        layers[execution.key] = profile.network.layers.add(layer);

        graph.write(graph.addVertex(layer.name, Ref(profile.id, layers[execution.key])), layer.name);
    }
    for (const StringId key : layers.ids()) {
        for (const std::string &input : layers[key] ? recording.nodes[key].inputs : Names()) {
            if (!graph.read(layers[key].index(), {nodeOfInput(input)}))
                continue;
            Graph::Edge &edge = profile.network.graph.edges.back();
            const std::vector<Tensor> &outputs = profile.network.layers[LayerId(edge.from)].outputs;
            if (const auto slot = static_cast<size_t>(parseInteger(after(input, ":")).value_or(0));
                slot < outputs.size())
                edge.tensor = outputs[slot];
        }
    }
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
    for (const Recording::Execution &execution : recording.executions) {
        const LayerId id = layers[execution.key];
        const Layer &layer = profile.network.layers[id];
        const LayerCost cost =
            recording.devicesWithItems.contains(layer.device) ? LayerCost::DeviceTime : LayerCost::HostTime;
        const LayerCallId call = builder.addLayerCall(execution.event, id, {}, cost);
        builder.addOperatorOfLayer(call, profile.strings.intern(layer.type));
        if (!recording.items.empty())
            callsOfNode[{execution.key, execution.step}].push_back(call);
    }

    const auto startOf = [&](LayerCallId call) { return events.start[profile.calls.layers[call.index()].event]; };
    for (const Recording::Item &item : recording.items) {
        const auto *calls = pointerTo(callsOfNode, std::pair(item.key, item.step));
        if (!calls) {
            builder.addItem({.event = item.event});
            continue;
        }
        // A node in a loop runs several times a step. An item is the work of the latest call that began before it, or
        // of the first, where the device's clock runs ahead of the host's.
        auto call = std::ranges::upper_bound(*calls, events.start[item.event], {}, startOf);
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
            recording.tracks.of({.name = "Steps", .groupOrder = INT64_MIN}),
            profile.strings.intern(recording.stepNames[i]), Role::Other, extents[i]->start, extents[i]->length());
        profile.timeline.steps.push_back({recording.stepNames[i],
                                          {extents[i]->start, extents[i]->end + 1},
                                          event}); // Its last execution may have no length.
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
