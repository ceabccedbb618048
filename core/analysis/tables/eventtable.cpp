#include "core/analysis/tables/blocktables.h"
#include "core/analysis/tables/builders.h"
#include "core/analysis/tables/eventlinks.h"
#include "core/model/names.h"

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

constexpr ColumnSpec streamColumn{"stream", "Stream", Unit::Label};
constexpr ColumnSpec passColumn{"pass", "Pass"};

std::optional<size_t> rowOfEvent(const Analysis &analysis, int64_t id)
{
    const Events &all = analysis.profile().timeline.events;
    if (id < 0 || std::cmp_greater_equal(id, all.size()))
        return std::nullopt;
    const EventId wanted(static_cast<size_t>(id));
    const std::vector<EventId> &events = analysis.listedEvents();
    const auto placeOf = [&all](EventId event) { return std::pair(all.start[event], event); };
    const auto found = std::ranges::lower_bound(events, placeOf(wanted), {}, placeOf);
    if (found == events.end() || *found != wanted)
        return std::nullopt;
    return found - events.begin();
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
    const std::vector<EventId> &events = analysis.listedEvents();
    const auto ofEvent = [&events](auto read) -> CellReader {
        return [&events, read](size_t row) { return read(events[row]); };
    };

    Table table{.rowCount = events.size(),
                .subjects = [run = profile.id, &events](size_t row) { return Refs{Ref(run, events[row])}; }};
    table.add(col::name, ofEvent([&](EventId event) { return profile.strings[all.name[event]]; })).brief =
        ofEvent([&](EventId event) { return labelOf(profile, Ref(profile.id, event)); });
    table.add(col::type, ofEvent([&](EventId event) { return typeOf(profile, event); }));
    table.add(col::track, ofEvent([&](EventId event) { return trackOf(profile, event); }));
    table.add(col::start, ofEvent([&](EventId event) { return toMicros(all.start[event]); }));
    table.add(col::duration, ofEvent([&](EventId event) { return toMicros(all.duration[event]); }));
    return table;
}

void addEventLinks(const Analysis &analysis, Table &table)
{
    const auto links = std::make_shared<const EventLinks>(analysis);
    const auto reader = [&](Value (EventLinks::*cell)(EventId) const) -> CellReader {
        return [links, cell, &events = analysis.listedEvents()](size_t row) { return ((*links).*cell)(events[row]); };
    };
    table.add(col::eventId, reader(&EventLinks::id)).rowOf = [&analysis](int64_t id) {
        return rowOfEvent(analysis, id);
    };
    table.add(col::parentId, reader(&EventLinks::parent));
    table.add(col::launchId, reader(&EventLinks::launch));
    table.add(col::kind.onRequest(), reader(&EventLinks::kind));
    table.add(col::stepIndex, reader(&EventLinks::step));
    table.add(streamColumn, reader(&EventLinks::stream));
    table.add(col::operatorName, reader(&EventLinks::operatorName));
    table.add(col::layer.onRequest(), reader(&EventLinks::layer));
    table.add(col::block, reader(&EventLinks::block));
    table.add(passColumn, reader(&EventLinks::pass));
    table.add(col::family.onRequest(), reader(&EventLinks::family));
    table.add(col::inputShapes.onRequest(), reader(&EventLinks::inputShapes));
}

} // namespace layerscope
