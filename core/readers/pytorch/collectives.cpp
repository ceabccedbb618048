#include "core/readers/pytorch/collectives.h"

#include "core/io/json/json.h"
#include "core/readers/pytorch/workrules.h"
#include "core/support/containers.h"

namespace layerscope::pytorch {

namespace {

enum class Key : uint8_t { Name, GroupName, GroupRanks, GroupSize, InCount, OutCount, Type, Dims, InputTypes };
constexpr std::array<std::string_view, 9> keyNames = {"Collective name", "Process Group Name", "Process Group Ranks",
                                                      "Group size",      "In msg nelems",      "Out msg nelems",
                                                      "dtype",           "Input Dims",         "Input type"};

/// The events of one part.
struct Found {
    EventId event;
    /// The host's operator or annotation that names it, if any.
    EventId label;
    Nanos calledAt;
    std::optional<size_t> step;
};

/// What the arguments of one event say.
struct Said {
    std::string name;
    std::optional<int64_t> groupSize;
    uint32_t group;
    Number messageBytes;
    Number firstInputBytes;
};

class ProfilerSteps
{
public:
    explicit ProfilerSteps(const Profile &profile)
    {
        const Events &events = profile.timeline.events;
        for (const EventId event : events.ids()) {
            std::string_view name = profile.strings[events.name[event]];
            if (events.role[event] != Role::Annotation || !stripPrefix(name, "ProfilerStep#"))
                continue;
            if (const std::optional<int64_t> number = parseInteger(name))
                m_steps[events.start[event]] = {.end = events.end(event), .number = *number};
        }
    }

    std::optional<int64_t> numberAt(Nanos time) const
    {
        const auto next = m_steps.upper_bound(time);
        if (next == m_steps.begin() || time >= std::prev(next)->second.end)
            return std::nullopt;
        return std::prev(next)->second.number;
    }

private:
    struct Numbered {
        Nanos end;
        int64_t number;
    };
    /// By start.
    std::map<Nanos, Numbered> m_steps;
};

std::vector<Found> findParts(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const Events &events = profile.timeline.events;
    const ScopeFilter &filter = analysis.filter();
    const auto nameOfEvent = [&](EventId event) { return profile.strings[events.name[event]]; };
    std::vector<Found> found;
    for (const ItemCall &item : profile.calls.items) {
        // A kernel without a launch was started before the recording.
        if (events.role[item.event] != Role::Kernel || !item.launch ||
            !startsWithAny(nameOfEvent(item.event), {"nccl", "rccl"}) || !filter.hasStartOf(item))
            continue;
        EventId label = item.owner ? profile.calls.operators[item.owner.index()].event : EventId();
        if (label && !nameOfEvent(label).starts_with("nccl:"))
            label = {};
        found.push_back({.event = item.event,
                         .label = label,
                         .calledAt = events.start[item.launch],
                         .step = filter.steps().stepOf(item)});
    }
    for (const EventId event : events.ids()) {
        const bool isOnHost = events.role[event] == Role::Operator || events.role[event] == Role::Annotation;
        if (isOnHost && nameOfEvent(event).starts_with("gloo:") && filter.hasStartOf(event))
            found.push_back({.event = event,
                             .label = event,
                             .calledAt = events.start[event],
                             .step = filter.steps().stepOf(event)});
    }
    std::ranges::stable_sort(found, {}, [&](const Found &part) { return events.start[part.event]; });
    return found;
}

Number messageBytesOf(const TraceEvent &event)
{
    const Number count = std::max(parseNumber(event.text(Key::InCount)), parseNumber(event.text(Key::OutCount)));
    const std::string_view type = event.text(Key::Type);
    if (type.empty())
        return std::nullopt;
    if (isAnyOf(type, {"Double", "Long"}))
        return scaled(count, 8);
    if (isAnyOf(type, {"Float", "Int"}))
        return scaled(count, 4);
    return scaled(count, isAnyOf(type, {"Half", "BFloat16", "Short"}) ? 2 : 1);
}

Number firstInputBytesOf(const TraceEvent &event)
{
    const std::vector<Json> shapes = Json::parse(event.text(Key::Dims)).value_or(Json()).elements();
    const std::vector<Json> types = Json::parse(event.text(Key::InputTypes)).value_or(Json()).elements();
    if (shapes.empty() || types.empty())
        return std::nullopt;
    double bytes = elementBytesOf(types.front().string());
    if (bytes == 0)
        return std::nullopt;
    for (const int64_t extent : shapes.front().integers())
        bytes *= static_cast<double>(extent);
    return bytes;
}

/// Also lists the groups that the events name.
std::map<EventId, Said> readArguments(const std::vector<Found> &parts, const TraceArguments &arguments,
                                      std::vector<ProcessGroup> &groups, const Task &task)
{
    std::vector<EventId> events;
    for (const Found &part : parts) {
        events.push_back(part.event);
        // A replayed graph's operators are not in the file.
        if (arguments.offsets.has(part.label))
            events.push_back(part.label);
    }
    sortUnique(events);
    std::map<EventId, Said> said;
    arguments.forEach(events, keyNames, task, [&](size_t place, const TraceEvent &event) {
        const ProcessGroup group{.name = std::string(event.text(Key::GroupName)),
                                 .ranks = std::string(event.text(Key::GroupRanks))};
        appendUnique(groups, group);
        said[events[place]] = {.name = std::string(event.text(Key::Name)),
                               .groupSize = event.integer(Key::GroupSize),
                               .group = static_cast<uint32_t>(std::ranges::find(groups, group) - groups.begin()),
                               .messageBytes = messageBytesOf(event),
                               .firstInputBytes = firstInputBytesOf(event)};
    });
    return said;
}

Number bytesOf(const CollectivePart &part, const Said &own, const Said *label)
{
    if (part.kind == CollectiveKind::Barrier)
        return std::nullopt;
    if (own.messageBytes || !label)
        return own.messageBytes;
    if (part.kind != CollectiveKind::AllGather)
        return label->firstInputBytes;
    // The input is only this rank's piece.
    if (!part.groupSize)
        return std::nullopt;
    return scaled(label->firstInputBytes, static_cast<double>(*part.groupSize));
}

} // namespace

RankRecord withCollectives(RankRecord record, const Analysis &analysis, const TraceArguments &arguments,
                           const Task &task)
{
    const std::vector<Found> found = findParts(analysis);
    if (found.empty())
        return record;
    const Profile &profile = analysis.profile();
    const Events &events = profile.timeline.events;
    const std::map<EventId, Said> said = readArguments(found, arguments, record.groups, task);
    const ProfilerSteps steps(profile);
    record.parts.reserve(found.size());
    for (const auto &[event, label, calledAt, step] : found) {
        const Said &own = said.at(event);
        const std::string_view eventName = profile.strings[events.name[label ? label : event]];
        CollectivePart part{.kind = collectiveKindIn(own.name.empty() ? eventName : own.name),
                            .group = own.group,
                            .span = events.span(event),
                            .groupSize = own.groupSize ? own.groupSize : record.worldSize,
                            .profilerStep = steps.numberAt(calledAt),
                            .step = step};
        part.bytes = bytesOf(part, own, pointerTo(said, label));
        record.parts.push_back(part);
    }
    return record;
}

} // namespace layerscope::pytorch
