#include "core/io/folderscan.h"
#include "core/io/json/json.h"
#include "core/readers/common/tracereader.h"
#include "core/readers/paddle/calls.h"
#include "core/readers/paddle/extension.h"
#include "core/readers/paddle/tables.h"
#include "core/support/errors.h"
#include "core/support/text.h"

#include <fmt/format.h>

#include <set>

namespace layerscope::paddle {

namespace {

enum class Kind : uint8_t { Json, Protobuf };

/// A trace starts with its schema version, `1.0.` and a digit, in field 1, and then the tag of field 2.
bool startsAsProtobufTrace(std::string_view head)
{
    constexpr std::string_view versionField = "\x0A\x05"
                                              "1.0.";
    constexpr size_t digitAt = versionField.size();
    return head.starts_with(versionField) && head.size() > digitAt + 1 && isDigit(head[digitAt]) &&
           head[digitAt + 1] == '\x10';
}

/// Some plug-in devices log every runtime call under another thread's id.
void adoptForeignCalls(Recording &recording, Profile &profile)
{
    const Events &events = profile.timeline.events;
    std::vector<EventId> calls;
    std::set<TrackId> operatorTracks;
    for (const EventId event : events.ids()) {
        if (recording.category[event] == Category::Runtime) {
            if (recording.parent[event])
                return; // One call with an owner shows that the thread ids are right.
            calls.push_back(event);
        } else if (recording.category[event] == Category::Operator) {
            operatorTracks.insert(events.track[event]);
        }
    }
    if (calls.empty() || operatorTracks.size() != 1)
        return;
    std::vector<EventId> hosts = recording.hostOrder;
    std::ranges::sort(hosts);
    Parents byTime(events.size());
    Nesting nesting(events, hosts, byTime, Nesting::Rule::Midpoint);
    for (const EventId call : calls)
        recording.parent[call] =
            nesting.innermostAt(*operatorTracks.begin(), events.start[call] + events.duration[call] / 2);
    profile.diagnostics.warn(
        profile.info.files.front(),
        "The runtime calls are logged under another thread than the operators, so they were linked to them by time.");
}

void addMemoryCounters(Recording &recording, Profile &profile)
{
    std::ranges::stable_sort(recording.memory, {}, &Recording::MemoryEvent::time);
    std::map<StringId, size_t> counters;
    for (const Recording::MemoryEvent &event : recording.memory) {
        const auto [entry, isNew] = counters.try_emplace(event.place, profile.timeline.counters.size());
        if (isNew) {
            const std::string place(profile.strings[event.place]);
            const bool isOnHost = containsAny(lowerCase(place), {"cpu", "pinned"});
            profile.timeline.counters.push_back({.name = place + " allocated",
                                                 .group = "Memory",
                                                 .unit = Unit::Bytes,
                                                 .allocatedIn = isOnHost ? MemoryPlace::Host : MemoryPlace::Device});
            profile.timeline.counters.push_back(
                {.name = place + " reserved", .group = "Memory", .unit = Unit::Bytes, .isReserve = true});
        }
        profile.timeline.counters[entry->second].samples.push_back({event.time, event.allocated});
        profile.timeline.counters[entry->second + 1].samples.push_back({event.time, event.reserved});
    }
}

class PaddleReader : public TraceReader
{
public:
    FormatInfo info() const override
    {
        return {.id = "paddle",
                .title = "Paddle",
                .files = "*.paddle_trace.json or .pb, one for each process",
                .recipe = "with paddle.profiler.Profiler(record_shapes=True, profile_memory=True,\n    "
                          "on_trace_ready=paddle.profiler.export_chrome_tracing(\"log\")) as p: ..."};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        if (startsAsProtobufTrace(probe.head()))
            return Recognition{Kind::Protobuf};
        if (probe.jsonRoot() == '{' && probe.hasKey(1, "span_indx"))
            return Recognition{Kind::Json};
        return std::nullopt;
    }

    bool claimsTraceKey(std::string_view key) const override { return key == "span_indx"; }

    std::vector<RunSource> formRuns(const std::string &folderName, const RunFiles &files,
                                    Diagnostics &diagnostics) const override
    {
        // Where a run is there in both forms, the protobuf one is read: its times are exact.
        std::set<std::string> protobufRuns;
        for (const InputFile &file : files.all(Kind::Protobuf))
            protobufRuns.insert(traceRunName(file));
        std::vector<RunSource> runs = TraceReader::formRuns(folderName, files, diagnostics);
        std::erase_if(runs, [&](const RunSource &run) {
            return run.files.front().kind == Kind::Json && protobufRuns.contains(run.name);
        });
        return runs;
    }

    std::vector<TableKind> ownTables() const override { return {modulesKind, memoryKind}; }

    FormatExtensionPtr read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        const RunFile &source = run.files.front();
        const auto readForm = source.kind == Kind::Protobuf ? readProtobufForm : readJsonForm;
        Recording recording = readForm(source.file, profile, task);
        if (profile.timeline.events.size() == 0)
            throw FileError(source.file.path(), "the trace holds no events.");
        adoptForeignCalls(recording, profile);
        addCalls(recording, profile);
        addMemoryCounters(recording, profile);
        std::optional<Span> extent;
        for (const EventId event : profile.timeline.events.ids())
            extend(extent, profile.timeline.events.span(event));
        profile.info.duration = extent->length();
        profile.info.eventCount = profile.timeline.events.size() + recording.memory.size();
        profile.costModel.roots = CostModel::Roots::Overlapping;
        profile.calls.naturalGrouping = Grouping::None;

        profile.network.originAdvice =
            "Paddle records no fusion. Its nearest thing to your layers is the modules table.";
        return makeExtension(profile, std::move(recording));
    }
};

} // namespace

const Reader &reader()
{
    static const PaddleReader instance;
    return instance;
}

} // namespace layerscope::paddle
