#pragma once

#include "core/analysis/blocks/hostplaces.h"
#include "core/analysis/run.h"
#include "core/analysis/scope.h"
#include "core/support/lazy.h"

namespace layerscope {

/// A run's blocks, and where each part of its work belongs. It holds no costs, so it is the same in every scope.
struct BlockMap {
    Hierarchy blocks;
    /// Each has both of its blocks: what belongs to no other is in the unplaced block.
    IdVector<PlaceId, Place> places;
    PlaceId unplaced;
    IdVector<LayerId, PlaceId> ofLayers;
    /// Each origin that has a block, with that unfolded block.
    std::vector<std::pair<OriginId, BlockId>> ofOrigins;
    /// The names of the user's groups that hold nothing.
    Names unmatchedGroups;

    /// In a trace, work is placed by what lies around it on the host. Otherwise each layer is placed as a whole.
    bool isOfTrace = false;
    HostPlaces host;
    /// In the order of CallTree::items.
    std::vector<Position> ofItems;
    /// Whether the run has a backward pass, and whether it says which module that is for.
    bool hasBackward = false;
    bool linksBackward = false;

    PlaceId orUnplaced(PlaceId place) const { return place ? place : unplaced; }
    /// Only links lead the backward pass to a module; and a compiled kernel's source lines may not reach into a block.
    bool canTraceBackwardTo(BlockId block) const;
    bool hasBlocksFrom(BlockSource source) const;
    /// For each place, the tree nodes of the work in it. The first call takes one pass over all calls.
    const IdVector<PlaceId, std::vector<NodeId>> &nodesOfPlaces(const Profile &profile) const;

    /// From a figure for each place, one for each block with those inside it. `add(sum, part)` adds one to another.
    template <class T, class Add>
    IdVector<BlockId, T> rolledUp(const IdVector<PlaceId, T> &ofPlaces, Add add) const
    {
        IdVector<BlockId, T> sums(blocks.size());
        for (const Folding folding : {Folding::Folded, Folding::Unfolded}) {
            for (const PlaceId id : ofPlaces.ids())
                add(sums[places[id].in(folding)], ofPlaces[id]);
            const std::vector<BlockId> order = blocks.inOrder(folding);
            for (auto block = order.rbegin(); block != order.rend(); ++block) {
                if (const BlockId parent = blocks[*block].parent)
                    add(sums[parent], sums[*block]);
            }
        }
        return sums;
    }

private:
    mutable Lazy<IdVector<PlaceId, std::vector<NodeId>>> m_nodes;
};

/// Made when first asked for, and kept with the run. The same groups always give the same ids.
std::shared_ptr<const BlockMap> blockMapOf(const Run &run, const std::vector<UserGroup> &groups);

} // namespace layerscope
