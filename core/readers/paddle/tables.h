#pragma once

#include "core/readers/paddle/recording.h"

namespace layerscope::paddle {

/// The time of the device items under each host event.
struct DeviceTimes {
    IdVector<EventId, Nanos> all;
    IdVector<EventId, Nanos> kernels;
};

/// Registers `modules`, `steps`, `stages` and `memory`, and the added columns of other tables.
void addTables(const std::shared_ptr<const Recording> &recording, const std::shared_ptr<const DeviceTimes> &device,
               Profile &profile);

} // namespace layerscope::paddle
