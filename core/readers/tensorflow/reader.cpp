#include "core/readers/reader.h"
#include "core/io/protobuf/wiremessage.h"
#include "core/readers/tensorflow/recording.h"
#include "core/support/errors.h"
#include "core/support/pattern.h"
#include "core/support/text.h"

#include <algorithm>

namespace layerscope::tensorflow {

namespace {

enum class Kind : uint8_t { Metadata, StepStats, Events, XSpace, Graph, OpLog, DebugInfo };

bool isName(const WireMessage::Field &field)
{
    return !field.bytes.empty() && std::ranges::none_of(field.bytes, [](char c) { return c >= 0 && c < ' '; });
}

/// Binary messages have no signature, so they are told apart by the shape of their first field.
std::optional<Kind> kindOfBinary(std::string_view head)
{
    const auto first = WireMessage(head).next();
    if (!first || first->number != 1 || !first->hasBytes)
        return std::nullopt;
    if (isName(*first) && first->bytes.ends_with(".py"))
        return Kind::DebugInfo;
    const WireMessage inner(first->bytes);
    const std::vector<WireMessage::Field> ones = inner.all(1);
    const WireMessage::Field one = ones.empty() ? WireMessage::Field() : ones.front();
    if (!one.hasBytes)
        return isName(inner[2]) && (inner[2].bytes.starts_with('/') || inner[3].hasBytes || inner[6].hasBytes)
                   ? std::optional(Kind::XSpace)
                   : std::nullopt;
    if (one.bytes.starts_with('\n'))
        return WireMessage(one.bytes)[1].bytes.starts_with('/') ? std::optional(Kind::Metadata) : std::nullopt;
    if (!isName(one))
        return std::nullopt;
    if (one.bytes.starts_with('/') && contains(one.bytes, ":"))
        return Kind::StepStats;
    static const Pattern opName(R"([A-Z_]\w*)");
    if (inner[2].hasBytes)
        return opName.matchWhole(inner[2].bytes) && !inner[2].bytes.ends_with("Calculator") ? std::optional(Kind::Graph)
                                                                                            : std::nullopt;
    return inner[4].hasBytes || inner[3].hasBytes || inner[2].number ? std::optional(Kind::OpLog) : std::nullopt;
}

ProtobufForm formOf(std::string_view bytes)
{
    if (kindOfBinary(bytes.substr(0, size_t(64) << 10)))
        return ProtobufForm::Binary;
    return startsWithAny(trimmed(bytes), {"{", "\""}) ? ProtobufForm::Json : ProtobufForm::Text;
}

void readSingleStep(const RunFile &source, Recording &recording, const Task &task)
{
    std::string bytes = source.file.readAll(recording.profile.diagnostics, task);
    const ProtobufForm form = formOf(bytes);
    // Users pass MessageToJson through json.dump, which wraps it in a string.
    if (form == ProtobufForm::Json && trimmed(bytes).starts_with('"')) {
        std::string_view inside = trimmed(bytes).substr(1);
        if (!inside.ends_with("\\\""))
            stripSuffix(inside, "\"");
        std::string unwrapped;
        appendUnescaped(unwrapped, inside);
        bytes = std::move(unwrapped);
    }
    readStep(bytes, form, source.kind == Kind::StepStats, "Step", source.file.path(), recording);
}

class TensorFlowReader : public Reader
{
public:
    FormatInfo info() const override
    {
        return {"tensorflow", "TensorFlow",
                "RunMetadata, an event file or *.xplane.pb; a graph and tfprof_log add origins and source lines",
                "session.run(..., options=tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE), "
                "run_metadata=m)\nopen(\"run_metadata.pb\", \"wb\").write(m.SerializeToString())",
                true};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        const std::string_view head = probe.head();
        if (contains(head.substr(0, 64), "brain.Event:"))
            return Recognition{Kind::Events};
        if (const auto kind = kindOfBinary(head))
            return Recognition{*kind};
        const std::string_view word = firstTextField(head);
        const auto hasJsonKey = [&](const std::string &key) {
            return probe.jsonRoot() == '"' ? contains(head, "\\\"" + key + "\\\"")
                                           : probe.jsonRoot() == '{' && probe.hasKey(1, key);
        };
        if (word == "step_stats" || hasJsonKey("stepStats") || hasJsonKey("step_stats"))
            return Recognition{Kind::Metadata};
        if (word == "dev_stats" || hasJsonKey("devStats") || hasJsonKey("dev_stats"))
            return Recognition{Kind::StepStats};
        return word == "node" && contains(head, "op:") && !contains(head, "calculator:")
                   ? std::optional(Recognition{Kind::Graph})
                   : std::nullopt;
    }

    std::optional<Recognition> recogniseBySearch(const Probe &probe) const override
    {
        const bool hasSortedKeys =
            probe.hasKey(1, "costGraph") || probe.hasKey(1, "partitionGraphs") || probe.hasKey(1, "functionGraphs");
        return hasSortedKeys && probe.mentions({"\"stepStats\""}) ? std::optional(Recognition{Kind::Metadata})
                                                                  : std::nullopt;
    }

    std::vector<RunSource> formRuns(const std::string &, const RunFiles &files, Diagnostics &diagnostics) const override
    {
        std::vector<RunSource> runs;
        for (const RunFile &entry : files) {
            if (entry.kind == Kind::Graph || entry.kind == Kind::OpLog || entry.kind == Kind::DebugInfo)
                continue;
            const std::string stem = entry.kind == Kind::Events ? entry.file.name() : stemOf(entry.file.name());
            runs.push_back({stem.ends_with(".xplane") ? stemOf(stem) : stem, {{entry}}});
            for (const Kind kind : {Kind::Graph, Kind::OpLog, Kind::DebugInfo}) {
                if (const auto file = files.first(kind); file && !(kind == Kind::Graph && entry.kind == Kind::XSpace))
                    runs.back().files.push_back({*file, kind});
            }
        }
        if (runs.empty() && files.size() == 1)
            diagnostics.note(files.front().file.path(),
                             "It is a TensorFlow graph or source map, with no timings beside it.");
        return runs;
    }

    FormatExtensionPtr read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        const RunFile &source = run.files.front();
        Recording recording(profile);
        if (source.kind == Kind::Events)
            readEventFile(source.file, recording, task);
        else if (source.kind == Kind::XSpace)
            readXSpace(source.file, recording, task);
        else
            readSingleStep(source, recording, task);
        if (recording.executions.empty() && (source.kind != Kind::XSpace || profile.timeline.events.size() == 0))
            throw FileError(
                source.file.path(),
                source.kind == Kind::Events
                    ? "it holds only summaries. Add timings with writer.add_run_metadata(), from a run with FULL_TRACE."
                    : "it holds no executions. Run with trace_level=FULL_TRACE, or profile while the model runs.");
        if (recording.executions.empty())
            profile.diagnostics.warn(
                source.file.path(),
                "It has no TensorFlow operations, as with XLA or JAX; only the timeline shows its events.");

        Positions positions;
        try {
            if (const auto file = recording.graph ? std::nullopt : run.files.first(Kind::Graph)) {
                const std::string bytes = file->readAll(profile.diagnostics, task);
                recording.graph = readGraph(bytes, formOf(bytes), file->path(), profile.diagnostics);
            }
            if (const auto file = run.files.first(Kind::OpLog))
                positions = readOpLog(*file, profile.diagnostics, task);
            if (const auto file = run.files.first(Kind::DebugInfo))
                positions.merge(readDebugInfo(*file, profile.diagnostics, task));
        } catch (const FileError &failure) {
            profile.diagnostics.warn(failure.file(), "Not used: " + failure.cause());
        }
        if (!recording.graph)
            profile.network.originAdvice =
                "Origins need the graph as you built it: save it beside the profile with tf.io.write_graph().";
        return assemble(recording, positions);
    }
};

} // namespace

const Reader &reader()
{
    static const TensorFlowReader instance;
    return instance;
}

} // namespace layerscope::tensorflow
