#include "core/readers/onnxruntime/session.h"

#include "core/io/json.h"
#include "core/model/builders.h"
#include "core/readers/trace/nesting.h"
#include "core/readers/trace/tracestore.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <fmt/format.h>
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

bool isContainer(std::string_view type)
{
    return isAnyOf(
        type, {"If", "Loop", "Scan", "SequenceMap", "BeamSearch", "GreedySearch", "Sampling", "WhisperBeamSearch"});
}

class Session : public TraceStore
{
public:
    Session(const InputFile &file, Profile &profile)
        : TraceStore(file, {keyNames, "cat", {{"name", "args", true}}, true}, profile)
    {}

    void finish(bool isValidJson)
    {
        if (m_calls.empty())
            throw FileError(m_file.path(), "the profile holds no node call: run the session before end_profiling().");
        if (m_eventCount >= eventLimit)
            m_profile.diagnostics.warn(
                m_file.path(),
                "ONNX Runtime stops recording at 1,000,000 events, so the last step is probably incomplete.");
        if (m_strangers)
            m_profile.diagnostics.warn(m_file.path(), "The timeline alone has " + counted(m_strangers, "node event") +
                                                          " of an unknown kind.");
        finishTimeline();
        for (const auto &[track, stream] : m_streams) {
            markAsDevice(m_profile.tracks[track], "GPU", 0);
            m_profile.tracks[track].name = "Stream " + stream;
        }
        m_profile.eventCount = m_eventCount;
        m_profile.duration = m_extent->length();
        addSteps();
        // By start, longer first, later in the file first: parents are written after their children.
        std::vector<uint32_t> order(m_calls.size());
        std::iota(order.rbegin(), order.rend(), 0U);
        std::ranges::stable_sort(order, {}, [&](uint32_t call) {
            return std::pair(m_events.start[m_calls[call].event], -m_events.duration[m_calls[call].event]);
        });
        addLayers(order, isValidJson);
        addCalls(order);
    }

private:
    struct Node {
        std::string name;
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
        Nanos device = 0;
        Nanos kernels = 0;
    };
    struct Item {
        EventId event;
        std::optional<size_t> call;
        bool namesItsParent;
    };

    void handle(const TraceEvent &event) override
    {
        if (event.phase != 'X' || !hasTime(event))
            return;
        ++m_eventCount;
        extend(m_extent, {*event.time, *event.time + event.duration});
        if (event.category == "Kernel" || (event.category == "Api" && !event.text(Key::CacheKey).empty()))
            return addItem(event);
        m_followsCall = event.category == "Node" && event.name.ends_with(callSuffix);
        if (m_followsCall)
            return addCall(event);
        m_strangers += event.category == "Node" && !endsWithAny(event.name, {"_fence_before", "_fence_after"});
        const Role role = event.category != "Session" ? Role::Other
                          : event.name == "model_run" ? Role::Step
                                                      : Role::Annotation;
        add(event, lane(event.pid, event.tid), role, event.name);
        m_firstOfStep = role == Role::Step ? m_calls.size() : m_firstOfStep;
    }

    void addCall(const TraceEvent &event)
    {
        std::string_view name = event.name;
        std::string_view literalName = event.literalName;
        stripSuffix(name, callSuffix);
        stripSuffix(literalName, callSuffix);
        const std::string_view type = event.text(Key::Op);
        const std::string_view index =
            event.text(Key::NodeIndex).empty() ? event.text(Key::GraphIndex) : event.text(Key::NodeIndex);
        const std::string unnamed = name.empty() ? fmt::format("{}_{}", type, m_calls.size() - m_firstOfStep) : "";
        name = name.empty() ? unnamed : name;
        const StringId key =
            m_nodeKeys.intern(m_key.assign(name).append(1, '\0').append(type).append(1, '\0').append(index));
        if (key.index() == m_nodes.size())
            m_nodes.add({std::string(name), std::string(literalName), std::string(type), std::string(index)});
        if (Node &node = m_nodes[key]; *event.time >= node.lastStart) {
            node.lastStart = *event.time;
            for (std::string &text : node.last)
                text.clear();
            for (const TraceEvent::Argument &argument : event.arguments)
                node.last[argument.key] = argument.value;
        }
        const EventId id = add(event, lane(event.pid, event.tid), Role::Layer, name);
        m_latestCall[m_events.name[id]] = m_calls.size();
        m_calls.push_back({id, key, shapesOf(event.text(Key::Inputs)),
                           event.text(Key::Provider).empty() || event.text(Key::Provider) == "CPUExecutionProvider"});
    }

    StringId shapesOf(std::string_view json)
    {
        const StringId spelling = m_spellings.intern(json);
        if (spelling.index() == m_shapes.size()) {
            Names lists;
            for (const Tensor &tensor : tensorsIn(json))
                lists.push_back(fmt::format("[{}]", fmt::join(*tensor.extents, ",")));
            m_shapes.add(json.empty() ? StringId() : m_profile.strings.intern("[" + join(lists, ",") + "]"));
        }
        return m_shapes[spelling];
    }

    void addItem(const TraceEvent &event)
    {
        const bool isShader = event.category == "Api";
        const std::string_view name = isShader ? afterLast(event.name, "&") : event.name;
        std::string_view parent = isShader ? before(event.name, "&") : event.text(Key::Parent);

        const Role role = parent == "session_initialization" ? Role::Other : itemRoleOf(name);
        const TrackId track = lane("GPU", event.text(Key::Stream));
        m_streams.try_emplace(track, event.text(Key::Stream));
        Item item{add(event, track, role, name), {}, !parent.empty()};
        if (isShader || stripSuffix(parent, callSuffix))
            item.call = lookUp(m_latestCall, m_profile.strings.find(parent));
        else if (parent.empty() && m_followsCall && m_nodes[m_calls.back().node].type == event.text(Key::Op))
            item.call = m_calls.size() - 1;
        if (role != Role::Other)
            m_items.push_back(item);
    }

    void addSteps()
    {
        for (const EventId event : m_events.ids()) {
            if (m_events.role[event] == Role::Step)
                m_profile.steps.push_back({"", m_events.span(event), event});
        }
        std::ranges::stable_sort(m_profile.steps, {}, &Step::span);
        for (size_t i = 0; i < m_profile.steps.size(); ++i)
            m_profile.steps[i].name = fmt::format("model_run #{}", i);
        std::erase_if(m_items, [&](const Item &item) {
            const bool isStartUp = !item.namesItsParent && !m_profile.steps.empty() &&
                                   m_events.start[item.event] < m_profile.steps.front().span.start;
            if (isStartUp)
                m_events.role[item.event] = Role::Other;
            return isStartUp;
        });
    }

    void addLayers(const std::vector<uint32_t> &order, bool isValidJson)
    {
        std::array<std::vector<Value>, 3> bytes;
        for (const uint32_t call : order) {
            Node &node = m_nodes[m_calls[call].node];
            if (node.layer)
                continue;
            const auto last = [&](Key key) { return std::string_view(node.last[static_cast<size_t>(key)]); };
            Layer layer{.name = isValidJson || node.literalName.empty() ? node.name : node.literalName,
                        .type = node.type,
                        .device = std::string(before(last(Key::Provider), "ExecutionProvider"))};
            layer.inputs = tensorsIn(last(Key::Inputs));
            layer.outputs = tensorsIn(last(Key::Outputs));
            layer.precision = layer.outputs.empty() ? "" : layer.outputs.front().precision;
            layer.inserted = isAnyOf(layer.type, {"ReorderInput", "ReorderOutput", "MemcpyFromHost", "MemcpyToHost"});
            layer.movesData = layer.inserted || isAnyOf(layer.type, {"Transpose", "Cast"});
            layer.fields = {{"Node index", node.index}, {"Provider", std::string(last(Key::Provider))}};
            node.layer = m_profile.layers.add(std::move(layer));
            bytes[0].emplace_back(parseNumber(last(Key::InputBytes)));
            bytes[1].emplace_back(parseNumber(last(Key::OutputBytes)));
            bytes[2].emplace_back(parseNumber(last(Key::WeightBytes)));
        }
        m_profile.layerMeasures.rowCount = m_profile.layers.size();
        constexpr std::array specs = {col::inputBytes, col::outputBytes, col::weightBytes};
        for (size_t i = 0; i < specs.size(); ++i)
            m_profile.layerMeasures.add(specs[i], std::move(bytes[i]));
    }

    void addCalls(const std::vector<uint32_t> &order)
    {
        for (const Item &item : m_items) {
            if (!item.call)
                continue;
            addTime(m_calls[*item.call].device, m_events.duration[item.event]);
            addTime(m_calls[*item.call].kernels,
                    m_events.role[item.event] == Role::Kernel ? m_events.duration[item.event] : 0);
        }
        NodeMerger nodes(m_profile);
        Parents parents(m_events.size());
        IdVector<TrackId, EventId> containers(m_profile.tracks.size());
        for (const uint32_t call : order) {
            const EventId event = m_calls[call].event;
            constexpr Nanos rounding = 1000;
            EventId &top = containers[m_events.track[event]];
            while (top &&
                   (m_events.start[event] >= m_events.end(top) || m_events.end(event) > m_events.end(top) + rounding))
                top = parents[top];
            parents[event] = top;
            const Node &node = m_nodes[m_calls[call].node];
            const NodeId above = top ? m_events.node[top] : NodeId();
            const NodeId own = nodes.layer(above, node.layer);
            m_events.node[event] = own ? own : nodes.layer({}, node.layer);
            m_events.name[event] = m_profile.nodes[m_events.node[event]].name;
            if (isContainer(node.type))
                top = event;
        }
        const IdVector<EventId, Nanos> self = selfTimes(m_events, parents);
        const auto operatorNode = [&](const Call &call) {
            return nodes.child(m_events.node[call.event], NodeKind::Operator,
                               m_profile.strings.intern(m_nodes[call.node].type));
        };
        m_profile.layerCalls.reserve(order.size());
        m_profile.operatorCalls.reserve(order.size());
        for (const uint32_t index : order) {
            const Call &call = m_calls[index];
            const Node &node = m_nodes[call.node];
            m_profile.layerCalls.push_back({call.event, node.layer, m_events.node[call.event],
                                            m_items.empty() || call.isOnCpu ? self[call.event] : call.device,
                                            self[call.event], call.device, call.device});
            m_profile.operatorCalls.push_back({call.event, m_profile.strings.intern(node.type), operatorNode(call),
                                               call.shapes, self[call.event], call.device, call.device, call.kernels});
        }
        for (const Item &item : m_items) {
            m_profile.itemCalls.push_back({item.event, item.call ? m_calls[*item.call].event : EventId()});
            if (item.call)
                m_events.node[item.event] =
                    nodes.child(operatorNode(m_calls[*item.call]), NodeKind::DeviceItem, m_events.name[item.event]);
        }
    }

    StringPool m_nodeKeys;
    std::string m_key;
    IdVector<StringId, Node> m_nodes;
    std::vector<Call> m_calls;
    std::vector<Item> m_items;
    std::unordered_map<StringId, size_t> m_latestCall;
    StringPool m_spellings;
    IdVector<StringId, StringId> m_shapes;
    std::map<TrackId, std::string> m_streams;
    std::optional<Span> m_extent;
    size_t m_eventCount = 0;
    size_t m_strangers = 0;
    size_t m_firstOfStep = 0;
    bool m_followsCall = false;
};

} // namespace

void readSession(const InputFile &file, Profile &profile, const Task &task)
{
    Session session(file, profile);
    session.finish(session.read(task));
}

} // namespace layerscope::onnxruntime
