#include "core/readers/reader.h"
#include "core/io/protobuf/wiremessage.h"
#include "core/readers/common/xspace.h"
#include "core/readers/tensorflow/recording.h"
#include "core/support/errors.h"
#include "core/support/pattern.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <algorithm>
#include <filesystem>

namespace layerscope::tensorflow {

namespace {

enum class Kind : uint8_t { Metadata, StepStats, Events, XSpace, Graph, OpLog, DebugInfo, Summaries };

bool isName(const WireMessage::Field &field)
{
    return !field.bytes.empty() && std::ranges::none_of(field.bytes, [](char c) { return c >= 0 && c < ' '; });
}

/// For a message that starts with a node's name: a NodeDef goes on with its op, and an entry of an op log with a count
/// of operations, types or a stack.
std::optional<Kind> kindOfNodeList(const WireMessage &node)
{
    static const Pattern opName(R"([A-Z_]\w*)");
    const WireMessage::Field second = node[2];
    if (second.hasBytes) {
        // A compiled MediaPipe graph has the same shape.
        if (opName.matchWhole(second.bytes) && !second.bytes.ends_with("Calculator"))
            return Kind::Graph;
        return std::nullopt;
    }
    if (second.number != 0 || node[3].hasBytes || node[4].hasBytes)
        return Kind::OpLog;
    return std::nullopt;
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
    const std::vector<WireMessage::Field> numberedOne = inner.all(1);
    if (numberedOne.empty() || !numberedOne.front().hasBytes) {
        if (looksLikeXSpace(head))
            return Kind::XSpace;
        return std::nullopt;
    }
    // A RunMetadata has its first device's name three messages deep, and a StepStats two.
    constexpr char tagOfFieldOne = '\x0A';
    const WireMessage::Field &leading = numberedOne.front();
    if (leading.bytes.starts_with(tagOfFieldOne)) {
        if (WireMessage(leading.bytes)[1].bytes.starts_with('/'))
            return Kind::Metadata;
        return std::nullopt;
    }
    if (!isName(leading))
        return std::nullopt;
    if (leading.bytes.starts_with('/') && contains(leading.bytes, ":"))
        return Kind::StepStats;
    return kindOfNodeList(inner);
}

ProtobufForm formOf(std::string_view bytes)
{
    constexpr size_t headSize = size_t(64) * 1024;
    if (kindOfBinary(bytes.substr(0, headSize)))
        return ProtobufForm::Binary;
    if (startsWithAny(trimmed(bytes), {"{", "\""}))
        return ProtobufForm::Json;
    return ProtobufForm::Text;
}

/// Also finds the key in an object that has been wrapped in a string.
bool hasJsonKey(const Probe &probe, const std::string &key)
{
    if (probe.jsonRoot() == '"')
        return contains(probe.head(), "\\\"" + key + "\\\"");
    return probe.jsonRoot() == '{' && probe.hasKey(1, key);
}

std::string runNameOf(const RunFile &entry)
{
    const std::string stem = entry.kind == Kind::Events ? entry.file.name() : stemOf(entry.file.name());
    return stem.ends_with(".xplane") ? stemOf(stem) : stem;
}

/// How many folders, from the top, two files have in common.
size_t sharedDepth(const InputFile &a, const InputFile &b)
{
    const std::filesystem::path first = std::filesystem::absolute(a.path()).lexically_normal();
    const std::filesystem::path second = std::filesystem::absolute(b.path()).lexically_normal();
    return static_cast<size_t>(std::distance(first.begin(), std::ranges::mismatch(first, second).in1));
}

/// None if two are equally near.
std::optional<InputFile> nearestTo(const InputFile &file, std::vector<InputFile> candidates)
{
    const auto depthOf = [&](const InputFile &other) { return sharedDepth(file, other); };
    std::ranges::sort(candidates, std::greater(), depthOf);
    if (candidates.size() > 1 && depthOf(candidates[0]) == depthOf(candidates[1]))
        return std::nullopt;
    return candidates.front();
}

/// Refuses a file without executions, unless it is an XSpace with other events to show.
void checkExecutions(const RunFile &source, const Recording &recording)
{
    if (!recording.executions.empty())
        return;
    const std::string &path = source.file.path();
    if (source.kind == Kind::Events)
        throw FileError(path, "it holds only summaries. Add timings with writer.add_run_metadata(), from a run with "
                              "FULL_TRACE; or in TensorFlow 2, record with tf.profiler.experimental.start(FOLDER).");
    if (source.kind != Kind::XSpace || recording.profile.timeline.events.size() == 0)
        throw FileError(path,
                        "it holds no executions. Run with trace_level=FULL_TRACE, or profile while the model runs.");
    recording.profile.diagnostics.warn(
        path, "It has no operations of TensorFlow or XLA; only the timeline shows its events.");
}

/// Reads the graph, unless the profile brought its own, and the source positions. A bad file costs only a warning.
Positions readCompanions(const RunFiles &files, Recording &recording, const Task &task)
{
    Diagnostics &diagnostics = recording.profile.diagnostics;
    Positions positions;
    try {
        if (const auto file = files.first(Kind::Graph); file && !recording.graph) {
            const std::string bytes = file->readAll(diagnostics, task);
            recording.graph = readGraph(bytes, formOf(bytes), file->path(), diagnostics);
        }
        if (const auto file = files.first(Kind::OpLog))
            positions = readOpLog(*file, diagnostics, task);
        if (const auto file = files.first(Kind::DebugInfo))
            positions.merge(readDebugInfo(*file, diagnostics, task));
    } catch (const FileError &failure) {
        diagnostics.warn(failure.file(), "Not used: " + failure.cause());
    }
    return positions;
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
        return {
            .id = "tensorflow",
            .title = "TensorFlow",
            .files = "RunMetadata, an event file or *.xplane.pb; a graph and tfprof_log add origins and source lines",
            .recipe = "session.run(..., options=tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE), "
                      "run_metadata=m)\nopen(\"run_metadata.pb\", \"wb\").write(m.SerializeToString())\n"
                      "# TensorFlow 2:\ntf.profiler.experimental.start(\"log\"); ...; tf.profiler.experimental.stop()",
            .hasCompanions = true};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        const std::string_view head = probe.head();
        if (contains(head.substr(0, 64), "brain.Event:")) {
            return Recognition{holdsRunMetadata(probe.file(), probe.task()) ? Kind::Events : Kind::Summaries};
        }
        if (const auto kind = kindOfBinary(head))
            return Recognition{*kind};
        const std::string_view word = firstTextField(head);
        if (word == "step_stats" || hasJsonKey(probe, "stepStats") || hasJsonKey(probe, "step_stats"))
            return Recognition{Kind::Metadata};
        if (word == "dev_stats" || hasJsonKey(probe, "devStats") || hasJsonKey(probe, "dev_stats"))
            return Recognition{Kind::StepStats};
        // A MediaPipe graph starts with `node` too.
        if (word == "node" && contains(head, "op:") && !contains(head, "calculator:"))
            return Recognition{Kind::Graph};
        return std::nullopt;
    }

    std::optional<Recognition> recogniseBySearch(const Probe &probe) const override
    {
        const bool hasSortedKeys =
            probe.hasKey(1, "costGraph") || probe.hasKey(1, "partitionGraphs") || probe.hasKey(1, "functionGraphs");
        if (hasSortedKeys && probe.mentions({"\"stepStats\""}))
            return Recognition{Kind::Metadata};
        return std::nullopt;
    }

    std::vector<RunSource> formRuns(const std::string &, const RunFiles &files, Diagnostics &) const override
    {
        std::vector<RunSource> runs;
        for (const RunFile &entry : files) {
            if (entry.kind == Kind::Graph || entry.kind == Kind::OpLog || entry.kind == Kind::DebugInfo ||
                entry.kind == Kind::Summaries)
                continue;
            runs.push_back({.name = runNameOf(entry), .files = {{entry}}});
            for (const Kind kind : {Kind::Graph, Kind::OpLog, Kind::DebugInfo}) {
                if (kind == Kind::Graph && entry.kind == Kind::XSpace)
                    continue;
                if (const auto file = files.first(kind))
                    runs.back().files.push_back({.file = *file, .kind = kind});
            }
        }
        return runs;
    }

    /// TensorFlow 2 writes the profile and the model's debug file into folders of their own.
    void adoptStrays(const RunFiles &strays, std::vector<RunSource> &runs, Diagnostics &diagnostics) const override
    {
        const std::vector<InputFile> debugFiles = strays.all(Kind::DebugInfo);
        bool isWanted = false;
        for (RunSource &run : runs) {
            if (run.reader != this || debugFiles.empty() || !run.files.first(Kind::XSpace) ||
                run.files.first(Kind::DebugInfo))
                continue;
            isWanted = true;
            if (const auto nearest = nearestTo(run.files.front().file, debugFiles))
                run.files.push_back({.file = *nearest, .kind = Kind::DebugInfo});
            else
                diagnostics.warn(run.files.front().file.path(),
                                 "Several saved models could give its source lines. Open it together with the right "
                                 "saved_model_debug_info.pb.");
        }
        // Where there is nothing else, one file of summaries stands as a run that cannot be read, and says why.
        const std::optional<InputFile> summaries = strays.first(Kind::Summaries);
        if (summaries && runs.empty()) {
            const RunFile entry{.file = *summaries, .kind = Kind::Events};
            runs.push_back({.name = validUtf8(runNameOf(entry)), .files = {{entry}}});
            runs.back().reader = this;
        }
        if (!isWanted && !summaries && strays.size() == 1)
            diagnostics.note(strays.front().file.path(),
                             "It is a TensorFlow graph or source map, with no timings beside it.");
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
        checkExecutions(source, recording);

        const Positions positions = readCompanions(run.files, recording, task);
        if (source.kind == Kind::XSpace)
            profile.network.originAdvice =
                "An xplane names the nodes as executed, and does not say what was fused into them.";
        else if (!recording.graph)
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
