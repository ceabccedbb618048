#include "core/readers/common/devices.h"
#include "core/readers/common/nesting.h"
#include "core/readers/tensorflow/recording.h"
#include "core/readers/tensorflow/tensorflow.pb.h"
#include "core/support/containers.h"
#include "core/support/limits.h"
#include "core/support/pattern.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <algorithm>

namespace layerscope::tensorflow {

namespace {

using NamesById = std::unordered_map<int64_t, std::string>;

NamesById namesOf(const google::protobuf::RepeatedPtrField<pb::XPlane::NameById> &entries)
{
    NamesById names;
    for (const auto &entry : entries)
        names[entry.key()] = validUtf8(entry.value().name());
    return names;
}

Nanos fromPicos(int64_t picos)
{
    return (std::clamp<int64_t>(picos, 0, limits::durationNanos * 1000) + 500) / 1000;
}

/// What the planes hold, before items and executions have been joined.
struct Planes {
    struct Execution {
        EventId event;
        std::string type;
    };
    struct Item {
        EventId event;
        std::string gpu;
        std::string node;
        std::optional<std::string> correlation;
    };

    std::vector<Execution> executions;
    /// Outside a tf.function, this is all that the host says of an operation.
    std::vector<Execution> eagerCalls;
    std::vector<Item> items;
    /// Host events, by their correlation.
    std::unordered_map<std::string, EventId> launches;
};

class PlaneReader
{
public:
    PlaneReader(const pb::XPlane &plane, Planes &planes, Profile &profile)
        : m_plane(plane), m_planes(planes), m_profile(profile), m_eventNames(namesOf(plane.event_metadata())),
          m_statNames(namesOf(plane.stat_metadata())), m_isHost(plane.name() == "/host:CPU")
    {
        if (plane.name().starts_with("/device:GPU:"))
            m_gpu = validUtf8(after(plane.name(), ":"));
    }

    void read()
    {
        for (const pb::XLine &line : m_plane.lines()) {
            const TrackId track = m_profile.timeline.tracks.add(trackOf(line));
            const Nanos lineStart = std::clamp<Nanos>(line.timestamp_ns(), 0, limits::timeNanos);
            const bool holdsItems = !m_gpu.empty() && line.name().starts_with("Stream #");
            for (const pb::XEvent &event : line.events())
                add(event, track, lineStart, holdsItems);
        }
    }

private:
    Track trackOf(const pb::XLine &line) const
    {
        Track track{.name = validUtf8(line.name()), .group = m_isHost ? "Host" : validUtf8(m_plane.name())};
        if (line.name().empty())
            track.name = fmt::format("Line {}", line.id());
        if (!m_gpu.empty())
            markAsDevice(track, m_gpu, 0);
        // A GPU's other lines repeat its streams, and the host's other events are the runtime's own detail.
        track.isAccountedFor = m_isHost || !m_gpu.empty();
        return track;
    }

    std::optional<std::string> stat(const pb::XEvent &event, std::string_view name)
    {
        for (const pb::XStat &entry : event.stats()) {
            if (m_statNames[entry.metadata_id()] != name)
                continue;
            if (entry.has_text())
                return validUtf8(entry.text());
            if (entry.has_reference())
                return m_statNames[entry.reference()];
            // The one of these two that is not set reads as 0.
            return std::to_string(entry.signed_value() | static_cast<int64_t>(entry.unsigned_value()));
        }
        return std::nullopt;
    }

    void add(const pb::XEvent &source, TrackId track, Nanos lineStart, bool isItem)
    {
        static const Pattern nodeAndOp(R"(([A-Za-z0-9._][\w./>-]*):([A-Z_]\w*))");
        const std::string &name = m_eventNames[source.metadata_id()];
        const Nanos start = lineStart + fromPicos(source.offset_ps());
        const Nanos length = fromPicos(source.duration_ps());
        const auto addEvent = [&](std::string_view shownName, Role role) {
            return m_profile.timeline.events.add(track, m_profile.strings.intern(shownName), role, start, length);
        };

        if (isItem) {
            m_planes.items.push_back({.event = addEvent(name, itemRoleOf(name)),
                                      .gpu = m_gpu,
                                      .node = std::string(before(stat(source, "tf_op").value_or(""), ":")),
                                      .correlation = stat(source, "correlation_id")});
        } else if (!m_isHost) {
            addEvent(name, Role::Other);
        } else if (const auto match = nodeAndOp.matchWhole(name)) {
            m_planes.executions.push_back(
                {.event = addEvent((*match)[1], Role::Layer), .type = std::string((*match)[2])});
        } else {
            const EventId event = addEvent(name, Role::Other);
            // The calls of whole functions start with underscores.
            if (std::string_view op = name; stripPrefix(op, "EagerLocalExecute: ") && !op.starts_with("__"))
                m_planes.eagerCalls.push_back({.event = event, .type = std::string(op)});
            if (const auto correlation = stat(source, "correlation_id"))
                m_planes.launches.try_emplace(*correlation, event);
            if (const auto step = stat(source, "step_num"))
                m_profile.timeline.steps.push_back(
                    {.name = fmt::format("{} {}", name, *step), .span = {}, .event = event});
        }
    }

    const pb::XPlane &m_plane;
    Planes &m_planes;
    Profile &m_profile;
    NamesById m_eventNames;
    NamesById m_statNames;
    bool m_isHost;
    std::string m_gpu;
};

/// An eager call is an execution, named after its operation, unless that was recorded as one inside it.
void promoteEagerCalls(Planes &planes, Profile &profile)
{
    Events &events = profile.timeline.events;
    std::map<TrackId, std::vector<Nanos>> startsOnThreads;
    std::map<std::string, std::vector<Nanos>> startsOfNodes;
    for (const Planes::Execution &execution : planes.executions) {
        startsOnThreads[events.track[execution.event]].push_back(events.start[execution.event]);
        startsOfNodes[std::string(profile.strings[events.name[execution.event]])].push_back(
            events.start[execution.event]);
    }
    for (auto &[track, starts] : startsOnThreads)
        std::ranges::sort(starts);
    for (auto &[node, starts] : startsOfNodes)
        std::ranges::sort(starts);
    for (const Planes::Execution &call : planes.eagerCalls) {
        const auto holdsOneOf = [span = events.span(call.event)](const std::vector<Nanos> &starts) {
            const auto next = std::ranges::lower_bound(starts, span.start);
            return next != starts.end() && span.contains(*next);
        };
        if (holdsOneOf(startsOnThreads[events.track[call.event]]) || holdsOneOf(startsOfNodes[call.type]))
            continue;
        events.role[call.event] = Role::Layer;
        events.name[call.event] = profile.strings.intern(call.type);
        planes.executions.push_back(call);
    }
    std::ranges::sort(planes.executions, {}, &Planes::Execution::event);
}

/// The host plane does not say where a node ran. An execution is on the GPU of the first item that it launched; failing
/// that, on the first GPU that names its node.
void addToRecording(const Planes &planes, Recording &recording)
{
    const Profile &profile = recording.profile;
    const Events &events = profile.timeline.events;
    std::vector<EventId> slices(planes.executions.size());
    std::ranges::transform(planes.executions, slices.begin(), &Planes::Execution::event);
    Parents parents(events.size());
    Nesting executions(events, slices, parents);

    std::unordered_map<EventId, std::string> gpusOfExecutions;
    std::unordered_map<std::string, std::string> gpusOfNodes;
    for (const Planes::Item &item : planes.items) {
        const std::string &gpu = gpusOfNodes.try_emplace(item.node, item.gpu).first->second;
        Recording::Item added{.event = item.event, .key = recording.keyOf(gpu, item.node), .step = 0};
        added.launch = lookUp(planes.launches, item.correlation.value_or("")).value_or(EventId());
        if (added.launch)
            added.execution = executions.innermostAt(events.track[added.launch], events.start[added.launch]);
        if (added.execution) {
            gpusOfExecutions.try_emplace(added.execution, item.gpu);
            gpusOfNodes.try_emplace(std::string(profile.strings[events.name[added.execution]]), item.gpu);
        }
        recording.items.push_back(added);
        recording.devicesWithItems.insert(item.gpu);
    }
    for (const auto &[event, type] : planes.executions) {
        const std::string node(profile.strings[events.name[event]]);
        const std::string device =
            lookUp(gpusOfExecutions, event).value_or(lookUp(gpusOfNodes, node).value_or("CPU:0"));
        const StringId key = recording.keyOf(device, node);
        recording.nodes[key].layer.type = type;
        recording.executions.push_back({.event = event, .key = key, .opTime = events.duration[event], .step = 0});
    }
}

} // namespace

void readXSpace(const InputFile &file, Recording &recording, const Task &task)
{
    Diagnostics &diagnostics = recording.profile.diagnostics;
    pb::XSpace space;
    parseProtobuf(file.readAll(diagnostics, task), ProtobufForm::Binary, 2, space, file.path(), diagnostics);
    for (const std::string &message : space.errors())
        diagnostics.warn(file.path(), "The profiler reported: " + validUtf8(message));
    for (const std::string &message : space.warnings())
        diagnostics.note(file.path(), "The profiler reported: " + validUtf8(message));
    Planes planes;
    for (const pb::XPlane &plane : space.planes()) {
        task.check();
        PlaneReader(plane, planes, recording.profile).read();
    }
    promoteEagerCalls(planes, recording.profile);
    addToRecording(planes, recording);
}

} // namespace layerscope::tensorflow
