#pragma once

#include "core/analysis/timeline/timelineindex.h"

// Where the keys lead from a slice. Each gives none where there is nowhere to go.
namespace layerscope {

/// The slice before it in its lane for a direction below 0, else the one after it.
EventId neighbourOf(const Profile &profile, const TimelineIndex &index, EventId event, int direction);

/// The slice around it for a direction below 0, else the first one inside it.
EventId nestedWith(const Profile &profile, const TimelineIndex &index, EventId event, int direction);

/// The other end of an arrow: of one that arrives for a direction below 0, else of one that leaves. Failing one at
/// the slice itself, it takes the first at a slice inside it.
EventId followFlow(const Profile &profile, const std::vector<Flow> &arrows, EventId event, int direction);

} // namespace layerscope
