#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/blocks/hostplaces.h"

namespace layerscope {

/// What ties an event to others, and to the rows of other tables. Each answer is null where the profile has none.
///
/// The first question of a kind takes a pass over the run, and the others a look-up. Any thread may ask.
class EventLinks
{
public:
    explicit EventLinks(const Analysis &analysis)
        : m_analysis(analysis), m_profile(analysis.profile()), m_events(m_profile.timeline.events)
    {}

    Value id(EventId event) const { return event ? Value(event.index()) : Value(); }
    /// The innermost host call around it, on its track.
    Value parent(EventId event) const { return id(parents()[event]); }
    Value launch(EventId event) const;
    Value kind(EventId event) const { return nameOf(m_events.role[event]); }
    Value step(EventId event) const;
    Value stream(EventId event) const;
    /// The row of `operators` that it is, runs in, or is charged to.
    Value operatorName(EventId event) const;
    Value layer(EventId event) const;
    Value block(EventId event) const;
    Value pass(EventId event) const;
    Value family(EventId event) const;
    /// Those of that operator's call.
    Value inputShapes(EventId event) const;

private:
    /// Null unless the event is a device item.
    const ItemCall *itemOf(EventId event) const;
    const IdVector<EventId, EventId> &parents() const;
    const OperatorCall *operatorCallOf(EventId event) const;
    LayerId layerOf(EventId event) const;
    /// Without a place for what lies in no one block, such as a whole step.
    Position positionOf(EventId event) const;
    IdVector<EventId, Position> findPositions() const;

    const Analysis &m_analysis;
    const Profile &m_profile;
    const Events &m_events;
    mutable Lazy<IdVector<EventId, Id<ItemCall>>> m_items;
    mutable Lazy<IdVector<EventId, EventId>> m_parents;
    mutable Lazy<IdVector<EventId, OperatorCallId>> m_operatorCalls;
    mutable Lazy<IdVector<EventId, LayerId>> m_layers;
    mutable Lazy<IdVector<EventId, Position>> m_positions;
    mutable Lazy<IdVector<PlaceId, std::string>> m_blocks;
    mutable Lazy<IdVector<StringId, std::string_view>> m_families;
};

} // namespace layerscope
