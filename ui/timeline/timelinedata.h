#pragma once

#include "core/analysis/host/gaps.h"
#include "core/analysis/timeline/blockbands.h"
#include "ui/style/colours.h"

#include <set>

namespace layerscope {

/// All that a timeline shows of one run. Immutable, and built off the GUI thread.
struct TimelineData {
    struct TrackUse {
        size_t slices = 0;
        /// The time in its busiest lane; for a stream, that of its kernels and copies.
        Nanos busy = 0;
        /// It has more than spans that frame the others, such as the profiler's own.
        bool hasCalls = false;
    };

    /// Of the analysis's scope, only the user's blocks matter.
    TimelineData(const Analysis &analysis, std::shared_ptr<const Colours> runColours, const Task &task = {});

    /// The gap that a slice of `gapLanes` stands for.
    const Gap &gapOf(const Lane::Slice &slice) const { return *gapBefore(*run, slice.event); }
    /// Whether the lane holds ranges around a device's work, which are no work themselves.
    bool isHollow(TrackId track, size_t lane) const { return lane < index.streamLanes[track].value_or(0); }

    RunPtr run;
    ProfilePtr profile;
    std::shared_ptr<const Colours> colours;
    TimelineIndex index;
    IdVector<TrackId, TrackUse> uses;

    /// Null for a run without blocks.
    std::shared_ptr<const BlockMap> blocks;
    IdVector<TrackId, std::vector<BlockBand>> bands;
    /// One for each of Run::gaps(). A slice's event is the item that ends the gap.
    std::vector<Lane> gapLanes;
    /// Those that occur.
    std::set<GapCause> gapCauses;

private:
    void indexGaps();
    void surveyTracks();
};

} // namespace layerscope
