#include "core/readers/onnxruntime/sessiontrace.h"

#include "core/io/json/json.h"
#include "core/readers/common/calltreebuilder.h"
#include "core/readers/common/devices.h"
#include "core/readers/common/tracestore.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace layerscope::onnxruntime {

namespace {

enum class Key : uint8_t {
    Op,
    Provider,
    NodeIndex,
    GraphIndex,
    InputBytes,
    WeightBytes,
    OutputBytes,
    Inputs,
    Outputs,
    Parent,
    Stream,
    CacheKey
};
constexpr std::array<std::string_view, 12> keyNames = {
    "op_name",     "provider",         "node_index",        "graph_index", "activation_size", "parameter_size",
    "output_size", "input_type_shape", "output_type_shape", "parent_name", "stream",          "cache_key"};
constexpr std::string_view callSuffix = "_kernel_time";
constexpr size_t eventLimit = 1'000'000;

TraceDialect dialect()
{
    // The runtime escapes nothing, so a quote or backslash in a node's name makes the JSON invalid.
    return {.arguments = keyNames,
            .firstKey = "cat",
            .loose = {{.key = "name", .nextKey = "args", .literal = true}},
            .closesItsList = true};
}

/// Of an event that is neither a node's call nor a device item.
Role roleOf(const TraceEvent &event)
{
    if (event.category != "Session")
        return Role::Other;
    return event.name == "model_run" ? Role::Step : Role::Annotation;
}

std::string_view nodeIndexOf(const TraceEvent &event)
{
    const std::string_view index = event.text(Key::NodeIndex);
    // Version 1.7 calls it graph_index.
    return index.empty() ? event.text(Key::GraphIndex) : index;
}

bool isContainer(std::string_view type)
{
    return isAnyOf(
        type, {"If", "Loop", "Scan", "SequenceMap", "BeamSearch", "GreedySearch", "Sampling", "WhisperBeamSearch"});
}

/// What the runtime's operator types say about a layer.
void setProperties(Layer &layer)
{
    layer.processor = processorNamed(layer.device);
    layer.inserted = isAnyOf(layer.type, {"ReorderInput", "ReorderOutput", "MemcpyFromHost", "MemcpyToHost"});
    layer.movesData = layer.inserted || isAnyOf(layer.type, {"Transpose", "Cast"});
    layer.isQuantisedOperator =
        containsAny(layer.type, {"QLinear", "QGemm", "QAttention", "Integer", "QuantizeMatMul"});
    layer.isBookkeeping = contains(layer.type, "Const");
    // TensorRT runs a whole partition as one node, and synchronises its stream before it returns.
    layer.waitsForDevice = containsIgnoringCase(layer.device, "tensorrt");
    layer.isOpaque = layer.waitsForDevice;
    layer.handsOverToHost = layer.type == "MemcpyToHost";
}

class SessionTrace : public TraceStore
{
public:
    SessionTrace(const InputFile &file, Profile &profile) : TraceStore(file, dialect(), profile) {}

    SessionExtras finish(bool isValidJson)
    {
        if (m_calls.empty())
            throw FileError(m_file.path(), "the profile holds no node call: run the session before end_profiling().");
        if (m_eventCount >= eventLimit)
            m_profile.diagnostics.warn(
                m_file.path(),
                "ONNX Runtime stops recording at 1,000,000 events, so the last step is probably incomplete.");
        if (m_unknownNodeEvents)
            m_profile.diagnostics.warn(m_file.path(), "The timeline alone has " +
                                                          counted(m_unknownNodeEvents, "node event") +
                                                          " of an unknown kind.");
        finishTimeline();
        for (const auto &[track, stream] : m_streams) {
            markAsDevice(m_profile.timeline.tracks[track], "GPU", 0);
            m_profile.timeline.tracks[track].name = "Stream " + stream;
        }
        m_profile.info.eventCount = m_eventCount;
        m_profile.info.duration = m_extent->length();
        addSteps();
        linkShaders();
        leaveOutStartUpItems();
        const std::vector<uint32_t> order = callsInOrder();
        Table layerBytes = addLayers(order, isValidJson);
        addCalls(order);
        return {.arguments = takeArguments(), .layerBytes = std::move(layerBytes)};
    }

private:
    struct Node {
        std::string name;
        /// The name with its backslashes as plain characters.
        std::string literalName;
        std::string type;
        std::string index;
        /// The arguments of its latest call.
        std::array<std::string, keyNames.size()> last = {};
        Nanos lastStart = INT64_MIN;
        LayerId layer = {};
    };
    struct Call {
        EventId event;
        StringId node;
        StringId shapes;
        bool isOnCpu;
    };
    struct Item {
        EventId event;
        /// The place in m_calls of the call that launched it.
        std::optional<size_t> call;
        bool namesItsParent;
    };

    void handle(const TraceEvent &event) override
    {
        if (event.phase != 'X' || !hasTime(event))
            return;
        ++m_eventCount;
        extend(m_extent, {*event.time, *event.time + event.duration});
        const bool isShader = event.category == "Api" && !event.text(Key::CacheKey).empty();
        if (event.category == "Kernel" || isShader) {
            addItem(event);
            return;
        }
        m_followsCall = event.category == "Node" && event.name.ends_with(callSuffix);
        if (m_followsCall)
            addCall(event);
        else
            addOtherEvent(event);
    }

    void addOtherEvent(const TraceEvent &event)
    {
        if (event.category == "Node" && !endsWithAny(event.name, {"_fence_before", "_fence_after"}))
            ++m_unknownNodeEvents;
        const Role role = roleOf(event);
        add(event, lane(event.pid, event.tid), role, event.name);
        if (role == Role::Step)
            m_firstOfStep = m_calls.size();
    }

    void addCall(const TraceEvent &event)
    {
        std::string_view name = event.name;
        stripSuffix(name, callSuffix);
        // A node without a name is called after its type and its place in the step.
        std::string madeUpName;
        if (name.empty()) {
            madeUpName = fmt::format("{}_{}", event.text(Key::Op), m_calls.size() - m_firstOfStep);
            name = madeUpName;
        }
        const StringId node = findOrAddNode(name, event);
        keepLatestArguments(m_nodes[node], event);
        const EventId id = add(event, lane(event.pid, event.tid), Role::Layer, name);
        m_latestCall[m_events.name[id]] = m_calls.size();
        const std::string_view provider = event.text(Key::Provider);
        m_calls.push_back({.event = id,
                           .node = node,
                           .shapes = shapesOf(event.text(Key::Inputs)),
                           .isOnCpu = provider.empty() || provider == "CPUExecutionProvider"});
    }

    /// Nodes are told apart by name, type and index together.
    StringId findOrAddNode(std::string_view name, const TraceEvent &event)
    {
        const std::string_view type = event.text(Key::Op);
        const std::string_view index = nodeIndexOf(event);
        m_key.assign(name).append(1, '\0').append(type).append(1, '\0').append(index);
        const StringId key = m_nodeKeys.intern(m_key);
        if (!m_nodes.has(key)) {
            std::string_view literalName = event.literalName;
            stripSuffix(literalName, callSuffix);
            m_nodes.add({.name = std::string(name),
                         .literalName = std::string(literalName),
                         .type = std::string(type),
                         .index = std::string(index)});
        }
        return key;
    }

    static void keepLatestArguments(Node &node, const TraceEvent &event)
    {
        if (*event.time < node.lastStart)
            return;
        node.lastStart = *event.time;
        for (std::string &text : node.last)
            text.clear();
        for (const TraceEvent::Argument &argument : event.arguments)
            node.last[argument.key] = argument.value;
    }

    /// Each distinct text is parsed only once.
    StringId shapesOf(std::string_view json)
    {
        const StringId spelling = m_spellings.intern(json);
        if (!m_shapes.has(spelling)) {
            Names lists;
            for (const Tensor &tensor : tensorsIn(json))
                lists.push_back(fmt::format("[{}]", fmt::join(*tensor.extents, ",")));
            m_shapes.add(json.empty() ? StringId() : m_profile.strings.intern("[" + join(lists, ",") + "]"));
        }
        return m_shapes[spelling];
    }

    void addItem(const TraceEvent &event)
    {
        // A WebGPU shader is named NODE&OP&PROGRAM.
        const bool isShader = event.category == "Api";
        const std::string_view name = isShader ? afterLast(event.name, "&") : event.name;
        const std::string_view parent = isShader ? before(event.name, "&") : event.text(Key::Parent);

        const Role role = parent == "session_initialization" ? Role::Other : itemRoleOf(name);
        const TrackId track = lane("GPU", event.text(Key::Stream));
        m_streams.try_emplace(track, event.text(Key::Stream));
        const EventId id = add(event, track, role, name);
        if (role == Role::Other)
            return;
        if (isShader)
            m_shaders[m_profile.strings.intern(parent)].push_back(m_items.size());
        m_items.push_back({.event = id,
                           .call = isShader ? std::nullopt : launchingCall(event, parent),
                           .namesItsParent = !parent.empty()});
    }

    std::optional<size_t> latestCallOf(std::string_view nodeName) const
    {
        return lookUp(m_latestCall, m_profile.strings.find(nodeName));
    }

    /// By name and order in the file, never by time: the GPU runs behind the host.
    std::optional<size_t> launchingCall(const TraceEvent &item, std::string_view parent) const
    {
        if (stripSuffix(parent, callSuffix))
            return latestCallOf(parent);
        // Older builds name no parent, so an item goes to the call before it, if their operators agree.
        if (parent.empty() && m_followsCall && m_nodes[m_calls.back().node].type == item.text(Key::Op))
            return m_calls.size() - 1;
        return std::nullopt;
    }

    /// Gives each call the same number of the items, in order, and says whether that works out.
    bool dealOut(const std::vector<size_t> &items, const std::vector<size_t> &calls)
    {
        if (items.size() % calls.size() != 0)
            return false;
        for (size_t i = 0; i < items.size(); ++i)
            m_items[items[i]].call = calls[i / (items.size() / calls.size())];
        return true;
    }

    /// WebGPU appends all its shaders after the last host event, on a clock that may be offset. So they go by their
    /// order: a node's k-th run of a program belongs to its k-th call. Only where that cannot be is the time asked.
    void linkShaders()
    {
        if (m_shaders.empty())
            return;
        std::unordered_map<StringId, std::vector<size_t>> callsOfNodes;
        for (size_t call = 0; call < m_calls.size(); ++call)
            callsOfNodes[m_events.name[m_calls[call].event]].push_back(call);
        size_t guessed = 0;
        for (const auto &[node, items] : m_shaders) {
            const std::vector<size_t> &calls = callsOfNodes[node];
            std::map<StringId, std::vector<size_t>> programs;
            for (const size_t item : items)
                programs[m_events.name[m_items[item].event]].push_back(item);
            for (const auto &[program, runs] : programs) {
                if (calls.empty() || dealOut(runs, calls))
                    continue;
                guessed += runs.size();
                for (const size_t item : runs)
                    m_items[item].call = callBefore(m_events.start[m_items[item].event], calls);
            }
        }
        if (guessed > 0)
            m_profile.diagnostics.warn(m_file.path(),
                                       fmt::format("{} did not run equally often in each call of their node, so their "
                                                   "steps are estimated from their times.",
                                                   counted(guessed, "shader")));
    }

    /// The first, if none began before.
    size_t callBefore(Nanos time, const std::vector<size_t> &calls) const
    {
        const auto next = std::ranges::upper_bound(calls, time, {},
                                                   [this](size_t call) { return m_events.start[m_calls[call].event]; });
        return next == calls.begin() ? *next : *std::prev(next);
    }

    void addSteps()
    {
        for (const EventId event : m_events.ids()) {
            if (m_events.role[event] == Role::Step)
                m_profile.timeline.steps.push_back({.name = {}, .span = m_events.span(event), .event = event});
        }
        std::ranges::stable_sort(m_profile.timeline.steps, {}, &Step::span);
        for (size_t i = 0; i < m_profile.timeline.steps.size(); ++i)
            m_profile.timeline.steps[i].name = fmt::format("model_run #{}", i);
        const StringId loading = m_profile.strings.find("session_initialization");
        m_profile.timeline.startsCold = loading && hasElement(m_events.name, loading);
    }

    /// Items that name no parent and start before the first step stay on the timeline only.
    void leaveOutStartUpItems()
    {
        if (m_profile.timeline.steps.empty())
            return;
        const Nanos firstStep = m_profile.timeline.steps.front().span.start;
        const auto isStartUp = [&](const Item &item) {
            return !item.namesItsParent && m_events.start[item.event] < firstStep;
        };
        for (const Item &item : m_items) {
            if (isStartUp(item))
                m_events.role[item.event] = Role::Other;
        }
        std::erase_if(m_items, isStartUp);
    }

    /// Places in m_calls, with each parent before its children: by start, then the longer first, then the later in the
    /// file first, since a parent is written after its children.
    std::vector<uint32_t> callsInOrder() const
    {
        std::vector<uint32_t> order(m_calls.size());
        std::iota(order.rbegin(), order.rend(), 0U);
        std::ranges::stable_sort(order, {}, [&](uint32_t call) {
            const EventId event = m_calls[call].event;
            return std::pair(m_events.start[event], -m_events.duration[event]);
        });
        return order;
    }

    /// Gives the layers' sizes.
    Table addLayers(const std::vector<uint32_t> &order, bool isValidJson)
    {
        TableBuilder bytes;
        for (const uint32_t call : order) {
            Node &node = m_nodes[m_calls[call].node];
            if (node.layer)
                continue;
            const auto last = [&](Key key) { return std::string_view(node.last[static_cast<size_t>(key)]); };
            // Invalid JSON suggests unescaped names, in which a backslash is a plain character.
            const bool takesLiteralName = !isValidJson && !node.literalName.empty();
            Layer layer{.name = takesLiteralName ? node.literalName : node.name,
                        .type = node.type,
                        .device = std::string(before(last(Key::Provider), "ExecutionProvider"))};
            layer.inputs = tensorsIn(last(Key::Inputs));
            layer.outputs = tensorsIn(last(Key::Outputs));
            if (!layer.outputs.empty())
                layer.precision = layer.outputs.front().precision;
            setProperties(layer);
            layer.fields = {{"Node index", node.index}, {"Provider", std::string(last(Key::Provider))}};
            node.layer = m_profile.network.layers.add(std::move(layer));
            bytes.addRow();
            bytes.set(col::inputBytes, parseNumber(last(Key::InputBytes)));
            bytes.set(col::outputBytes, parseNumber(last(Key::OutputBytes)));
            // The profile leaves out the weights that a kernel has pre-packed, as CPU MatMul and Gemm do.
            bytes.set(col::weightBytes.labelled("Weights not pre-packed"), parseNumber(last(Key::WeightBytes)));
        }
        return bytes.finish();
    }

    /// The profile's times are whole microseconds, so a child may seem to outlast its container by one.
    bool liesWithin(EventId inner, EventId outer) const
    {
        constexpr Nanos rounding = 1000;
        return m_events.start[inner] < m_events.end(outer) && m_events.end(inner) <= m_events.end(outer) + rounding;
    }

    void addCalls(const std::vector<uint32_t> &order)
    {
        using LayerCost = CallTreeBuilder::LayerCost;
        CallTreeBuilder builder(m_profile);
        m_profile.calls.layers.reserve(order.size());
        builder.reserveOperatorCalls(order.size());

        // Only a node with a subgraph holds others. Nodes that merely overlap ran in parallel.
        std::vector<LayerCallId> layerCalls(m_calls.size());
        IdVector<TrackId, std::vector<uint32_t>> openContainers(m_profile.timeline.tracks.size());
        for (const uint32_t index : order) {
            const Call &call = m_calls[index];
            const Node &node = m_nodes[call.node];
            std::vector<uint32_t> &open = openContainers[m_events.track[call.event]];
            while (!open.empty() && !liesWithin(call.event, m_calls[open.back()].event))
                open.pop_back();
            const LayerCallId parent = open.empty() ? LayerCallId() : layerCalls[open.back()];
            const LayerCost cost = m_items.empty() || call.isOnCpu ? LayerCost::HostTime : LayerCost::DeviceTime;
            layerCalls[index] = builder.addLayerCall(call.event, node.layer, parent, cost);
            // The event gets its layer's name, which differs where that was taken literally.
            if (const NodeId own = m_profile.calls.layers.back().node)
                m_events.name[call.event] = m_profile.calls.nodes[own].name;
            if (isContainer(node.type))
                open.push_back(index);
        }

        for (const uint32_t index : order) {
            const Call &call = m_calls[index];
            builder.addOperatorOfLayer(layerCalls[index], m_profile.strings.intern(m_nodes[call.node].type),
                                       call.shapes);
        }
        for (const Item &item : m_items) {
            if (item.call)
                builder.addItemOfLayer(item.event, layerCalls[*item.call]);
            else
                builder.addItem({.event = item.event});
        }
        builder.finish();
    }

    StringPool m_nodeKeys;
    /// Reused, so that a call allocates nothing.
    std::string m_key;
    IdVector<StringId, Node> m_nodes;
    std::vector<Call> m_calls;
    std::vector<Item> m_items;
    std::unordered_map<StringId, size_t> m_latestCall;
    /// Places in m_items, by the name of the node.
    std::map<StringId, std::vector<size_t>> m_shaders;
    StringPool m_spellings;
    IdVector<StringId, StringId> m_shapes;
    std::map<TrackId, std::string> m_streams;
    std::optional<Span> m_extent;
    size_t m_eventCount = 0;
    size_t m_unknownNodeEvents = 0;
    /// The place in m_calls where the current step began.
    size_t m_firstOfStep = 0;
    /// The latest event that was no device item was a call.
    bool m_followsCall = false;
};

} // namespace

std::vector<Tensor> tensorsIn(std::string_view json)
{
    static const std::map<std::string_view, std::string> names = {
        {"float", "FP32"}, {"float16", "FP16"}, {"bfloat16", "BF16"}, {"double", "FP64"}};
    std::vector<Tensor> tensors;
    for (const Json &entry : Json::parse(json).value_or(Json()).elements()) {
        for (const auto &[type, extents] : entry.members())
            tensors.push_back(
                {.extents = extents.integers(), .precision = lookUp(names, type).value_or(upperCase(type))});
    }
    return tensors;
}

SessionExtras readSessionTrace(const InputFile &file, Profile &profile, const Task &task)
{
    SessionTrace trace(file, profile);
    const JsonFaults faults = trace.read(task);
    return trace.finish(!faults.any());
}

} // namespace layerscope::onnxruntime
