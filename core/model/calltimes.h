#pragma once

#include "core/model/profile.h"

namespace layerscope {

/// How much of a host call, and of a device item, is counted.
struct CountedLengths {
    std::function<Nanos(EventId)> ofCall;
    std::function<Nanos(const ItemCall &)> ofItem;
};

/// Sets every self and total time of `layers` and `operators`, which are the profile's own lists or copies of them.
/// Linear in the number of calls.
void workOutTimes(const Profile &profile, const CountedLengths &lengths, std::vector<LayerCall> &layers,
                  std::vector<OperatorCall> &operators);

} // namespace layerscope
