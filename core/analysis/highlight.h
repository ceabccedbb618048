#pragma once

#include "core/model/profile.h"

#include <unordered_set>

namespace layerscope {

/// What a selection means for every kind of view: choosing an origin lights its layers, their tree nodes, and so on.
class Highlight
{
public:
    Highlight() = default;
    /// Refs to another run are ignored.
    Highlight(ProfilePtr profile, const Refs &refs);

    /// What was pointed at, in this run.
    const Refs &chosen() const { return m_chosen; }
    bool isEmpty() const { return m_chosen.empty(); }
    /// An event is covered only if it was chosen itself; see occurrences().
    bool covers(Ref ref) const;
    bool coversAny(const Refs &refs) const;

    /// In order of id.
    std::vector<LayerId> layers() const;
    std::vector<NodeId> nodes() const;
    /// Every event that is an execution of something chosen. Linear in the run's events.
    IdVector<EventId, bool> occurrences() const;

private:
    void choose(Ref ref);
    void chooseNode(NodeId id);
    void spread();

    ProfilePtr m_profile;
    Refs m_chosen;
    IdVector<LayerId, bool> m_layers;
    /// Chosen as a whole, rather than through something inside them.
    IdVector<LayerId, bool> m_wholeLayers;
    IdVector<OriginId, bool> m_origins;
    IdVector<NodeId, bool> m_nodes;
    /// Whose events all light up.
    IdVector<NodeId, bool> m_litNodes;
    std::unordered_set<StringId> m_operators;
    std::unordered_set<StringId> m_items;
    std::unordered_set<StringId> m_chosenOperators;
    std::unordered_set<StringId> m_chosenItems;
    std::unordered_set<EventId> m_events;
};

} // namespace layerscope
