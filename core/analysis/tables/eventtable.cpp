#include "core/analysis/tables/builders.h"
#include "core/model/names.h"
#include "core/support/containers.h"

namespace layerscope {

namespace {

Value typeOf(const Profile &profile, EventId event)
{
    const NodeId node = profile.timeline.events.node[event];
    const Role role = profile.timeline.events.role[event];
    if (role == Role::Layer && node)
        return Value::unlessEmpty(profile.network.layers[profile.calls.nodes[node].layer].type);
    return nameOf(role);
}

std::string trackOf(const Profile &profile, EventId event)
{
    const Track &track = profile.timeline.tracks[profile.timeline.events.track[event]];
    if (track.group.empty())
        return track.name;
    return track.group + " / " + track.name;
}

} // namespace

std::vector<EventId> eventsInScope(const Analysis &analysis)
{
    const Timeline &timeline = analysis.profile().timeline;
    IdVector<EventId, bool> itemCounts(timeline.events.size());
    for (const ItemCall &item : analysis.counted().items)
        itemCounts[item.event] = true;

    std::vector<EventId> events;
    for (const EventId event : timeline.events.ids()) {
        const Role role = timeline.events.role[event];
        const Axis &axis = timeline.axisOf(event);
        if (!isExecution(role) || !axis.recorded || axis.repeatsFirst)
            continue;
        if (isDeviceItem(role) ? itemCounts[event] : analysis.filter().touches(event))
            events.push_back(event);
    }
    return events;
}

Table eventTable(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const Events &all = profile.timeline.events;
    std::vector<EventId> list = eventsInScope(analysis);
    std::ranges::stable_sort(list, {}, [&](EventId event) { return all.start[event]; });
    const auto events = shared(std::move(list));
    const auto ofEvent = [&events](auto read) -> CellReader {
        return [events, read](size_t row) { return read((*events)[row]); };
    };

    Table table{.rowCount = events->size(),
                .subjects = [run = profile.id, events](size_t row) { return Refs{Ref(run, (*events)[row])}; }};
    table.add(col::name, ofEvent([&](EventId event) { return profile.strings[all.name[event]]; })).brief =
        ofEvent([&](EventId event) { return labelOf(profile, Ref(profile.id, event)); });
    table.add(col::type, ofEvent([&](EventId event) { return typeOf(profile, event); }));
    table.add(col::track, ofEvent([&](EventId event) { return trackOf(profile, event); }));
    table.add(col::start, ofEvent([&](EventId event) { return toMicros(all.start[event]); }));
    table.add(col::duration, ofEvent([&](EventId event) { return toMicros(all.duration[event]); }));
    return table;
}

} // namespace layerscope
