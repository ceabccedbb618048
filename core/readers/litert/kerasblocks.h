#pragma once

#include "core/model/network.h"

namespace layerscope::litert {

/// Keras models are mostly flat, and say in their layers' names what belongs together: `block1_expand_conv`,
/// `block1_expand_relu`, `block1_add`. A fused operator spans several such layers, so without the blocks `block1` and
/// `block1_expand` around them, all its cost would be the whole model's. This gives the origins such paths.
void groupByCommonStarts(Network &network);

} // namespace layerscope::litert
