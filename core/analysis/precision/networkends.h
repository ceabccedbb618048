#pragma once

#include "core/model/network.h"

namespace layerscope {

/// A convolution or a matrix product, going by its type.
bool isProduct(const Layer &layer);

/// Tells the layers at a network's two ends from those within. The shapes and types at the ends are set by the data and
/// the task, such as 3 colours or 1,000 classes, and are not the author's to tune.
class NetworkEnds
{
public:
    explicit NetworkEnds(const Network &network);

    /// Whether no product lies upstream of the layer, or downstream. Without a graph, the order of execution tells.
    bool isAtInput(LayerId layer) const { return !m_followsProduct[layer]; }
    bool isAtOutput(LayerId layer) const { return !m_precedesProduct[layer]; }

private:
    IdVector<LayerId, bool> m_followsProduct;
    IdVector<LayerId, bool> m_precedesProduct;
};

} // namespace layerscope
