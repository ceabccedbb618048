#pragma once

#include "core/support/text.h"

#include <unordered_set>

namespace layerscope {

/// The blocks that the name of a node, tensor or weight lies in, outermost first. Empty if the name says nothing.
///
///     /backbone/layer1/layer1.0/conv1/Conv     backbone, layer1, layer1.0, conv1
///     layer1.0.conv1.weight                    layer1, layer1.0, conv1
///     Conv_9
Names pathInName(std::string_view name);

/// The same for a module, which is the last block itself: `blocks.0.mlp` gives blocks, blocks.0, mlp.
Names pathOfModule(std::string_view module);

/// A quantisation tool names the nodes that it adds after the tensor that they convert, wherever that is used.
bool isNamedAfterTensor(std::string_view name);

/// Makes the paths of weights agree with those of a model's nodes. An exporter leaves a list of modules out of a node's
/// name, so `blocks.0.fc.weight` belongs with `/blocks.0/fc/Gemm`, and not in a block `blocks` beside it.
class KnownScopes
{
public:
    void learn(std::string_view name);
    Names pathInName(std::string_view name) const;

private:
    /// Every start of a path, with a slash after each name.
    std::unordered_set<std::string> m_prefixes;
};

} // namespace layerscope
