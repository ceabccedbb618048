#include "core/readers/common/xspace.h"
#include "core/readers/common/devices.h"
#include "core/readers/common/nesting.h"
#include "core/readers/tensorflow/recording.h"
#include "core/support/containers.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <algorithm>

namespace layerscope::tensorflow {

namespace {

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
    PlaneReader(const XPlane &plane, Planes &planes, Profile &profile)
        : m_plane(plane), m_planes(planes), m_profile(profile), m_gpu(validUtf8(after(plane.name(), ":")))
    {}

    void read()
    {
        for (const XLine &line : m_plane.lines()) {
            const TrackId track = m_profile.timeline.tracks.add(m_plane.trackOf(line));
            m_plane.forEachEvent(line, [&](const XEvent &event) { add(event, track, m_plane.holdsItems(line)); });
        }
    }

private:
    void add(const XEvent &source, TrackId track, bool isItem)
    {
        const std::string name = validUtf8(source.metadata->name);
        const auto addEvent = [&](std::string_view shownName, Role role) {
            return m_profile.timeline.events.add(track, m_profile.strings.intern(shownName), role, source.span.start,
                                                 source.span.length());
        };
        const auto stat = [&](std::string_view key) {
            const XStat *found = source.stat(key);
            return found ? std::optional(found->text()) : std::nullopt;
        };

        if (isItem) {
            m_planes.items.push_back({.event = addEvent(name, itemRoleOf(name)),
                                      .gpu = m_gpu,
                                      .node = std::string(before(stat("tf_op").value_or(""), ":")),
                                      .correlation = stat("correlation_id")});
        } else if (!m_plane.isHost()) {
            addEvent(name, Role::Other);
        } else if (const auto execution = tensorFlowExecutionIn(name)) {
            m_planes.executions.push_back(
                {.event = addEvent(execution->first, Role::Layer), .type = std::string(execution->second)});
        } else {
            const EventId event = addEvent(name, Role::Other);
            // The calls of whole functions start with underscores.
            if (std::string_view op = name; stripPrefix(op, "EagerLocalExecute: ") && !op.starts_with("__"))
                m_planes.eagerCalls.push_back({.event = event, .type = std::string(op)});
            if (const auto correlation = stat("correlation_id"))
                m_planes.launches.try_emplace(*correlation, event);
            if (const auto step = stat("step_num"))
                m_profile.timeline.steps.push_back(
                    {.name = fmt::format("{} {}", name, *step), .span = {}, .event = event});
        }
    }

    const XPlane &m_plane;
    Planes &m_planes;
    Profile &m_profile;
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
    const XSpace space(file, recording.profile.diagnostics, task);
    Planes planes;
    for (const XPlane &plane : space.planes()) {
        task.check();
        PlaneReader(plane, planes, recording.profile).read();
    }
    promoteEagerCalls(planes, recording.profile);
    addToRecording(planes, recording);
}

} // namespace layerscope::tensorflow
