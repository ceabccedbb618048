#include "core/readers/mediapipe/log.h"

#include "core/io/protobuf/protobuf.h"
#include "core/io/protobuf/wiremessage.h"
#include "core/model/builders.h"
#include "core/readers/mediapipe/mediapipe.pb.h"
#include "core/support/errors.h"
#include "core/support/limits.h"
#include "core/support/pattern.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <algorithm>

namespace layerscope::mediapipe {

namespace {

Record::Kind kindOf(pb::EventType type)
{
    using enum Record::Kind;
    if (type == pb::PROCESS)
        return Process;
    if (type == pb::OPEN || type == pb::CLOSE)
        return Lifecycle;
    if (type >= pb::NOT_READY && type <= pb::READY_FOR_CLOSE)
        return Scheduler;
    if (type == pb::THROTTLED || type == pb::UNTHROTTLED)
        return Throttle;
    if (type == pb::PACKET_QUEUED)
        return Queued;
    return Other;
}

/// Times count from their trace's base time. Each part is held to half the limit, so that the sum stays within it.
Nanos timeOf(const pb::GraphTrace &trace, int64_t offsetMicros)
{
    constexpr int64_t mostMicros = limits::timeNanos / 1000 / 2;
    const int64_t base = std::clamp<int64_t>(trace.base_time(), -mostMicros, mostMicros);
    return (base + std::clamp(offsetMicros, -mostMicros, mostMicros)) * 1000;
}

void keepEarlier(std::optional<Nanos> &time, Nanos other)
{
    if (!time || other < *time)
        time = other;
}

void addQueueSamples(const pb::GraphTrace &trace, const pb::Record &source, Record &record)
{
    for (const pb::Packet &packet : source.input_trace()) {
        Record::QueueSample sample{.stream = packet.stream_id(), .time = std::nullopt, .size = packet.event_data()};
        if (packet.has_finish_time())
            sample.time = timeOf(trace, packet.finish_time());
        else if (source.has_start_time())
            sample.time = timeOf(trace, source.start_time());
        record.queues.push_back(sample);
    }
}

void addPackets(const pb::GraphTrace &trace, const pb::Record &source, Record &record)
{
    if (record.kind == Record::Kind::Queued) {
        addQueueSamples(trace, source, record);
    } else {
        for (const pb::Packet &packet : source.input_trace())
            record.inputs.emplace_back(packet.stream_id(), packet.packet_timestamp());
    }
    for (const pb::Packet &packet : source.output_trace())
        record.outputs.emplace_back(packet.stream_id(), packet.packet_timestamp());
}

class FileReader
{
public:
    FileReader(const pb::GraphProfile &message, Log &log, Profile &profile)
        : m_message(message), m_log(log), m_profile(profile)
    {
        for (const pb::Config::Node &node : message.config().node())
            m_names.push_back(node.name().empty() ? node.calculator() : node.name());
        for (const pb::GraphTrace &trace : message.graph_trace()) {
            m_names.resize(std::max<size_t>(m_names.size(), trace.calculator_name_size()));
            std::ranges::copy(trace.calculator_name(), m_names.begin());
            if (std::cmp_greater(trace.stream_name_size(), log.streams.size()))
                log.streams.assign(trace.stream_name().begin(), trace.stream_name().end());
        }
    }

    void read()
    {
        m_log.files.emplace_back();
        for (const pb::GraphTrace &trace : m_message.graph_trace())
            addRecords(trace);
        for (const pb::CalculatorProfile &entry : m_message.calculator_profiles()) {
            Histogram &sum = m_log.histograms[m_profile.strings.intern(validUtf8(entry.name()))];
            for (const int64_t count : entry.process_runtime().count())
                sum.calls += static_cast<double>(count);
            sum.totalMicros += static_cast<double>(entry.process_runtime().total());
            if (entry.has_open_runtime())
                sum.openMicros = std::max(sum.openMicros, Number(entry.open_runtime()));
            if (entry.has_close_runtime())
                sum.closeMicros = std::max(sum.closeMicros, Number(entry.close_runtime()));
        }
        if (m_profile.network.graph.vertices.empty())
            addGraph(m_message.config());
    }

private:
    StringId nameOf(int32_t node)
    {
        constexpr int32_t graphItself = -1;
        if (node == graphItself)
            return {};
        if (node < 0 || node >= std::ssize(m_names) || m_names[node].empty())
            return m_profile.strings.intern(fmt::format("node {}", node));
        return m_profile.strings.intern(validUtf8(m_names[node]));
    }

    /// Without its times and packets.
    Record newRecord(const pb::Record &source)
    {
        return {.kind = kindOf(source.event_type()),
                .typeName = pb::EventType_Name(source.event_type()),
                .calculator = nameOf(source.node_id()),
                .node = source.node_id(),
                .thread = source.thread_id(),
                .frame = source.input_timestamp(),
                .start = std::nullopt,
                .finish = std::nullopt};
    }

    void addRecords(const pb::GraphTrace &trace)
    {
        std::vector<Record> &records = m_log.files.back();
        // With instant events, each packet of a call has a record to itself. Those are merged by node and frame.
        const bool hasInstantEvents = m_message.config().profiler_config().trace_log_instant_events();
        std::map<std::pair<int32_t, int64_t>, size_t> placeOfCall;
        const auto takeTime = [&](std::optional<Nanos> &earliest, int64_t offsetMicros) {
            const Nanos time = timeOf(trace, offsetMicros);
            extend(m_log.extent, {time, time});
            keepEarlier(earliest, time);
        };
        for (const pb::Record &source : trace.calculator_trace()) {
            ++m_log.recordCount;
            size_t place = records.size();
            if (hasInstantEvents && source.event_type() == pb::PROCESS) {
                const auto [entry, isNew] =
                    placeOfCall.try_emplace({source.node_id(), source.input_timestamp()}, place);
                place = entry->second;
            }
            if (place == records.size())
                records.push_back(newRecord(source));
            Record &record = records[place];
            if (source.has_start_time())
                takeTime(record.start, source.start_time());
            if (source.has_finish_time())
                takeTime(record.finish, source.finish_time());
            addPackets(trace, source, record);
        }
    }

    void addGraph(const pb::Config &config)
    {
        GraphBuilder graph(m_profile.network.graph);
        const auto streamOf = [](const std::string &text) { return validUtf8(afterLast(text, ":")); };
        for (int node = 0; node < config.node_size(); ++node) {
            const StringId name = nameOf(node);
            m_log.classes[name] = validUtf8(config.node(node).calculator());
            graph.addVertex(std::string(m_profile.strings[name]), Ref::toOperator(m_profile.id, name));
            for (const std::string &stream : config.node(node).output_stream())
                graph.write(node, streamOf(stream));
        }
        for (const std::string &stream : config.input_stream())
            graph.write(graph.addVertex(streamOf(stream)), streamOf(stream));
        for (int node = 0; node < config.node_size(); ++node) {
            for (const std::string &stream : config.node(node).input_stream())
                graph.read(node, {streamOf(stream)});
        }
        if (config.has_num_threads())
            m_profile.addFact("Graph", "Threads", std::to_string(config.num_threads()));
        if (config.has_max_queue_size())
            m_profile.addFact("Graph", "Longest queue", std::to_string(config.max_queue_size()));
    }

    const pb::GraphProfile &m_message;
    Log &m_log;
    Profile &m_profile;
    Names m_names;
};

} // namespace

Log readLog(const std::vector<InputFile> &files, Profile &profile, const Task &task)
{
    Log log;
    std::optional<FileError> firstFailure;
    for (const InputFile &file : files) {
        try {
            const std::string bytes = file.readAll(profile.diagnostics, task);
            pb::GraphProfile message;
            if (firstTextField(bytes).empty())
                parseProtobuf(bytes, ProtobufForm::Binary, 0, message, file.path(), profile.diagnostics);
            else
                parseProtobuf(bytes, ProtobufForm::Text, 1, message, file.path(), profile.diagnostics);
            if (message.graph_trace().empty() && message.calculator_profiles().empty())
                throw FileError(file.path(), "it holds no whole interval of calls or histograms.");
            FileReader(message, log, profile).read();
        } catch (const FileError &failure) {
            profile.diagnostics.warn(failure.file(), "Not used: " + failure.cause());
            if (!firstFailure)
                firstFailure = failure;
        }
    }
    if (log.files.empty()) {
        LAYERSCOPE_ASSERT(firstFailure.has_value()); // A run has at least one file.
        throw FileError(*firstFailure);
    }
    return log;
}

std::optional<int64_t> baseTimeOf(const InputFile &file)
{
    static const Pattern inText(R"(base_time\s*:\s*(-?\d+))");
    std::string head;
    file.open()->append(head, limits::mebibyte);
    if (!firstTextField(head).empty()) {
        if (const auto match = inText.search(head))
            return parseInteger((*match)[1]);
        if (contains(head, "graph_trace"))
            return 0;
        return std::nullopt;
    }
    const auto traces = WireMessage(head).all(pb::GraphProfile::kGraphTraceFieldNumber);
    if (traces.empty())
        return std::nullopt;
    return WireMessage(traces.front().bytes)[pb::GraphTrace::kBaseTimeFieldNumber].integer();
}

} // namespace layerscope::mediapipe
