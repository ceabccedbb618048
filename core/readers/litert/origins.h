#pragma once

#include "core/model/builders.h"

namespace layerscope::litert {

/// An operator, or a partition, by the tensors that it writes.
struct Writer {
    size_t number;
    Names tensors;
};

/// The converter names a tensor after all the nodes that were fused into it. This adds those to the profile, and gives
/// each writer's.
std::vector<std::vector<OriginId>> addOriginsOf(const std::vector<Writer> &writers, Profile &profile);

} // namespace layerscope::litert
