#pragma once

#include "core/analysis/run.h"
#include "core/analysis/timeline/timelineindex.h"
#include "core/table/table.h"

namespace layerscope {

/// A stretch of time on some tracks of one axis.
struct Area {
    Span span;
    std::vector<TrackId> tracks;
};

/// The slices in an area, summed by track and name.
struct AreaSums {
    /// Slices are cut at the area's ends. A row's total includes the slices nested in it, and its self time does not.
    Table table;
    size_t sliceCount = 0;
    /// All the slices; but none if they are many. A row's subjects are its first 20,000.
    Refs slices = {};
};

AreaSums sumArea(const Run &run, const TimelineIndex &index, const Area &area, const Task &task = {});

/// What the timeline calls a slice.
std::string labelOfSlice(const Run &run, EventId event);

} // namespace layerscope
