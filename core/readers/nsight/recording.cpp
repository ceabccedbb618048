#include "core/readers/nsight/recording.h"

#include "core/readers/common/devices.h"
#include "core/readers/nsight/host.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/parts.h"
#include "core/support/pattern.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

namespace layerscope::nsight {

namespace {

/// Says where the nodes of CUDA graphs were created. Instantiating a graph clones its nodes, and a kernel names the
/// clone.
class GraphNodes
{
public:
    GraphNodes(const Database &database, HostReader &host, Recording &recording)
    {
        enum : uint8_t { Start, Thread, NodeId, Original };
        for (Database::Rows rows =
                 database.scan("CUDA_GRAPH_NODE_EVENTS", {"start", "globalTid", "graphNodeId", "originalGraphNodeId"});
             rows.next();) {
            const std::optional<Span> span = spanBetween(rows.integer(Start), rows.integer(Start));
            if (!span)
                continue;
            const GlobalId thread{rows.integer(Thread).value_or(0)};
            const Recording::Moment moment{.thread = host.trackOf(thread), .time = span->start};
            recording.captures.push_back(moment);
            Node &node =
                m_nodes.try_emplace({thread.process(), rows.integer(NodeId).value_or(0)}, Node{.created = moment})
                    .first->second;
            if (moment.time < node.created.time)
                node.created = moment;
            if (node.original == 0)
                node.original = rows.integer(Original).value_or(0);
        }
    }

    std::optional<Recording::Moment> creationOf(GlobalId process, int64_t id) const
    {
        // Clones may name each other in a cycle.
        constexpr size_t mostClones = 64;
        const Node *node = pointerTo(m_nodes, std::pair(process, id));
        for (size_t clones = 0; node && node->original != 0 && clones < mostClones; ++clones)
            node = pointerTo(m_nodes, std::pair(process, node->original));
        return node ? std::optional(node->created) : std::nullopt;
    }

private:
    struct Node {
        Recording::Moment created;
        int64_t original = 0;
    };

    std::map<std::pair<GlobalId, int64_t>, Node> m_nodes;
};

void findCreations(const GraphNodes &nodes, const DeviceItems &device, Recording &recording)
{
    for (const auto &[item, node] : device.graphNodes) {
        if (const auto creation = nodes.creationOf(device.streams[device.items[item].stream].process, node))
            recording.creations.emplace_back(item, *creation);
        else
            ++recording.itemsWithoutCreation;
    }
}

/// Each process has a heading of its own for a GPU that several use.
IdVector<TrackId, TrackId> addStreams(const DeviceItems &device, HostReader &host, Recording &recording,
                                      Timeline &timeline)
{
    for (const DeviceItems::Stream &stream : device.streams)
        host.keyOf(stream.process, 0);
    IdVector<TrackId, TrackId> tracks;
    for (const DeviceItems::Stream &stream : device.streams) {
        Track track{.name = fmt::format("Stream {}", stream.number)};
        std::string heading = fmt::format("GPU {}", stream.device);
        if (std::ranges::any_of(device.streams, [&](const DeviceItems::Stream &other) {
                return other.device == stream.device && other.process != stream.process;
            }))
            heading += fmt::format(" ({})", inSentence(host.titleOf(stream.process)));
        markAsDevice(track, heading, stream.device);
        tracks.push_back(timeline.tracks.add(track));
        recording.threads.push_back(stream.process);
    }
    return tracks;
}

void addItems(const DeviceItems &device, HostReader &host, Recording &recording, Profile &profile)
{
    const IdVector<TrackId, TrackId> tracks = addStreams(device, host, recording, profile.timeline);
    IdVector<StringId, StringId> names;
    for (const StringId name : device.names.ids())
        names.push_back(profile.strings.intern(device.names[name]));
    const Correlator correlator(std::move(host.launches));
    size_t hint = 0;
    reserveTouched(profile.calls.items, device.items.size());
    for (size_t i = 0; i < device.items.size(); ++i) {
        const DeviceItems::Item &item = device.items[i];
        const EventId event = profile.timeline.events.add(
            tracks[item.stream], names[item.name], roleOf(device.sources[i]), item.span.start, item.span.length());
        const int64_t key = host.keyOf(device.streams[item.stream].process, item.correlation);
        const EventId launch = correlator.callOf(key, hint);
        profile.calls.items.push_back(
            {.event = event, .launch = launch, .isEarlier = !launch && correlator.precedesAllCalls(key)});
    }
}

/// Before any marker is added.
Span measure(Profile &profile)
{
    const Events &events = profile.timeline.events;
    Span extent = events.span(EventId(0));
    for (const EventId event : events.ids())
        extent = {.start = std::min(extent.start, events.start[event]), .end = std::max(extent.end, events.end(event))};
    profile.info.eventCount = events.size();
    profile.info.duration = extent.length();
    return extent;
}

void readVersion(const Database &database, Profile &profile)
{
    for (const char *table : {"META_DATA_EXPORT", "EXPORT_META_DATA"}) {
        for (Database::Rows rows = database.scan(table, {"name", "value"}); rows.next();) {
            if (rows.text(0) == "EXPORT_PRODUCT_VERSION")
                return profile.addFact("Export", "Nsight Systems", validUtf8(rows.text(1).value_or("")));
        }
    }
}

/// Sound recordings have them too, so they are no warnings.
Diagnostics diagnosticsIn(const Database &database, const std::string &file)
{
    // A report is for sharing, and folders tell who recorded it.
    static const Pattern folders(R"((/[^\s/]+)+/)");
    constexpr size_t mostShown = 3;
    constexpr size_t longestShown = 300;
    StringPool messages;
    for (Database::Rows rows = database.scan("DIAGNOSTIC_EVENT", {"severity", "text", "globalPid"}); rows.next();) {
        if (const std::optional<int64_t> severity = rows.integer(0); severity != 2 && severity != 3)
            continue;
        // Many are about a helper process, which rightly ran nothing.
        const int64_t pid = GlobalId{rows.integer(2).value_or(0)}.pid();
        messages.intern(fmt::format("{}: {}", pid == 0 ? "" : fmt::format(" of process {}", pid),
                                    trimmed(before(rows.text(1).value_or(""), "\n"))));
    }
    Diagnostics notes;
    for (size_t i = 0; i < std::min(messages.size(), mostShown); ++i)
        notes.note(file, "Nsight Systems reported" +
                             elideMiddle(folders.removeAll(validUtf8(messages[StringId(i)])), longestShown));
    if (messages.size() > mostShown)
        notes.note(file, fmt::format("Nsight Systems reported {}, which its Diagnostics Summary lists.",
                                     counted(messages.size() - mostShown, "further message")));
    return notes;
}

void startAtZero(Recording &recording, Timeline &timeline)
{
    const Nanos shift = timeline.startAtZero();
    // The export's clock starts with the recording, so it cannot be set beside another run's.
    timeline.clockOrigin.reset();
    for (Recording::Moment &moment : recording.captures)
        moment.time -= shift;
    for (auto &[item, moment] : recording.creations)
        moment.time -= shift;
    std::ranges::sort(recording.captures);
}

} // namespace

Recording readRecording(const LocalFile &file, Profile &profile, const Task &task)
{
    const std::string &name = profile.info.files.front();
    const Database database(file, name, task);
    const Texts texts(database);
    Recording recording;
    HostReader host(database, texts, recording, profile);
    profile.timeline.axes.add({.title = "Recorded"});
    profile.timeline.events.reserve(host.likelyEventCount() + likelyItemCount(database));

    DeviceItems device;
    const std::array<std::function<void()>, 2> halves = {
        [&] { device = readDeviceItems(Database(file, name, task), texts); },
        [&] {
            host.readRanges();
            host.readCalls();
        }};
    parallelFor(halves.size(), [&](size_t half) { halves[half](); });
    task.report(0.8);
    if (recording.hostEventCount() + device.items.size() == 0)
        throw FileError(name, "it holds no NVTX range, CUDA call or kernel. Record with `nsys profile -t cuda,nvtx`, "
                              "and make sure that the work runs in the process that is traced.");
    if (recording.hostEventCount() + device.items.size() > limits::eventCount)
        throw FileError(name, "it holds more than the limit of " + counted(limits::eventCount, "event") + ".");
    if (const size_t count = host.badTimes + device.badTimes; count > 0)
        profile.diagnostics.warn(
            name, fmt::format("Left out {} whose time is missing or enormous, or whose length is negative.",
                              counted(count, "event")));

    findCreations(GraphNodes(database, host, recording), device, recording);
    addItems(device, host, recording, profile);
    recording.itemSources = std::move(device.sources);
    host.endOpenRanges(measure(profile).end);
    host.addMarkers();
    host.describeThreads();
    startAtZero(recording, profile.timeline);
    readVersion(database, profile);
    recording.reported = diagnosticsIn(database, name);
    return recording;
}

} // namespace layerscope::nsight
