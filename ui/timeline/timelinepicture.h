#pragma once

#include "ui/paint/picture.h"
#include "ui/timeline/timelinescene.h"

namespace layerscope {

struct TimelinePart {
    TimelineScene scene;
    /// None for the whole axis.
    std::optional<Span> span;
};

/// What the colours of device work, or of layers, and of idle time mean.
Legend legendOf(const TimelineData &data);

// Both throw NothingToDraw.
Picture timelinePicture(std::vector<TimelinePart> parts);
/// Every axis of the run. The span is of the first.
Picture timelinePicture(const std::shared_ptr<const TimelineData> &data, std::optional<Span> span);

} // namespace layerscope
