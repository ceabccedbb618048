#pragma once

#include "core/readers/paddle/recording.h"

namespace layerscope::paddle {

/// The time of the device items under a host event.
struct DeviceTime {
    Nanos all = 0;
    Nanos kernels = 0;
};
/// For each call of a module.
using ModuleTimes = std::unordered_map<EventId, DeviceTime>;

/// Writes the profile's steps, calls and tree. Every operator is a root, with its phases and kernels under it.
ModuleTimes addCalls(const Recording &recording, Profile &profile);

} // namespace layerscope::paddle
