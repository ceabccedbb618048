#include "core/model/builders.h"
#include "core/readers/paddle/tables.h"
#include "core/readers/trace/tracereader.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <fmt/core.h>
#include <set>

namespace layerscope::paddle {

namespace {

enum class Kind : uint8_t { Json, Protobuf };

/// Some plug-in devices log every runtime call under another thread's id.
void adoptForeignCalls(Recording &recording, Profile &profile)
{
    const Events &events = profile.events;
    std::vector<EventId> calls;
    std::set<TrackId> operatorTracks;
    for (const EventId event : events.ids()) {
        if (recording.category[event] == Category::Runtime && recording.parent[calls.emplace_back(event)])
            return;
        if (recording.category[event] == Category::Operator)
            operatorTracks.insert(events.track[event]);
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
        profile.files.front(),
        "The runtime calls are logged under another thread than the operators, so they were linked to them by time.");
}

DeviceTimes addCalls(const Recording &recording, Profile &profile)
{
    Events &events = profile.events;
    DeviceTimes device{IdVector<EventId, Nanos>(events.size()), IdVector<EventId, Nanos>(events.size())};
    const auto ownerOf = [&](const ItemCall &item) { return item.launch ? recording.parent[item.launch] : EventId(); };
    for (const EventId event : events.ids()) {
        if (const EventId owner =
                isItem(recording.category[event])
                    ? ownerOf(profile.itemCalls.emplace_back(ItemCall{event, recording.parent[event]}))
                    : EventId()) {
            addTime(device.all[owner], events.duration[event]);
            addTime(device.kernels[owner], events.role[event] == Role::Kernel ? events.duration[event] : 0);
        }
    }
    // The host and device time of the outermost operators inside each event.
    IdVector<EventId, std::pair<Nanos, Nanos>> nested(events.size());
    for (size_t i = recording.hostOrder.size(); i-- > 0;) {
        const EventId event = recording.hostOrder[i];
        if (const EventId parent = recording.parent[event]) {
            const bool isOperator = recording.category[event] == Category::Operator;
            addTime(device.all[parent], device.all[event]);
            addTime(device.kernels[parent], device.kernels[event]);
            addTime(nested[parent].first, isOperator ? events.duration[event] : nested[event].first);
            addTime(nested[parent].second, isOperator ? device.all[event] : nested[event].second);
        }
    }
    NodeMerger nodes(profile);
    for (const EventId event : recording.hostOrder) {
        const bool isOperator = recording.category[event] == Category::Operator;
        const NodeId above = !isOperator && recording.parent[event] ? events.node[recording.parent[event]] : NodeId();
        if (recording.category[event] == Category::ProfileStep)
            profile.steps.push_back({std::string(profile.strings[events.name[event]]), events.span(event), event});
        if (!isOperator && !above)
            continue;
        const NodeId node = nodes.child(above, NodeKind::Operator, events.name[event]);
        events.node[event] = node ? node : above;
        profile.operatorCalls.push_back(
            {event, isOperator ? events.name[event] : StringId(), node, recording.shapes[event],
             std::max<Nanos>(0, events.duration[event] - nested[event].first), device.all[event],
             device.all[event] - nested[event].second, device.kernels[event]});
    }
    for (const ItemCall &item : profile.itemCalls) {
        if (const EventId owner = ownerOf(item); owner && events.node[owner])
            events.node[item.event] = nodes.child(events.node[owner], NodeKind::DeviceItem, events.name[item.event]);
    }
    return device;
}

void addMemoryCounters(Recording &recording, Profile &profile)
{
    std::ranges::stable_sort(recording.memory, {}, &Recording::MemoryEvent::time);
    std::map<StringId, size_t> counters;
    for (const Recording::MemoryEvent &event : recording.memory) {
        const auto [entry, isNew] = counters.try_emplace(event.place, profile.counters.size());
        for (const char *pool : {"allocated", "reserved"}) {
            if (isNew)
                profile.counters.push_back(
                    {fmt::format("{} {}", profile.strings[event.place], pool), "Memory", Unit::Bytes});
        }
        profile.counters[entry->second].samples.push_back({event.time, event.allocated});
        profile.counters[entry->second + 1].samples.push_back({event.time, event.reserved});
    }
}

class PaddleReader : public TraceReader
{
public:
    FormatInfo info() const override
    {
        return {"paddle", "Paddle", "*.paddle_trace.json or .pb, one for each process",
                "with paddle.profiler.Profiler(record_shapes=True, profile_memory=True,\n    "
                "on_trace_ready=paddle.profiler.export_chrome_tracing(\"log\")) as p: ..."};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        const std::string_view head = probe.head();
        if (head.starts_with("\x0A\x05"
                             "1.0.") &&
            head.size() > 7 && isDigit(head[6]) && head[7] == '\x10')
            return Recognition{Kind::Protobuf};
        return probe.jsonRoot() == '{' && probe.hasKey(1, "span_indx") ? std::optional(Recognition{Kind::Json})
                                                                       : std::nullopt;
    }

    bool claimsTraceKey(std::string_view key) const override { return key == "span_indx"; }

    std::vector<RunSource> formRuns(const std::string &folderName, const RunFiles &files,
                                    Diagnostics &diagnostics) const override
    {
        std::set<std::string> exact;
        for (const InputFile &file : files.all(Kind::Protobuf))
            exact.insert(traceRunName(file));
        std::vector<RunSource> runs = TraceReader::formRuns(folderName, files, diagnostics);
        std::erase_if(runs, [&](const RunSource &run) {
            return run.files.front().kind == Kind::Json && exact.contains(run.name);
        });
        return runs;
    }

    void read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        const RunFile &source = run.files.front();
        Recording recording =
            (source.kind == Kind::Protobuf ? readProtobufForm : readJsonForm)(source.file, profile, task);
        if (profile.events.size() == 0)
            throw FileError(source.file.path(), "the trace holds no events.");
        adoptForeignCalls(recording, profile);
        const auto device = shared(addCalls(recording, profile));
        addMemoryCounters(recording, profile);
        std::optional<Span> extent;
        for (const EventId event : profile.events.ids())
            extend(extent, profile.events.span(event));
        profile.duration = extent->length();
        profile.eventCount = profile.events.size() + recording.memory.size();
        profile.metrics = metricsOfTrace(profile);
        profile.rootsOverlap = true;
        profile.naturalGrouping = Grouping::None;
        addTables(shared(std::move(recording)), device, profile);
        profile.originAdvice = "Paddle records no fusion. Its nearest thing to your layers is the modules table.";
        profile.hooks.emptyReasons = {{TableId::Layers, profile.originAdvice},
                                      {TableId::Origins, profile.originAdvice},
                                      {TableId::Modules, "Only dynamic graphs record them."},
                                      {TableId::Memory, "Record with profile_memory=True (Paddle 2.4 or later)."},
                                      {TableId::Steps, "Call the profiler's step() after each iteration."}};
    }
};

} // namespace

const Reader &reader()
{
    static const PaddleReader instance;
    return instance;
}

} // namespace layerscope::paddle
