#include "core/analysis/analysis.h"
#include "core/analysis/statistics.h"
#include "core/analysis/tables.h"
#include "core/io/traceevent.h"
#include "core/readers/pytorch/linking.h"
#include "core/readers/pytorch/names.h"
#include "core/readers/trace/tracereader.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <set>
#include <unordered_map>

namespace layerscope::pytorch {

namespace {

constexpr ColumnSpec hostNetBytes{"host_net_bytes", "Host memory, net", Unit::Bytes};
constexpr ColumnSpec deviceNetBytes{"device_net_bytes", "Device memory, net", Unit::Bytes};
constexpr ColumnSpec peakHostBytes{"peak_host_bytes", "Peak host memory", Unit::Bytes, Sums::No, Shown::Main};
constexpr ColumnSpec peakDeviceBytes{"peak_device_bytes", "Peak device memory", Unit::Bytes, Sums::No, Shown::Main};

void addMemoryMeasures(std::vector<Recording::Allocation> allocations, Profile &profile)
{
    std::ranges::stable_sort(allocations, {}, &Recording::Allocation::at);
    for (const bool onDevice : {false, true}) {
        std::vector<Recording::Moment> moments;
        Numbers sums = {0};
        for (const Recording::Allocation &allocation : allocations) {
            if (allocation.onDevice == onDevice) {
                moments.push_back(allocation.at);
                sums.push_back(sums.back() + static_cast<double>(allocation.bytes));
            }
        }
        profile.operatorCallMeasures.push_back(
            {onDevice ? deviceNetBytes : hostNetBytes,
             [&profile, at = shared(std::move(moments)), sums = shared(std::move(sums))](size_t call) {
                 const EventId event = profile.operatorCalls[call].event;
                 const auto sumBefore = [&](Nanos time) {
                     return (
                         *sums)[std::ranges::lower_bound(*at, Recording::Moment{profile.events.track[event], time}) -
                                at->begin()];
                 };
                 return profile.events.role[event] == Role::Call
                            ? Number()
                            : sumBefore(profile.events.end(event)) - sumBefore(profile.events.start[event]);
             }});
    }
}

Table sourceTable(const Analysis &analysis, const std::vector<SourceCharge> &charges)
{
    struct Line {
        Nanos cost = 0;
        Nanos host = 0;
        size_t calls = 0;
        std::set<StringId> names;
        std::set<NodeId> nodes;
    };
    const Profile &profile = analysis.profile();
    std::map<SourcePosition, Line> lines;
    std::unordered_map<StringId, Line *> byFrame;
    for (const SourceCharge &charge : charges) {
        if (!analysis.counts(charge.call))
            continue;
        Line *&line = byFrame[charge.frame];
        if (!line)
            line = &lines[*userFrame(profile.strings[charge.frame])];
        addTime(line->cost, charge.cost);
        addTime(line->host, profile.events.duration[charge.call]);
        ++line->calls;
        line->names.insert(profile.events.name[charge.call]);
        line->nodes.insert(profile.events.node[charge.call]);
    }
    Sheet sheet;
    for (const auto &[at, line] : lines) {
        Refs subjects;
        for (const NodeId node : line.nodes)
            subjects.emplace_back(profile.id, node);
        sheet.addRow(std::move(subjects))
            .set(col::file, at.file)
            .set(col::line, at.line)
            .set(col::function, at.function);
        sheet.set(profile.itemCalls.empty() ? col::opTotal : col::opTotal.labelled("Device time"), toMicros(line.cost));
        sheet.set(col::execTotal, toMicros(line.host))
            .set(col::nodeCount, line.names.size())
            .set(col::execCount, line.calls);
    }
    Table table = sheet.finish();
    table.rankedBy = col::opTotal.id;
    return table;
}

/// Divides the steps where names tell how: the forward pass has no name, so it stays in the remainder.
void addStages(Profile &profile)
{
    enum Stage : uint8_t { Loading, Backward, Optimizer, None };
    IdVector<StringId, Stage> stageOf;
    for (const StringId id : profile.strings.ids()) {
        const std::string_view name = profile.strings[id];
        stageOf.push_back(name.starts_with("enumerate(DataLoader)") ? Loading
                          : isBackwardNode(name)                    ? Backward
                          : name.starts_with("Optimizer.")          ? Optimizer
                                                                    : None);
    }
    std::ranges::stable_sort(profile.steps, {}, [](const Step &step) { return step.span.start; });
    std::vector<std::array<Spans, 3>> spans(profile.steps.size());
    std::array<bool, 3> occurs = {};
    for (const OperatorCall &call : profile.operatorCalls) {
        const Stage stage = stageOf[call.name];
        if (const auto step = stage == None ? std::nullopt : stepAt(profile, profile.events.start[call.event])) {
            spans[*step][stage].push_back(profile.events.span(call.event));
            occurs[stage] = true;
        }
    }
    if (!holds(occurs, true))
        return;
    constexpr std::array specs = {col::dataloader, col::backward, col::optimization};
    Sheet sheet;
    for (size_t step = 0; step < spans.size(); ++step) {
        Spans all;
        sheet.addRow();
        for (size_t stage = 0; stage < specs.size(); ++stage) {
            appendAll(all, spans[step][stage]);
            if (occurs[stage])
                sheet.set(specs[stage], toMicros(lengthOf(merged(spans[step][stage]))));
        }
        sheet.set(col::other.labelled("Forward and other"),
                  toMicros(std::max<Nanos>(0, profile.steps[step].span.length() - lengthOf(merged(all)))));
    }
    const Table stages = sheet.finish();
    for (const Column &column : stages.columns)
        profile.stageColumns.push_back(column.spec.id);
    profile.hooks.amendments[TableId::Steps] = [stages](const Analysis &analysis, Table &table) {
        Rows rows = stages.allRows();
        std::erase_if(rows, [&](uint32_t step) { return !isStepShown(analysis, step); });
        table.addAll(stages.select(std::move(rows)));
    };
}

/// Counts the events, and moves Python frames to folded tracks of their own.
void finishEvents(Profile &profile, const InputFile &file)
{
    Events &events = profile.events;
    IdVector<TrackId, TrackId> frameTracks(profile.tracks.size());
    Span extent{INT64_MAX, 0};
    size_t count = 0;
    bool launches = false;
    for (const EventId event : events.ids()) {
        if (events.role[event] >= Role::Other)
            continue;
        ++count;
        extent = {std::min(extent.start, events.start[event]), std::max(extent.end, events.end(event))};
        launches =
            launches || (events.role[event] == Role::Call && contains(profile.strings[events.name[event]], "Launch"));
        if (events.role[event] != Role::Frame)
            continue;
        TrackId &frames = frameTracks[events.track[event]];
        if (!frames) {
            Track track = profile.tracks[events.track[event]];
            track.name += " · Python";
            track.folded = true;
            frames = profile.tracks.add(track);
        }
        events.track[event] = frames;
    }
    profile.eventCount = count;
    profile.duration = count ? std::optional(extent.length()) : std::nullopt;
    if (launches && profile.itemCalls.empty())
        profile.diagnostics.warn(
            file.path(),
            "Kernels were launched, but none was recorded: device tracing failed, so all times are the host's.");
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
        return {"pytorch", "PyTorch", "torch.profiler's *.pt.trace.json, one for each rank",
                "with torch.profiler.profile(record_shapes=True, with_stack=True, profile_memory=True) as p: "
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
        return event.phase == 'X' && (event.pid == "CPU functions" ||
                                      (event.category == "Trace" && event.name.starts_with("PyTorch Profiler")) ||
                                      (contains(event.argumentText, " id\"") &&
                                       (hasArgument(event, "\"External id\"") ||
                                        hasArgument(event, "\"external id\"") || hasArgument(event, "\"Python id\""))));
    }

    void read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        Recording recording = readRecording(run.files.front().file, profile, task);
        const auto charges = shared(link(recording, profile, task));
        if (!recording.allocations.empty())
            addMemoryMeasures(std::move(recording.allocations), profile);
        addStages(profile);
        finishEvents(profile, run.files.front().file);
        profile.metrics = metricsOfTrace(profile);
        profile.layersArePartial = true;
        profile.naturalGrouping = Grouping::None;
        profile.hooks.fusedOperators = fusedOperators;
        profile.hooks.tables[TableId::SourceLines] = [charges](const Analysis &analysis) {
            return sourceTable(analysis, *charges);
        };
        profile.hooks.amendments[TableId::Summary] =
            [host = recording.peakHostBytes, device = recording.peakDeviceBytes](const Analysis &, Table &table) {
                table.add(peakHostBytes, std::vector<Value>{host});
                table.add(peakDeviceBytes, std::vector<Value>{device});
            };
        profile.originAdvice = "Only the name of a kernel that torch.compile made says what was fused into it.";
        const std::string withStack =
            "Record with with_stack=True (PyTorch 1.11 or later); with_modules does not add them.";
        profile.hooks.emptyReasons = {
            {TableId::Layers, withStack},
            {TableId::SourceLines, withStack},
            {TableId::Origins, profile.originAdvice},
            {TableId::DeviceItems, "Record with ProfilerActivity.CUDA."},
            {TableId::Steps, "Give the profiler a schedule, and call its step() after each iteration."}};
    }
};

} // namespace

const Reader &reader()
{
    static const PyTorchReader instance;
    return instance;
}

} // namespace layerscope::pytorch
