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
    static const std::map<int, std::string> names = {{1, "FP32"},  {2, "FP64"},  {19, "FP16"}, {14, "BF16"},
                                                     {3, "INT32"}, {9, "INT64"}, {10, "BOOL"}, {6, "INT8"},
                                                     {11, "INT8"}, {4, "UINT8"}, {12, "UINT8"}};
    Tensor tensor{.extents = std::vector<int64_t>(),
                  .precision = lookUp(names, description.dtype() % 100).value_or("")};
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

class StepReader
{
public:
    StepReader(const pb::StepStats &stats, Recording &recording) : m_recording(recording), m_profile(recording.profile)
    {
        std::set<std::string_view> tasks;
        for (const pb::DeviceStats &device : stats.dev_stats()) {
            if (device.device().ends_with("/stream:all"))
                m_hasAllStreams.insert(gpuOf(device.device()));
            if (device.device().starts_with("/job:") && !isGpuLane(device.device()))
                tasks.insert(taskOf(device.device()));
        }
        m_hasTasks = tasks.size() > 1;
        for (const pb::DeviceStats &device : stats.dev_stats()) {
            if (isGpuLane(device.device()))
                addLane(device);
            else if (!device.device().starts_with("/host:CPU"))
                addExecutor(device); // That one repeats the executions.
        }
    }

private:
    std::string shortName(const std::string &device) const
    {
        static const Pattern pattern(R"(.*?([A-Za-z_]+:\d+))");
        static const Pattern task(R"(/job:([^/]*).*?/task:(\d+))");
        const auto match = pattern.matchWhole(device);
        const auto job = m_hasTasks ? task.search(device) : std::nullopt;
        return (job ? fmt::format("{}/{}/", (*job)[1], (*job)[2]) : "") +
               (match ? upperCase((*match)[1]) : validUtf8(device));
    }

    void addExecutor(const pb::DeviceStats &device)
    {
        static const Pattern labelled(R"( = (\w+)\(([^)]*))");
        const std::string name = shortName(device.device());
        const TrackId track = m_recording.tracks.of({name + " executor", "Host"});
        for (const pb::NodeStats &stats : device.node_stats()) {
            if (isAnyOf(stats.node_name(), {"_SOURCE", "_SINK"}))
                continue;
            const StringId key = m_recording.keyOf(name, validUtf8(stats.node_name()));
            Recording::Node &node = m_recording.nodes[key];
            const EventId event =
                m_profile.timeline.events.add(track, m_profile.strings.intern(node.layer.name), Role::Layer,
                                              startOf(stats), lengthOf(stats.all_end_rel_micros()));
            m_recording.executions.push_back(
                {event, key,
                 std::max<Nanos>(0, lengthOf(stats.op_end_rel_micros()) - lengthOf(stats.op_start_rel_micros())),
                 step()});
            if (const auto match = node.layer.type.empty() ? labelled.search(stats.timeline_label()) : std::nullopt) {
                node.layer.type = (*match)[1];
                node.layer.fields = {{"Label", validUtf8(stats.timeline_label())}};
                for (const std::string_view input : split((*match)[2], ", "))
                    node.inputs.emplace_back(input);
            }
            if (startOf(stats) < node.lastStart)
                continue;
            node.lastStart = startOf(stats);
            node.layer.outputs.clear();
            node.outputBytes.reset();
            for (const pb::Output &output : stats.output())
                accumulate(node.outputBytes,
                           node.layer.outputs.emplace_back(tensorOf(output.tensor_description())).bytes);
        }
    }

    void addLane(const pb::DeviceStats &device)
    {
        static const Pattern marks("#[^#]*#");
        static const Pattern copy(R"(:(?:MEM|Mem)(CPY|cpy|SET|set)(\w*)$)");
        const std::string gpu = gpuOf(device.device());
        const bool isSummary = endsWithAny(device.device(), {"/stream:all", "/memcpy"});
        const bool holdsItems = !device.device().ends_with("/sync") && isSummary == m_hasAllStreams.contains(gpu);
        Track lane{.name = validUtf8(afterLast(device.device(), "/")), .folded = !holdsItems, .order = !holdsItems};
        markAsDevice(lane, gpu, 0);
        const TrackId track = m_recording.tracks.of(lane);
        for (const pb::NodeStats &stats : device.node_stats()) {
            const std::string text = marks.removeAll(validUtf8(stats.node_name()));
            const std::string label = validUtf8(stats.timeline_label());
            Role role = Role::Kernel;
            std::string name(contains(text, "::") ? after(text, "::") : contains(text, ":") ? after(text, ":") : text);
            if (const auto match = copy.search(text)) {
                role = lowerCase((*match)[1]) == "cpy" ? Role::Memcpy : Role::Memset;
                name = fmt::format("Mem{}{}", lowerCase((*match)[1]), (*match)[2]);
            } else if (!label.empty()) {
                role = device.device().ends_with("/memcpy") ? Role::Memcpy : Role::Kernel;
                name = before(label, role == Role::Memcpy ? " " : " regs:");
            }
            const EventId event =
                m_profile.timeline.events.add(track, m_profile.strings.intern(name), holdsItems ? role : Role::Other,
                                              startOf(stats), lengthOf(stats.all_end_rel_micros()));
            if (holdsItems) {
                m_recording.items.push_back({event, m_recording.keyOf(gpu, before(text, ":")), step()});
                m_recording.devicesWithItems.insert(gpu);
            }
        }
    }

    size_t step() const { return m_recording.stepNames.size() - 1; }

    Recording &m_recording;
    Profile &m_profile;
    std::set<std::string> m_hasAllStreams;
    bool m_hasTasks = false;
};

} // namespace

StringId Recording::keyOf(std::string_view device, std::string_view node)
{
    const StringId key = m_keys.intern(fmt::format("{} {}", device, node));
    if (key.index() == nodes.size())
        nodes.add({{.name = std::string(node), .device = std::string(device)}});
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
    const StepReader reader(metadata.step_stats(), recording);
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
        nodes.push_back({validUtf8(node.name()), validUtf8(node.op()), {node.input().begin(), node.input().end()}});
    return nodes;
}

void readEventFile(const InputFile &file, Recording &recording, const Task &task)
{
    constexpr size_t headerSize = 12;
    constexpr size_t checkSize = 4;
    Diagnostics &diagnostics = recording.profile.diagnostics;
    BufferedSource source(file.open());
    std::string graph;
    bool isWhole = true;
    for (std::string header; isWhole && source.append(header, headerSize) > 0; header.clear()) {
        task.report(source.progress());
        uint64_t length = 0;
        for (size_t i = std::min<size_t>(header.size(), 8); i-- > 0;)
            length = length << 8 | static_cast<uint8_t>(header[i]);
        isWhole = header.size() == headerSize && length <= limits::documentBytes;
        // A record's few numbers come before its one payload, so its first bytes tell whether it is worth reading.
        const WireMessage start(source.peek(64).substr(0, std::min<uint64_t>(length, 64)));
        std::string record;
        if (isWhole)
            isWhole = (start[4].hasBytes || start[8].hasBytes ? source.append(record, length) : source.skip(length)) ==
                          length &&
                      source.skip(checkSize) == checkSize;
        if (!isWhole || record.empty())
            continue;
        pb::Event event;
        parseProtobuf(record, ProtobufForm::Binary, 0, event, file.path(), diagnostics);
        if (event.has_graph_def())
            graph = event.graph_def();
        if (event.has_tagged_run_metadata())
            readStep(event.tagged_run_metadata().run_metadata(), ProtobufForm::Binary, false,
                     validUtf8(event.tagged_run_metadata().tag()), file.path(), recording);
    }
    if (!isWhole)
        diagnostics.warn(
            file.path(),
            "It ends in a partial record, as a file still being written does; the records before that were read.");
    file.warnIfEndedEarly(source, diagnostics);
    if (!graph.empty())
        recording.graph = readGraph(graph, ProtobufForm::Binary, file.path(), diagnostics);
}

} // namespace layerscope::tensorflow
