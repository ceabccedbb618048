#pragma once

#include "core/support/text.h"

namespace layerscope {

/// The blocks that the name of a node, tensor or weight lies in, outermost first. Empty if the name says nothing.
///
///     /backbone/layer1/layer1.0/conv1/Conv     backbone, layer1, layer1.0, conv1
///     layer1.0.conv1.weight                    layer1, layer1.0, conv1
///     Conv_9
Names pathInName(std::string_view name);

/// The same for a module, which is the last block itself: `blocks.0.mlp` gives blocks, blocks.0, mlp.
Names pathOfModule(std::string_view module);

} // namespace layerscope
