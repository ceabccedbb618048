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
    return type == pb::PROCESS                                    ? Process
           : type == pb::OPEN || type == pb::CLOSE                ? Lifecycle
           : type >= pb::NOT_READY && type <= pb::READY_FOR_CLOSE ? Scheduler
           : type == pb::THROTTLED || type == pb::UNTHROTTLED     ? Throttle
           : type == pb::PACKET_QUEUED                            ? Queued
                                                                  : Other;
}

std::optional<Nanos> timeOf(bool isPresent, int64_t base, int64_t offset)
{
    constexpr int64_t most = limits::timeNanos / 2000;
    return isPresent ? std::optional((std::clamp(base, -most, most) + std::clamp(offset, -most, most)) * 1000)
                     : std::nullopt;
}

void lower(std::optional<Nanos> &time, std::optional<Nanos> other)
{
    time = time && other ? std::min(time, other) : time ? time : other;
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
        if (node == -1)
            return {};
        return m_profile.strings.intern(node >= 0 && node < std::ssize(m_names) && !m_names[node].empty()
                                            ? validUtf8(m_names[node])
                                            : fmt::format("node {}", node));
    }

    void addRecords(const pb::GraphTrace &trace)
    {
        std::vector<Record> &records = m_log.files.back();
        const bool merges = m_message.config().profiler_config().trace_log_instant_events();
        std::map<std::pair<int32_t, int64_t>, size_t> calls;
        for (const pb::Record &source : trace.calculator_trace()) {
            ++m_log.recordCount;
            const auto start = timeOf(source.has_start_time(), trace.base_time(), source.start_time());
            const auto finish = timeOf(source.has_finish_time(), trace.base_time(), source.finish_time());
            for (const auto &time : {start, finish}) {
                if (time)
                    extend(m_log.extent, {*time, *time});
            }
            const size_t place =
                merges && source.event_type() == pb::PROCESS
                    ? calls.try_emplace({source.node_id(), source.input_timestamp()}, records.size()).first->second
                    : records.size();
            if (place == records.size())
                records.push_back({kindOf(source.event_type()), pb::EventType_Name(source.event_type()),
                                   nameOf(source.node_id()), source.node_id(), source.thread_id(),
                                   source.input_timestamp(), start, finish});
            Record &record = records[place];
            lower(record.start, start);
            lower(record.finish, finish);
            for (const pb::Packet &packet : source.input_trace()) {
                if (record.kind == Record::Kind::Queued)
                    record.queues.push_back(
                        {packet.stream_id(),
                         packet.has_finish_time() ? timeOf(true, trace.base_time(), packet.finish_time()) : start,
                         packet.event_data()});
                else
                    record.inputs.emplace_back(packet.stream_id(), packet.packet_timestamp());
            }
            for (const pb::Packet &packet : source.output_trace())
                record.outputs.emplace_back(packet.stream_id(), packet.packet_timestamp());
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
            const bool isText = !firstTextField(bytes).empty();
            pb::GraphProfile message;
            parseProtobuf(bytes, isText ? ProtobufForm::Text : ProtobufForm::Binary, isText ? 1 : 0, message,
                          file.path(), profile.diagnostics);
            if (message.graph_trace().empty() && message.calculator_profiles().empty())
                throw FileError(file.path(), "it holds no whole interval of calls or histograms.");
            FileReader(message, log, profile).read();
        } catch (const FileError &failure) {
            profile.diagnostics.warn(failure.file(), "Not used: " + failure.cause());
            firstFailure = firstFailure.value_or(failure);
        }
    }
    if (log.files.empty())
        throw FileError(*firstFailure);
    return log;
}

std::optional<int64_t> baseTimeOf(const InputFile &file)
{
    static const Pattern inText(R"(base_time\s*:\s*(-?\d+))");
    std::string head;
    file.open()->append(head, limits::mebibyte);
    if (!firstTextField(head).empty()) {
        const auto match = inText.search(head);
        return match                           ? parseInteger((*match)[1])
               : contains(head, "graph_trace") ? std::optional<int64_t>(0)
                                               : std::nullopt;
    }
    const auto traces = WireMessage(head).all(1);
    return traces.empty() ? std::nullopt : std::optional(WireMessage(traces.front().bytes)[1].integer());
}

} // namespace layerscope::mediapipe
