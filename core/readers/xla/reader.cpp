#include "core/readers/reader.h"
#include "core/readers/xla/calls.h"
#include "core/readers/xla/extension.h"
#include "core/readers/xla/findings.h"
#include "core/support/errors.h"

#include <fmt/format.h>

namespace layerscope::xla {

namespace {

/// JAX writes the same events as JSON too, but without their programs.
enum class Kind : uint8_t { XSpace, FoundJson, NamedJson };

constexpr std::string_view jsonEnding = ".trace.json";
constexpr std::string_view perfettoName = "perfetto_trace.json";

std::string runNameOf(const InputFile &file)
{
    const std::string whole = file.name();
    std::string_view name = withoutCompressionSuffix(whole);
    stripSuffix(name, ".pb");
    stripSuffix(name, ".xplane");
    return name.empty() ? whole : std::string(name);
}

bool isJsonOf(const std::string &run, const InputFile &json)
{
    const std::string name(withoutCompressionSuffix(json.name()));
    return name == perfettoName || name == run + std::string(jsonEnding);
}

bool isOfThisProfiler(const InputFile &json)
{
    const Task task;
    return containsAny(Probe(json, false, task).head(), {"\"/host:CPU", "\"/device:GPU:", "\"/device:TPU:"});
}

void addNotes(const Recording &recording, const Layers &layers, Profile &profile)
{
    const std::string &file = profile.info.files.front();
    if (recording.tensorFlowExecutions > 0)
        profile.diagnostics.note(
            file, fmt::format("Most of the work is XLA's. TensorFlow's own operations ({}) are only on the timeline.",
                              counted(recording.tensorFlowExecutions, "execution")));
    if (const Number missed = percentMissedBySteps(profile))
        profile.diagnostics.warn(file, adviceOnMissedWork(missed));
    if (!layers.replayed.empty())
        profile.diagnostics.warn(
            file, fmt::format("The kernels of {} ran in CUDA graphs, and are placed by their names: equal fusions "
                              "share a kernel, so the "
                              "first has the time of all, and a library's kernels stay with the command_buffer. "
                              "Record with XLA_FLAGS=--xla_gpu_enable_command_buffer= to tell them apart.",
                              counted(layers.replayed.size(), "layer")));
}

class XlaReader : public Reader
{
public:
    FormatInfo info() const override
    {
        return {.id = "xla",
                .title = "JAX and XLA",
                .files = "the profiler's *.xplane.pb, of JAX or of TensorFlow with jit_compile=True",
                .recipe = "with jax.profiler.trace(\"log\"):\n"
                          "    for i in range(5):\n"
                          "        with jax.profiler.StepTraceAnnotation(\"train\", step_num=i):\n"
                          "            jax.block_until_ready(step(params, batch))"};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        if (looksLikeXSpace(probe.head()) && isMostlyHlo(probe.file(), probe.task()))
            return Recognition{Kind::XSpace};
        return std::nullopt;
    }

    std::optional<FileKind> borrow(const Probe &probe) const override
    {
        const std::string name(withoutCompressionSuffix(probe.file().name()));
        if (name != perfettoName && (!name.ends_with(jsonEnding) || name.ends_with(".pt.trace.json")))
            return std::nullopt;
        return probe.isNamed() ? Kind::NamedJson : Kind::FoundJson;
    }

    std::vector<RunSource> formRuns(const std::string &, const RunFiles &files, Diagnostics &diagnostics) const override
    {
        std::vector<RunSource> runs;
        for (const RunFile &entry : files) {
            if (entry.kind == Kind::XSpace)
                runs.push_back({.name = runNameOf(entry.file), .files = {{entry}}});
        }
        bool hasAdvised = false;
        for (const RunFile &entry : files) {
            const auto run =
                std::ranges::find_if(runs, [&](const RunSource &any) { return isJsonOf(any.name, entry.file); });
            if (entry.kind == Kind::FoundJson && run != runs.end()) {
                run->files.push_back(entry);
            } else if (entry.isBorrowed && !hasAdvised && isOfThisProfiler(entry.file)) {
                diagnostics.note(
                    entry.file.path(),
                    "This JSON trace has no layers. The .xplane.pb that the profiler wrote beside it has them.");
                hasAdvised = true;
            }
        }
        return runs;
    }

    FormatExtensionPtr read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        const InputFile &file = run.files.front().file;
        profile.info.files = {file.path()};
        profile.info.betweenCalls = "The host, between launches";
        profile.network.originAdvice = "Record with the profiler's enable_hlo_proto on, as it is by default.";
        auto space = std::make_unique<const XSpace>(file, profile.diagnostics, task);
        Recording recording = readRecording(*space, profile, task);
        if (recording.hloEvents.empty())
            throw FileError(file.path(), "it holds no operation of XLA. Profile while the model runs.");
        Layers layers = addLayers(*space, recording, profile, task);
        // The file is freed before the calls take their memory.
        recording.sites.clear();
        space.reset();
        addCalls(recording, layers.ofSites, profile);
        addNotes(recording, layers, profile);
        return makeExtension(profile, file, std::move(recording.offsets), std::move(layers));
    }
};

} // namespace

const Reader &reader()
{
    static const XlaReader instance;
    return instance;
}

} // namespace layerscope::xla
