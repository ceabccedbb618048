#pragma once

#include "core/analysis/analysis.h"

#include <set>
#include <unordered_set>

namespace layerscope {

class BlockChoice;

/// What a selection means for every kind of view: choosing an origin lights its layers, their tree nodes, and so on.
class Highlight
{
public:
    Highlight() = default;
    /// Refs to another run are ignored.
    Highlight(const Analysis &analysis, const Refs &refs);

    /// What was pointed at, in this run.
    const Refs &chosen() const { return m_chosen; }
    bool isEmpty() const { return m_chosen.empty(); }
    bool hasChosen(Ref::Kind kind) const;

    /// An event is covered only if it was chosen itself; see occurrences().
    bool covers(Ref ref) const;
    bool coversAny(const Refs &refs) const;

    /// In order of id.
    std::vector<LayerId> layers() const;
    std::vector<NodeId> nodes() const;

    /// Every event that is an execution of something chosen. Linear in the run's events.
    IdVector<EventId, bool> occurrences() const;

private:
    /// A bit for each name, since a selection can hold a hundred thousand.
    class NameSet
    {
    public:
        void insert(StringId name)
        {
            if (!name)
                return;
            m_has.resize(std::max<size_t>(m_has.size(), name.index() + 1));
            m_has[name] = true;
        }
        bool contains(StringId name) const { return name.index() < m_has.size() && m_has[name]; }
        bool empty() const { return m_has.empty(); }

    private:
        IdVector<StringId, bool> m_has;
    };

    /// Operators and device items go by name, and one of each may have the same.
    struct NameSets {
        NameSet operators;
        NameSet items;

        NameSet &of(NodeKind kind) { return kind == NodeKind::Operator ? operators : items; }
    };

    const Profile &profile() const { return m_run->profile; }
    void choose(Ref ref);
    void chooseBlocks(const Analysis &analysis);
    void chooseName(NodeKind kind, StringId name);
    void chooseEvent(EventId event);
    void chooseShapes(const OperatorCall &call);
    void markCallsWithShapes(IdVector<EventId, bool> &lit) const;
    void coverNode(NodeId id);
    void lightNode(NodeId id);
    void spreadToNodes();
    void spreadToOrigins();

    RunPtr m_run;
    Refs m_chosen;
    std::set<Ref::Kind> m_chosenKinds;

    // What is covered.
    IdVector<LayerId, bool> m_layers;
    IdVector<OriginId, bool> m_origins;
    IdVector<NodeId, bool> m_nodes;
    NameSets m_names;
    std::unordered_set<EventId> m_events;
    /// Null unless blocks were chosen.
    std::shared_ptr<const BlockChoice> m_blocks;

    /// Chosen as a whole, rather than covered through something inside them.
    IdVector<LayerId, bool> m_wholeLayers;
    /// Chosen with all their calls, wherever those lie in the tree.
    NameSets m_chosenNames;
    /// By pairKey() of an operator's name and its shapes.
    std::unordered_set<uint64_t> m_chosenShapes;
    /// Nodes whose events all light up.
    IdVector<NodeId, bool> m_litNodes;
};

} // namespace layerscope
