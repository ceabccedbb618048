#include "core/analysis/analysis.h"
#include "core/readers/tensorflow/recording.h"
#include "core/readers/trace/tracestore.h"
#include "core/support/containers.h"
#include "core/support/pattern.h"
#include "core/support/text.h"

#include <fmt/core.h>
#include <unordered_set>

namespace layerscope::tensorflow {

namespace {

constexpr ColumnSpec opTime{"op_us", "Op time", Unit::Micros, Sums::Amount, Shown::Main};
constexpr ColumnSpec execTime{"exec_us", "Exec time", Unit::Micros, Sums::Amount};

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
        byName[node.name] = profile.origins.add({.name = node.name,
                                                 .type = node.op,
                                                 .index = profile.origins.size(),
                                                 .fields = {{"Inputs", validUtf8(join(node.inputs, ", "))}},
                                                 .position = lookUp(positions, node.name)});
    std::unordered_set<std::string_view> executed;
    for (const Layer &layer : profile.layers)
        executed.insert(layer.name);
    for (Layer &layer : profile.layers) {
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
    std::vector<Value> outputBytes;
    GraphBuilder graph(profile.graph);
    for (const Recording::Execution &execution : recording.executions) {
        if (layers[execution.key])
            continue;
        Layer &layer = recording.nodes[execution.key].layer;
        if (layer.type.empty())
            layer.type = lookUp(types, layer.name).value_or("unknown");
        layer.precision = layer.outputs.empty() ? "" : layer.outputs.front().precision;
        layer.position = lookUp(positions, layer.name);
        layer.movesData = isAnyOf(layer.type, {"Transpose", "Cast", "_MklToTf", "_MklInputConversion"});
        layers[execution.key] = profile.layers.add(layer);
        outputBytes.emplace_back(recording.nodes[execution.key].outputBytes);
        graph.write(graph.addVertex(layer.name, Ref(profile.id, layers[execution.key])), layer.name);
    }
    for (const StringId key : layers.ids()) {
        for (const std::string &input : layers[key] ? recording.nodes[key].inputs : Names()) {
            if (!graph.read(layers[key].index(), {nodeOfInput(input)}))
                continue;
            Graph::Edge &edge = profile.graph.edges.back();
            const std::vector<Tensor> &outputs = profile.layers[LayerId(edge.from)].outputs;
            if (const auto slot = static_cast<size_t>(parseInteger(after(input, ":")).value_or(0));
                slot < outputs.size())
                edge.tensor = outputs[slot];
        }
    }
    profile.layerMeasures.rowCount = profile.layers.size();
    profile.layerMeasures.add(col::outputBytes, std::move(outputBytes));
    return layers;
}

void addCalls(const Recording &recording, const IdVector<StringId, LayerId> &layers)
{
    Profile &profile = recording.profile;
    Events &events = profile.events;
    NodeMerger nodes(profile);
    std::map<std::pair<StringId, size_t>, std::vector<size_t>> callsOfNode;
    for (const Recording::Execution &execution : recording.executions) {
        const LayerId layer = layers[execution.key];
        const Nanos length = events.duration[execution.event];
        const StringId type = profile.strings.intern(profile.layers[layer].type);
        const NodeId node = events.node[execution.event] = nodes.layer({}, layer);
        if (!recording.items.empty())
            callsOfNode[{execution.key, execution.step}].push_back(profile.layerCalls.size());
        profile.layerCalls.push_back({execution.event, layer, node,
                                      recording.devicesWithItems.contains(profile.layers[layer].device) ? 0 : length,
                                      length});
        profile.operatorCalls.push_back(
            {execution.event, type, nodes.child(node, NodeKind::Operator, type), {}, length});
    }
    for (const Recording::Item &item : recording.items) {
        ItemCall &entry = profile.itemCalls.emplace_back(ItemCall{item.event});
        const auto *calls = pointerTo(callsOfNode, std::pair(item.key, item.step));
        if (!calls)
            continue;
        const auto later = std::ranges::upper_bound(*calls, events.start[item.event], {}, [&](size_t call) {
            return events.start[profile.layerCalls[call].event];
        });
        const size_t call = later == calls->begin() ? *later : later[-1];
        LayerCall &layer = profile.layerCalls[call];
        OperatorCall &op = profile.operatorCalls[call];
        addTime(layer.cost, events.duration[item.event]);
        addTime(op.kernelTotal, events.role[item.event] == Role::Kernel ? events.duration[item.event] : 0);
        layer.deviceSelf = layer.deviceTotal = op.deviceSelf = op.deviceTotal = layer.cost;
        entry.launch = layer.event;
        events.node[item.event] = nodes.child(op.node, NodeKind::DeviceItem, events.name[item.event]);
    }
}

void addSteps(Recording &recording)
{
    Profile &profile = recording.profile;
    for (Step &step : profile.steps)
        step.span = profile.events.span(step.event);
    std::vector<std::optional<Span>> extents(std::max<size_t>(1, recording.stepNames.size()));
    for (const Recording::Execution &execution : recording.executions)
        extend(extents[execution.step], profile.events.span(execution.event));
    for (const Recording::Item &item : recording.items)
        extend(extents[item.step], profile.events.span(item.event));
    profile.duration = 0;
    for (size_t i = 0; i < extents.size(); ++i) {
        if (!extents[i])
            continue;
        addTime(*profile.duration, extents[i]->length());
        if (recording.stepNames.empty())
            continue;
        const EventId event = profile.events.add(recording.tracks.of({.name = "Steps", .groupOrder = INT64_MIN}),
                                                 profile.strings.intern(recording.stepNames[i]), Role::Other,
                                                 extents[i]->start, extents[i]->length());
        profile.steps.push_back({recording.stepNames[i],
                                 {extents[i]->start, extents[i]->end + 1},
                                 event}); // Its last execution may have no length.
    }
    profile.eventCount = recording.executions.size() + recording.items.size();
}

void addExecutionColumns(const Recording &recording)
{
    Profile &profile = recording.profile;
    IdVector<EventId, Number> list(profile.events.size());
    for (const Recording::Execution &execution : recording.executions)
        list[execution.event] = toMicros(execution.opTime);
    const auto opTimes = shared(std::move(list));
    profile.layerCallMeasures.push_back({col::opTotal.onRequest(), [&profile, opTimes](size_t call) {
                                             return (*opTimes)[profile.layerCalls[call].event];
                                         }});
    profile.hooks.amendments[TableId::Events] = [&profile, opTimes](const Analysis &, Table &table) {
        const auto add = [&](const ColumnSpec &spec, const auto &read) {
            table.add(spec, [&profile, opTimes, read, subjects = table.subjects](size_t row) {
                const EventId event = subjects(row).front().event();
                return (*opTimes)[event]
                           ? Value(read(event, profile.layers[profile.nodes[profile.events.node[event]].layer]))
                           : Value();
            });
        };
        add(col::device, [](EventId, const Layer &layer) { return layer.device; });
        add(opTime, [opTimes](EventId event, const Layer &) { return (*opTimes)[event]; });
        add(execTime, [&profile](EventId event, const Layer &) { return toMicros(profile.events.duration[event]); });
        add(col::file,
            [](EventId, const Layer &layer) { return layer.position ? Value(layer.position->file) : Value(); });
        add(col::line,
            [](EventId, const Layer &layer) { return layer.position ? Value(layer.position->line) : Value(); });
        add(col::function,
            [](EventId, const Layer &layer) { return layer.position ? Value(layer.position->function) : Value(); });
    };
}

} // namespace

void assemble(Recording &recording, const Positions &positions)
{
    Profile &profile = recording.profile;
    startAtZero(profile);
    std::ranges::stable_sort(recording.executions, {}, [&](const Recording::Execution &execution) {
        return profile.events.start[execution.event];
    });
    addCalls(recording, addLayers(recording, positions));
    if (recording.graph)
        addOrigins(*recording.graph, positions, profile);
    addSteps(recording);
    addExecutionColumns(recording);
}

} // namespace layerscope::tensorflow
