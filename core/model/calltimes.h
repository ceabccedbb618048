#pragma once

#include "core/model/profile.h"

namespace layerscope {

/// How much of a host call, and of a device item, is counted.
struct CountedLengths {
    std::function<Nanos(EventId)> ofCall;
    std::function<Nanos(const ItemCall &)> ofItem;
};

// These set every self and total time of the layer and operator calls. They are linear in the number of calls.

/// For calls whose times are all still 0.
void workOutWholeTimes(Profile &profile);
/// `layers` and `operators` are copies of the profile's lists.
void workOutTimes(const Profile &profile, const CountedLengths &lengths, std::vector<LayerCall> &layers,
                  std::vector<OperatorCall> &operators);

} // namespace layerscope
