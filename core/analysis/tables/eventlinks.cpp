#include "core/analysis/tables/eventlinks.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/blocks/blocknames.h"
#include "core/analysis/families.h"

namespace layerscope {

namespace {

bool isHostCall(Role role)
{
    return isExecution(role) && !isDeviceItem(role);
}

/// What the reader has said about nesting. It settles ties, and outweighs times that were rounded.
struct RecordedNesting {
    IdVector<EventId, EventId> parents;
    /// Lower for the outer of two calls.
    IdVector<EventId, uint32_t> order;
};

RecordedNesting recordedNestingOf(const Profile &profile)
{
    const size_t count = profile.timeline.events.size();
    RecordedNesting nesting{.parents = IdVector<EventId, EventId>(count),
                            .order = IdVector<EventId, uint32_t>(count, UINT32_MAX)};
    uint32_t next = 0;
    for (const Step &step : profile.timeline.steps) {
        if (step.event)
            nesting.order[step.event] = 0;
    }
    const auto note = [&](const auto &calls, const auto &parents) {
        for (const auto id : parents.ids()) {
            const EventId event = calls[id.index()].event;
            ++next;
            nesting.order[event] = std::min(nesting.order[event], next);
            if (parents[id])
                nesting.parents[event] = calls[parents[id].index()].event;
        }
    };
    note(profile.calls.layers, profile.calls.nesting.layerParents);
    note(profile.calls.operators, profile.calls.nesting.operatorParents);
    return nesting;
}

/// Layers, operators and the runtime's calls each nest on their own in a profile. Here they are one tree.
IdVector<EventId, EventId> findParents(const Profile &profile)
{
    const Events &events = profile.timeline.events;
    const RecordedNesting recorded = recordedNestingOf(profile);
    IdVector<TrackId, std::vector<EventId>> tracks(profile.timeline.tracks.size());
    for (const EventId event : events.ids()) {
        if (isHostCall(events.role[event]))
            tracks[events.track[event]].push_back(event);
    }
    const auto placeOf = [&](EventId event) {
        return std::tuple(events.start[event], -events.duration[event], recorded.order[event], event);
    };
    const auto holds = [&](EventId outer, EventId inner) {
        return recorded.parents[inner] == outer ||
               (events.start[inner] < events.end(outer) && events.end(inner) <= events.end(outer));
    };
    IdVector<EventId, EventId> parents(events.size());
    for (std::vector<EventId> &calls : tracks) {
        if (!std::ranges::is_sorted(calls, {}, placeOf))
            std::ranges::sort(calls, {}, placeOf);
        EventId open;
        for (const EventId call : calls) {
            while (open && !holds(open, call))
                open = parents[open];
            parents[call] = open;
            open = call;
        }
    }
    return parents;
}

/// For each event: the listed operator that it is, or that lies nearest around it or its launch.
IdVector<EventId, OperatorCallId> findOperatorCalls(const Profile &profile, const IdVector<EventId, EventId> &parents)
{
    const Events &events = profile.timeline.events;
    const CallTree &calls = profile.calls;
    IdVector<EventId, OperatorCallId> ofEvents(events.size());
    IdVector<OperatorCallId, OperatorCallId> nearest(calls.operators.size());
    for (const OperatorCallId id : nearest.ids()) {
        const OperatorCall &call = calls.operators[id.index()];
        if (call.name && events.role[call.event] != Role::Call)
            nearest[id] = id;
        else if (const OperatorCallId parent = calls.nesting.operatorParents[id])
            nearest[id] = nearest[parent];
        ofEvents[call.event] = nearest[id];
    }
    for (const ItemCall &item : calls.items) {
        if (item.owner)
            ofEvents[item.event] = nearest[item.owner];
    }
    // An operator that only dispatches to another of its name was counted as one call with it.
    for (const EventId event : events.ids()) {
        if (events.role[event] != Role::Operator)
            continue;
        for (EventId outer = parents[event]; outer && !ofEvents[event] && events.name[outer] == events.name[event];
             outer = parents[outer])
            ofEvents[event] = ofEvents[outer];
    }
    return ofEvents;
}

IdVector<EventId, LayerId> findLayers(const Profile &profile, const IdVector<EventId, EventId> &parents)
{
    const Events &events = profile.timeline.events;
    IdVector<EventId, LayerId> layers(events.size());
    std::vector<EventId> byStart;
    for (const EventId event : events.ids()) {
        layers[event] = profile.layerOf(event);
        if (!layers[event] && parents[event])
            byStart.push_back(event);
    }
    for (const LayerCall &call : profile.calls.layers)
        layers[call.event] = call.layer;
    for (const ItemCall &item : profile.calls.items) {
        if (item.layer)
            layers[item.event] = profile.calls.layers[item.layer.index()].layer;
    }
    if (profile.network.layers.empty())
        return layers;
    // The tree has no place for annotations and the runtime's calls, so they take the layer of what lies around them.
    std::ranges::stable_sort(byStart, {},
                             [&](EventId event) { return std::pair(events.start[event], -events.duration[event]); });
    for (const EventId event : byStart) {
        if (!layers[event])
            layers[event] = layers[parents[event]];
    }
    return layers;
}

IdVector<StringId, std::string_view> findKernelFamilies(const Profile &profile)
{
    const Families families(profile);
    IdVector<StringId, std::string_view> names(profile.strings.size());
    for (const ItemCall &item : profile.calls.items) {
        const StringId name = profile.timeline.events.name[item.event];
        if (names[name].empty())
            names[name] = nameOf(families.of(name));
    }
    return names;
}

} // namespace

const ItemCall *EventLinks::itemOf(EventId event) const
{
    const std::vector<ItemCall> &items = m_profile.calls.items;
    const Id<ItemCall> item = m_items.get([&] {
        IdVector<EventId, Id<ItemCall>> places(m_events.size());
        for (size_t i = 0; i < items.size(); ++i)
            places[items[i].event] = Id<ItemCall>(i);
        return places;
    })[event];
    return item ? &items[item.index()] : nullptr;
}

const IdVector<EventId, EventId> &EventLinks::parents() const
{
    return m_parents.get([this] { return findParents(m_profile); });
}

const OperatorCall *EventLinks::operatorCallOf(EventId event) const
{
    const OperatorCallId call = m_operatorCalls.get([this] { return findOperatorCalls(m_profile, parents()); })[event];
    return call ? &m_profile.calls.operators[call.index()] : nullptr;
}

LayerId EventLinks::layerOf(EventId event) const
{
    return m_layers.get([this] { return findLayers(m_profile, parents()); })[event];
}

IdVector<EventId, Position> EventLinks::findPositions() const
{
    const BlockMap &map = m_analysis.blockMap();
    IdVector<EventId, Position> positions(m_events.size());
    if (!map.isOfTrace) {
        for (const EventId event : m_events.ids()) {
            if (const LayerId layer = layerOf(event))
                positions[event].place = map.ofLayers[layer];
        }
        return positions;
    }
    HostPlaces::Cursor cursor(map.host);
    for (const EventId event : m_events.ids()) {
        if (!isHostCall(m_events.role[event]) || m_events.role[event] == Role::Frame)
            continue;
        positions[event] = cursor.at(m_events.track[event], m_events.start[event]);
        positions[event].place = map.orUnplaced(positions[event].place);
    }
    // A module may start together with one inside it.
    for (const LayerCall &call : m_profile.calls.layers) {
        if (map.ofLayers[call.layer])
            positions[call.event].place = map.ofLayers[call.layer];
    }
    for (const Step &step : m_profile.timeline.steps) {
        if (step.event)
            positions[step.event] = {};
    }
    for (size_t i = 0; i < map.ofItems.size(); ++i) {
        if (const ItemCall &item = m_profile.calls.items[i]; !item.isEarlier)
            positions[item.event] = {.place = map.orUnplaced(map.ofItems[i].place), .pass = map.ofItems[i].pass};
    }
    return positions;
}

Position EventLinks::positionOf(EventId event) const
{
    return m_positions.get([this] { return findPositions(); })[event];
}

Value EventLinks::launch(EventId event) const
{
    const ItemCall *item = itemOf(event);
    return item ? id(item->launch) : Value();
}

Value EventLinks::step(EventId event) const
{
    const StepFinder &steps = m_analysis.filter().steps();
    const ItemCall *item = itemOf(event);
    if (!item)
        return steps.stepOf(event);
    return item->isEarlier ? Value() : Value(steps.stepOf(*item));
}

Value EventLinks::stream(EventId event) const
{
    if (!isDeviceItem(m_events.role[event]))
        return {};
    // Every reader has the number in the track's name, as in "Stream 7" or "stream:7".
    const std::string track = lowerCase(m_profile.timeline.tracks[m_events.track[event]].name);
    std::string_view number = after(track, "stream");
    number.remove_prefix(std::min(number.size(), number.find_first_not_of(" #:")));
    return parseInteger(number.substr(0, number.find_first_not_of("0123456789")));
}

Value EventLinks::operatorName(EventId event) const
{
    const OperatorCall *call = operatorCallOf(event);
    return call ? Value(m_profile.strings[call->name]) : Value();
}

Value EventLinks::inputShapes(EventId event) const
{
    const OperatorCall *call = operatorCallOf(event);
    // Readers write an empty list where none were recorded.
    if (!call || m_profile.strings[call->shapes] == "[]")
        return {};
    return Value::unlessEmpty(m_profile.strings[call->shapes]);
}

Value EventLinks::layer(EventId event) const
{
    const LayerId layer = layerOf(event);
    return layer ? Value(m_profile.network.layers[layer].name) : Value();
}

Value EventLinks::block(EventId event) const
{
    const IdVector<PlaceId, std::string> &paths = m_blocks.get([this] {
        const BlockMap &map = m_analysis.blockMap();
        IdVector<PlaceId, std::string> all;
        for (const Place &any : map.places)
            all.push_back(blockKey(map.blocks, any.folded));
        return all;
    });
    const PlaceId place = positionOf(event).place;
    return place ? Value(paths[place]) : Value();
}

Value EventLinks::pass(EventId event) const
{
    if (!m_analysis.format().hasLandmarks()) {
        const LayerId layer = layerOf(event);
        const std::optional<Pass> own = layer ? m_profile.network.layers[layer].pass : std::nullopt;
        return own ? Value(nameOf(*own)) : Value();
    }
    const Position position = positionOf(event);
    return position.place ? Value(nameOf(position.pass)) : Value();
}

Value EventLinks::family(EventId event) const
{
    const auto &ofKernels = m_families.get([this] { return findKernelFamilies(m_profile); });
    const Role role = m_events.role[event];
    if (role == Role::Memcpy || role == Role::Memset)
        return nameOf(Family::Copy);
    if (!isDeviceItem(role))
        return {};
    return Value::unlessEmpty(ofKernels[m_events.name[event]]);
}

} // namespace layerscope
