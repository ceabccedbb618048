#pragma once

#include "core/analysis/blocks/blockmap.h"

namespace layerscope {

/// All that lies in some chosen blocks.
class BlockChoice
{
public:
    BlockChoice(std::shared_ptr<const BlockMap> map, const std::vector<BlockId> &chosen);

    /// Whether it was chosen, lies in one that was, or is an instance of such a row.
    bool holds(BlockId block) const { return m_blocks[block]; }
    /// Those that lie in the blocks. Where there are none, those into which the blocks' work was fused.
    std::vector<LayerId> layers() const;
    std::vector<OriginId> origins() const;

    // These two are for a trace, where a node or layer can run in several blocks.
    bool isOfTrace() const { return m_map->isOfTrace; }
    std::vector<NodeId> nodes(const Profile &profile) const;
    /// Lights the calls and device items that ran in the blocks. Linear in the run's calls.
    void markEvents(const Profile &profile, IdVector<EventId, bool> &lit) const;

private:
    bool holds(PlaceId place) const { return m_places[m_map->orUnplaced(place)]; }

    std::shared_ptr<const BlockMap> m_map;
    IdVector<BlockId, bool> m_blocks;
    IdVector<PlaceId, bool> m_places;
};

} // namespace layerscope
