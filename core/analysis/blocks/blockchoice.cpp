#include "core/analysis/blocks/blockchoice.h"

#include "core/support/containers.h"

namespace layerscope {

BlockChoice::BlockChoice(std::shared_ptr<const BlockMap> map, const std::vector<BlockId> &chosen)
    : m_map(std::move(map)), m_blocks(m_map->blocks.size())
{
    std::vector<BlockId> toVisit = chosen;
    while (!toVisit.empty()) {
        const BlockId id = toVisit.back();
        toVisit.pop_back();
        if (m_blocks[id])
            continue;
        m_blocks[id] = true;
        appendAll(toVisit, m_map->blocks[id].children);
        appendAll(toVisit, m_map->blocks[id].instances);
    }

    // What is unplaced among the instances may have a block among the rows, so the row's instance does not decide.
    const auto liesInside = [&](const Place &place) {
        const bool isUnplaced = m_map->blocks[place.unfolded].source == BlockSource::Unplaced;
        return holds(place.folded) || (isUnplaced ? hasElement(chosen, place.unfolded) : holds(place.unfolded));
    };
    const bool holdsWork = std::ranges::any_of(m_map->places, liesInside);
    const auto isHeld = [this](BlockId part) { return holds(part); };
    for (const Place &place : m_map->places)
        m_places.push_back(holdsWork ? liesInside(place) : std::ranges::any_of(place.parts, isHeld));
}

std::vector<LayerId> BlockChoice::layers() const
{
    std::vector<LayerId> found;
    for (const LayerId layer : m_map->ofLayers.ids()) {
        if (holds(m_map->ofLayers[layer]))
            found.push_back(layer);
    }
    return found;
}

std::vector<OriginId> BlockChoice::origins() const
{
    std::vector<OriginId> found;
    for (const auto &[origin, block] : m_map->ofOrigins) {
        if (holds(block))
            found.push_back(origin);
    }
    return found;
}

std::vector<NodeId> BlockChoice::nodes(const Profile &profile) const
{
    std::vector<NodeId> found;
    for (const PlaceId place : m_places.ids()) {
        if (m_places[place])
            appendAll(found, m_map->nodesOfPlaces(profile)[place]);
    }
    return found;
}

void BlockChoice::markEvents(const Profile &profile, IdVector<EventId, bool> &lit) const
{
    const Events &events = profile.timeline.events;
    HostPlaces::Cursor cursor(m_map->host);
    const auto markCall = [&](EventId event) {
        // A call that is only around the blocks can start together with them, but ends outside.
        const Nanos last = std::max(events.start[event], events.end(event) - 1);
        if (holds(cursor.at(events.track[event], events.start[event]).place) &&
            holds(cursor.at(events.track[event], last).place))
            lit[event] = true;
    };
    for (const LayerCall &call : profile.calls.layers)
        markCall(call.event);
    for (const OperatorCall &call : profile.calls.operators)
        markCall(call.event);
    for (size_t i = 0; i < profile.calls.items.size(); ++i) {
        if (const ItemCall &item = profile.calls.items[i]; !item.isEarlier && holds(m_map->ofItems[i].place))
            lit[item.event] = true;
    }
}

} // namespace layerscope
