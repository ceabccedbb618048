#include "core/io/protobuf/wiremessage.h"
#include "core/readers/common/devices.h"
#include "core/readers/tensorflow/recording.h"
#include "core/readers/tensorflow/tensorflow.pb.h"
#include "core/support/containers.h"
#include "core/support/limits.h"
#include "core/support/pattern.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <set>

namespace layerscope::tensorflow {

namespace {

Nanos lengthOf(int64_t micros)
{
    return std::clamp<int64_t>(micros, 0, limits::durationNanos / 1000) * 1000;
}

Nanos startOf(const pb::NodeStats &stats)
{
    return std::clamp<int64_t>(stats.all_start_micros(), 0, limits::timeNanos / 1000) * 1000;
}

Tensor tensorOf(const pb::TensorDescription &description)
{
    static const std::map<int, std::string> names = {
        {pb::DT_FLOAT, "FP32"},  {pb::DT_DOUBLE, "FP64"}, {pb::DT_HALF, "FP16"},   {pb::DT_BFLOAT16, "BF16"},
        {pb::DT_INT32, "INT32"}, {pb::DT_INT64, "INT64"}, {pb::DT_BOOL, "BOOL"},   {pb::DT_INT8, "INT8"},
        {pb::DT_QINT8, "INT8"},  {pb::DT_UINT8, "UINT8"}, {pb::DT_QUINT8, "UINT8"}};
    // A reference to a type has that type's number plus 100.
    constexpr int referenceOffset = 100;
    Tensor tensor{.extents = std::vector<int64_t>(),
                  .precision = lookUp(names, description.dtype() % referenceOffset).value_or("")};
    for (const auto &dim : description.shape().dim())
        tensor.extents->push_back(dim.size());
    if (description.allocation_description().requested_bytes())
        tensor.bytes = static_cast<double>(description.allocation_description().requested_bytes());
    return tensor;
}

bool isGpuLane(std::string_view device)
{
    return contains(device, "/stream") || endsWithAny(device, {"/memcpy", "/sync"});
}

std::string gpuOf(std::string_view device)
{
    static const Pattern pattern(R"((?i)gpu:(\d+))");
    const auto match = pattern.search(device);
    return fmt::format("GPU:{}", match ? (*match)[1] : "0");
}

std::string_view taskOf(std::string_view device)
{
    return device.substr(0, std::min(device.rfind('/'), device.size()));
}

/// A label reads `name = Op(input, input)`.
void takeLabel(const std::string &label, Recording::Node &node)
{
    static const Pattern typeAndInputs(R"( = (\w+)\(([^)]*))");
    const auto match = typeAndInputs.search(label);
    if (!match)
        return;
    node.layer.type = (*match)[1];
    node.layer.fields = {{"Label", validUtf8(label)}};
    for (const std::string_view input : split((*match)[2], ", "))
        node.inputs.emplace_back(input);
}

void takeOutputs(const pb::NodeStats &stats, Recording::Node &node)
{
    node.layer.outputs.clear();
    node.outputBytes.reset();
    for (const pb::Output &output : stats.output()) {
        node.layer.outputs.push_back(tensorOf(output.tensor_description()));
        accumulate(node.outputBytes, node.layer.outputs.back().bytes);
    }
}

struct DeviceWork {
    Role role;
    std::string name;
};

/// What a record of a GPU lane stands for. The record's name starts with that of its node.
DeviceWork workOf(std::string_view recordName, std::string_view label, bool isInCopyLane)
{
    static const Pattern copyOrFill(R"(:(?:MEM|Mem)(CPY|cpy|SET|set)(\w*)$)");
    if (const auto match = copyOrFill.search(recordName)) {
        const std::string verb = lowerCase((*match)[1]);
        return {.role = verb == "cpy" ? Role::Memcpy : Role::Memset, .name = fmt::format("Mem{}{}", verb, (*match)[2])};
    }
    if (!label.empty() && isInCopyLane)
        return {.role = Role::Memcpy, .name = std::string(before(label, " "))};
    if (!label.empty())
        return {.role = Role::Kernel, .name = std::string(before(label, " regs:"))};
    for (const std::string_view separator : {"::", ":"}) {
        if (contains(recordName, separator))
            return {.role = Role::Kernel, .name = std::string(after(recordName, separator))};
    }
    return {.role = Role::Kernel, .name = std::string(recordName)};
}

class StepReader
{
public:
    explicit StepReader(Recording &recording) : m_recording(recording), m_profile(recording.profile) {}

    void read(const pb::StepStats &stats)
    {
        std::set<std::string_view> tasks;
        for (const pb::DeviceStats &device : stats.dev_stats()) {
            if (device.device().ends_with("/stream:all"))
                m_gpusWithSummary.insert(gpuOf(device.device()));
            if (device.device().starts_with("/job:") && !isGpuLane(device.device()))
                tasks.insert(taskOf(device.device()));
        }
        m_hasSeveralTasks = tasks.size() > 1;
        for (const pb::DeviceStats &device : stats.dev_stats()) {
            const bool repeatsExecutions = device.device().starts_with("/host:CPU");
            if (isGpuLane(device.device()))
                addLane(device);
            else if (!repeatsExecutions)
                addExecutor(device);
        }
    }

private:
    /// `CPU:0`, or `worker/1/CPU:0` where the step has several tasks.
    std::string shortName(const std::string &device) const
    {
        static const Pattern typeAndNumber(R"(.*?([A-Za-z_]+:\d+))");
        static const Pattern jobAndTask(R"(/job:([^/]*).*?/task:(\d+))");
        const auto match = typeAndNumber.matchWhole(device);
        std::string name = match ? upperCase((*match)[1]) : validUtf8(device);
        if (!m_hasSeveralTasks)
            return name;
        if (const auto job = jobAndTask.search(device))
            return fmt::format("{}/{}/{}", (*job)[1], (*job)[2], name);
        return name;
    }

    void addExecutor(const pb::DeviceStats &device)
    {
        const std::string name = shortName(device.device());
        const TrackId track = m_recording.tracks.of({.name = name + " executor", .group = "Host"});
        for (const pb::NodeStats &stats : device.node_stats()) {
            if (isAnyOf(stats.node_name(), {"_SOURCE", "_SINK"}))
                continue;
            const StringId key = m_recording.keyOf(name, validUtf8(stats.node_name()));
            Recording::Node &node = m_recording.nodes[key];
            const Nanos start = startOf(stats);
            const EventId event =
                m_profile.timeline.events.add(track, m_profile.strings.intern(node.layer.name), Role::Layer, start,
                                              lengthOf(stats.all_end_rel_micros()));
            const Nanos opTime = lengthOf(stats.op_end_rel_micros()) - lengthOf(stats.op_start_rel_micros());
            m_recording.executions.push_back(
                {.event = event, .key = key, .opTime = std::max<Nanos>(0, opTime), .step = step()});
            if (node.layer.type.empty())
                takeLabel(stats.timeline_label(), node);
            if (start >= node.lastStart) {
                node.lastStart = start;
                takeOutputs(stats, node);
            }
        }
    }

    /// A GPU's work is listed in summary lanes and again by stream. To count it once, the streams count only where
    /// there is no summary. `/sync` is the host waiting.
    bool holdsItems(std::string_view lane, const std::string &gpu) const
    {
        if (lane.ends_with("/sync"))
            return false;
        const bool isSummary = endsWithAny(lane, {"/stream:all", "/memcpy"});
        return isSummary == m_gpusWithSummary.contains(gpu);
    }

    void addLane(const pb::DeviceStats &device)
    {
        static const Pattern marks("#[^#]*#");
        const std::string gpu = gpuOf(device.device());
        const bool isCounted = holdsItems(device.device(), gpu);
        Track lane{
            .name = validUtf8(afterLast(device.device(), "/")), .folded = !isCounted, .order = isCounted ? 0 : 1};
        markAsDevice(lane, gpu, 0);
        lane.isAccountedFor = true;
        const TrackId track = m_recording.tracks.of(lane);
        const bool isCopyLane = device.device().ends_with("/memcpy");
        for (const pb::NodeStats &stats : device.node_stats()) {
            const std::string recordName = marks.removeAll(validUtf8(stats.node_name()));
            const DeviceWork work = workOf(recordName, validUtf8(stats.timeline_label()), isCopyLane);
            const Role role = isCounted ? work.role : Role::Other;
            const EventId event = m_profile.timeline.events.add(track, m_profile.strings.intern(work.name), role,
                                                                startOf(stats), lengthOf(stats.all_end_rel_micros()));
            if (isCounted) {
                const StringId key = m_recording.keyOf(gpu, before(recordName, ":"));
                m_recording.items.push_back({.event = event, .key = key, .step = step()});
                m_recording.devicesWithItems.insert(gpu);
            }
        }
    }

    size_t step() const { return m_recording.stepNames.size() - 1; }

    Recording &m_recording;
    Profile &m_profile;
    std::set<std::string> m_gpusWithSummary;
    bool m_hasSeveralTasks = false;
};

// A record of an event file is its length, check bytes, an Event, and more check bytes.
constexpr size_t lengthSize = 8;
constexpr size_t checkSize = 4;
constexpr size_t headerSize = lengthSize + checkSize;

uint64_t littleEndian(std::string_view bytes)
{
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size(); ++i)
        value |= uint64_t(static_cast<uint8_t>(bytes[i])) << (8 * i);
    return value;
}

/// The Event that follows the header: empty if it holds neither a graph nor timings, and none if it is not whole.
std::optional<std::string> readRecord(std::string_view header, BufferedSource &source)
{
    const uint64_t length = littleEndian(header.substr(0, lengthSize));
    // A record's few numbers come before its one payload, so its first bytes tell whether it is worth reading.
    constexpr size_t peekSize = 64;
    const WireMessage start(source.peek(peekSize).substr(0, std::min<uint64_t>(length, peekSize)));
    if (header.size() != headerSize || length > limits::documentBytes)
        return std::nullopt;
    const bool isWanted =
        start[pb::Event::kGraphDefFieldNumber].hasBytes || start[pb::Event::kTaggedRunMetadataFieldNumber].hasBytes;
    std::string record;
    const uint64_t passed = isWanted ? source.append(record, length) : source.skip(length);
    if (passed != length)
        return std::nullopt;
    if (source.skip(checkSize) != checkSize)
        return std::nullopt;
    return record;
}

} // namespace

StringId Recording::keyOf(std::string_view device, std::string_view node)
{
    const StringId key = m_keys.intern(fmt::format("{} {}", device, node));
    if (key.index() == nodes.size())
        nodes.add({.layer = {.name = std::string(node), .device = std::string(device)}});
    return key;
}

void readStep(std::string_view bytes, ProtobufForm form, bool isBare, std::string name, const std::string &file,
              Recording &recording)
{
    pb::RunMetadata metadata;
    if (isBare)
        parseProtobuf(bytes, form, 1, *metadata.mutable_step_stats(), file, recording.profile.diagnostics);
    else
        parseProtobuf(bytes, form, 2, metadata, file, recording.profile.diagnostics);
    recording.stepNames.push_back(std::move(name));
    StepReader(recording).read(metadata.step_stats());
    for (const pb::GraphDef &graph : metadata.partition_graphs()) {
        for (const pb::NodeDef &node : graph.node())
            recording.partitionTypes[node.name()] = validUtf8(node.op());
    }
}

std::vector<GraphNode> readGraph(std::string_view bytes, ProtobufForm form, const std::string &file,
                                 Diagnostics &diagnostics)
{
    pb::GraphDef graph;
    parseProtobuf(bytes, form, 0, graph, file, diagnostics);
    std::vector<GraphNode> nodes;
    for (const pb::NodeDef &node : graph.node())
        nodes.push_back({.name = validUtf8(node.name()),
                         .op = validUtf8(node.op()),
                         .inputs = {node.input().begin(), node.input().end()}});
    return nodes;
}

bool holdsRunMetadata(const InputFile &eventFile, const Task &task)
{
    constexpr uint32_t runMetadataField = 8;
    BufferedSource source(eventFile.open(task));
    while (true) {
        task.check();
        std::string header;
        source.append(header, headerSize);
        const std::optional<std::string> record = header.empty() ? std::nullopt : readRecord(header, source);
        if (!record)
            return false;
        if (WireMessage(*record)[runMetadataField].hasBytes)
            return true;
    }
}

void readEventFile(const InputFile &file, Recording &recording, const Task &task)
{
    Diagnostics &diagnostics = recording.profile.diagnostics;
    BufferedSource source(file.open(task));
    std::string graph;
    while (true) {
        std::string header;
        source.append(header, headerSize);
        if (header.empty())
            break;
        task.report(source.progress());
        const std::optional<std::string> record = readRecord(header, source);
        if (!record) {
            diagnostics.warn(
                file.path(),
                "It ends in a partial record, as a file still being written does; the records before that were read.");
            break;
        }
        if (record->empty())
            continue;
        pb::Event event;
        parseProtobuf(*record, ProtobufForm::Binary, 0, event, file.path(), diagnostics);
        if (event.has_graph_def())
            graph = event.graph_def();
        if (event.has_tagged_run_metadata())
            readStep(event.tagged_run_metadata().run_metadata(), ProtobufForm::Binary, false,
                     validUtf8(event.tagged_run_metadata().tag()), file.path(), recording);
    }
    file.warnIfEndedEarly(source, diagnostics);
    if (!graph.empty())
        recording.graph = readGraph(graph, ProtobufForm::Binary, file.path(), diagnostics);
}

} // namespace layerscope::tensorflow
