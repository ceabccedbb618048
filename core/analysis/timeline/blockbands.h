#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/timeline/timelineindex.h"

namespace layerscope {

/// The stretches in which one track works for one block, at one depth of the hierarchy.
struct BlockBand {
    /// A slice's event is the first of its stretch.
    Lane lane;
    /// One for each slice.
    std::vector<BlockId> blocks;

    BlockId blockOf(const Lane::Slice &slice) const
    {
        return blocks[lane.within({slice.span.start, slice.span.start + 1}).first];
    }
};

/// For each track of device work or of executed layers: the outermost blocks that differ, and those inside them. Empty
/// for the other tracks. Linear in the run's device items and layer calls.
IdVector<TrackId, std::vector<BlockBand>> blockBandsOf(const Analysis &analysis, const TimelineIndex &index);

} // namespace layerscope
