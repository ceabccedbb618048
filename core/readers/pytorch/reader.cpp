#include "core/analysis/statistics.h"
#include "core/io/trace/traceevent.h"
#include "core/readers/common/tracereader.h"
#include "core/readers/pytorch/compilelog.h"
#include "core/readers/pytorch/extension.h"
#include "core/readers/pytorch/linking.h"
#include "core/readers/pytorch/names.h"
#include "core/readers/pytorch/ranks.h"
#include "core/support/containers.h"
#include "core/support/parts.h"
#include "core/support/text.h"

#include <set>
#include <unordered_map>

namespace layerscope::pytorch {

namespace {

/// A trace comes first, as it must for a run that the generic reader hands over.
enum class Kind : uint8_t { Trace, CompileLog };

bool isNamedAsCompileLog(std::string_view name)
{
    return name.starts_with("dedicated_log_torch_trace");
}

bool isNamedAsCapture(std::string_view relativePath)
{
    return containsIgnoringCase(relativePath, "capture");
}

void measureRun(Profile &profile)
{
    const Events &events = profile.timeline.events;
    struct Executions {
        size_t count = 0;
        Span extent = {.start = INT64_MAX, .end = INT64_MIN};
    };
    const auto measure = [&](Part part) {
        Executions found;
        for (size_t i = part.begin; i < part.end; ++i) {
            if (const EventId event(i); isExecution(events.role[event])) {
                ++found.count;
                found.extent = {.start = std::min(found.extent.start, events.start[event]),
                                .end = std::max(found.extent.end, events.end(event))};
            }
        }
        return found;
    };
    std::optional<Span> extent;
    size_t count = 0;
    for (const Executions &part : mapParts(events.size(), measure)) {
        count += part.count;
        if (part.count > 0)
            extend(extent, part.extent);
    }
    profile.info.eventCount = count;
    profile.info.duration = lengthOf(extent);
}

void warnIfKernelsAreMissing(const Recording &recording, Profile &profile, const InputFile &file)
{
    if (profile.calls.items.empty() && recording.hasOnlyCounters)
        return profile.diagnostics.warn(file.path(),
                                        "The profiler collected hardware counters in place of kernel times, so all "
                                        "times are the host's. Record without profiler_metrics for device times.");
    // The launches of a capture run nothing.
    if (profile.calls.items.empty() && launchesKernels(profile) && !hasNameWith(profile, "BeginCapture"))
        profile.diagnostics.warn(
            file.path(),
            "Kernels were launched, but none was recorded: device tracing failed, so all times are the host's.");
}

/// Python's stacks are so deep that they would bury the operators, so they get folded tracks of their own.
/// Gives, for each of those, the thread's own track.
std::map<TrackId, TrackId> moveFramesAside(Timeline &timeline)
{
    std::map<TrackId, TrackId> threads;
    IdVector<TrackId, TrackId> frameTracks(timeline.tracks.size());
    const auto isFrame = [&](EventId event) { return timeline.events.role[event] == Role::Frame; };
    for (const EventId event : idsWhere<EventId>(timeline.events.size(), isFrame)) {
        TrackId &frames = frameTracks[timeline.events.track[event]];
        if (!frames) {
            Track track = timeline.tracks[timeline.events.track[event]];
            track.name += " · Python";
            track.folded = true;
            frames = timeline.tracks.add(track);
            threads[frames] = timeline.events.track[event];
        }
        timeline.events.track[event] = frames;
    }
    return threads;
}

bool hasArgument(const TraceEvent &event, std::string_view quotedKey)
{
    return trimmed(after(event.argumentText, quotedKey)).starts_with(':');
}

class PyTorchReader : public TraceReader
{
public:
    FormatInfo info() const override
    {
        return {.id = "pytorch",
                .title = "PyTorch",
                .files = "torch.profiler's *.pt.trace.json, one for each rank; beside it, torch.compile's log and "
                         "traces of graph captures",
                .recipe = "with torch.profiler.profile(record_shapes=True, with_stack=True, profile_memory=True) as p: "
                          "...\np.export_chrome_trace(\"model.pt.trace.json\")",
                .drawsOnNeighbours = true};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        if (probe.jsonRoot() == '{' && probe.hasKey(1, "schema") && probe.hasKey(1, "nodes") && !startsLikeTrace(probe))
            return Recognition::refuse("It is a PyTorch Execution Trace: a graph without timing. Record with "
                                       "torch.profiler and export_chrome_trace().");
        // One that has only the name is taken too, so that reading it can say what is wrong.
        if (startsLikeCompileLog(probe.head()) || isNamedAsCompileLog(probe.file().name()))
            return Recognition{.kind = Kind::CompileLog};
        return TraceReader::recognise(probe);
    }

    std::vector<RunSource> formRuns(const std::string &, const RunFiles &files, Diagnostics &diagnostics) const override
    {
        const std::vector<InputFile> logs = files.all(Kind::CompileLog);
        std::vector<RunSource> runs;
        for (const InputFile &trace : files.all(Kind::Trace)) {
            runs.push_back({.name = traceRunName(trace), .files = {{{.file = trace, .kind = Kind::Trace}}}});
            for (const InputFile &log : logs)
                runs.back().files.push_back({.file = log, .kind = Kind::CompileLog});
        }
        if (runs.empty() && !logs.empty())
            diagnostics.warn(logs.front().path(), "A log of torch.compile holds no times. Put the trace of the same "
                                                  "run into its folder, and open that folder.");
        return runs;
    }

    bool mayDrawOn(std::string_view relativePath) const override
    {
        return isNamedAsCapture(relativePath) || contains(relativePath, ".log") || isNamedAsCompileLog(relativePath);
    }

    bool drawsOn(FileKind kind, std::string_view relativePath) const override
    {
        if (kind == Kind::CompileLog)
            return !contains(relativePath, "/");
        return isNamedAsCapture(relativePath);
    }

    bool takesDropped(const Profile &open, const Probe &probe, FileKind kind) const override
    {
        return kind == Kind::CompileLog || (hasNameWith(open, graphLaunchMark) && probe.mentions({"BeginCapture"}));
    }

    bool claimsTraceEvent(const TraceEvent &event) const override
    {
        if (event.phase != 'X')
            return false;
        if (event.pid == "CPU functions" || (event.category == "Trace" && event.name.starts_with("PyTorch Profiler")))
            return true;
        // The generic reader asks about every event, so one search rules most of them out.
        if (!contains(event.argumentText, " id\""))
            return false;
        return hasArgument(event, "\"External id\"") || hasArgument(event, "\"external id\"") ||
               hasArgument(event, "\"Python id\"");
    }

    FormatExtensionPtr read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        const InputFile &file = run.files.front().file;
        Recording recording = readRecording(file, profile, task);
        Companions companions{.compileLogs = run.files.all(Kind::CompileLog), .captures = run.files.all(Kind::Trace)};
        companions.captures.erase(companions.captures.begin());
        profile.info.files = {file.path()};
        Attribution attribution = link(recording, companions, profile, task);
        mergeStepsOfRanks(recording, profile.timeline);
        measureRun(profile);
        warnIfKernelsAreMissing(recording, profile, file);
        recording.threadsOfFrames = moveFramesAside(profile.timeline);

        profile.costModel.layers = CostModel::Layers::Modules;
        profile.calls.naturalGrouping = Grouping::None;
        if (profile.network.origins.empty())
            profile.network.originAdvice =
                "Only the name of a kernel that torch.compile made says what was fused into it. For the exact "
                "operations, run with TORCH_TRACE=log INDUCTOR_PROVENANCE=1 and put the trace in that folder.";
        return makeExtension(profile, std::move(recording), std::move(attribution));
    }
};

} // namespace

const Reader &reader()
{
    static const PyTorchReader instance;
    return instance;
}

} // namespace layerscope::pytorch
