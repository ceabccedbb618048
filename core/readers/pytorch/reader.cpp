#include "core/analysis/statistics.h"
#include "core/io/trace/traceevent.h"
#include "core/readers/common/tracereader.h"
#include "core/readers/pytorch/extension.h"
#include "core/readers/pytorch/linking.h"
#include "core/support/text.h"

#include <set>
#include <unordered_map>

namespace layerscope::pytorch {

namespace {

void measureRun(Profile &profile)
{
    const Events &events = profile.timeline.events;
    std::optional<Span> extent;
    size_t count = 0;
    for (const EventId event : events.ids()) {
        if (isExecution(events.role[event])) {
            ++count;
            extend(extent, events.span(event));
        }
    }
    profile.info.eventCount = count;
    profile.info.duration = lengthOf(extent);
}

void warnIfKernelsAreMissing(Profile &profile, const InputFile &file)
{
    const Events &events = profile.timeline.events;
    const auto isLaunch = [&](const OperatorCall &call) {
        return events.role[call.event] == Role::Call && contains(profile.strings[call.name], "Launch");
    };
    if (profile.calls.items.empty() && std::ranges::any_of(profile.calls.operators, isLaunch))
        profile.diagnostics.warn(
            file.path(),
            "Kernels were launched, but none was recorded: device tracing failed, so all times are the host's.");
}

/// Python's stacks are so deep that they would bury the operators, so they get folded tracks of their own.
void moveFramesAside(Timeline &timeline)
{
    IdVector<TrackId, TrackId> frameTracks(timeline.tracks.size());
    for (const EventId event : timeline.events.ids()) {
        if (timeline.events.role[event] != Role::Frame)
            continue;
        TrackId &frames = frameTracks[timeline.events.track[event]];
        if (!frames) {
            Track track = timeline.tracks[timeline.events.track[event]];
            track.name += " · Python";
            track.folded = true;
            frames = timeline.tracks.add(track);
        }
        timeline.events.track[event] = frames;
    }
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
                .files = "torch.profiler's *.pt.trace.json, one for each rank",
                .recipe = "with torch.profiler.profile(record_shapes=True, with_stack=True, profile_memory=True) as p: "
                          "...\np.export_chrome_trace(\"model.pt.trace.json\")"};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        if (probe.jsonRoot() == '{' && probe.hasKey(1, "schema") && probe.hasKey(1, "nodes") && !startsLikeTrace(probe))
            return Recognition::refuse("It is a PyTorch Execution Trace: a graph without timing. Record with "
                                       "torch.profiler and export_chrome_trace().");
        return TraceReader::recognise(probe);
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
        Attribution attribution = link(recording, profile, task);
        std::ranges::stable_sort(profile.timeline.steps, {}, [](const Step &step) { return step.span.start; });
        measureRun(profile);
        warnIfKernelsAreMissing(profile, file);
        moveFramesAside(profile.timeline);

        profile.costModel.layers = CostModel::Layers::Modules;
        profile.calls.naturalGrouping = Grouping::None;
        profile.network.originAdvice = "Only the name of a kernel that torch.compile made says what was fused into it.";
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
