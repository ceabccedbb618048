#pragma once

#include "core/model/network.h"

namespace layerscope {

// What speaks for, and against, two layers of different runs being the same.

/// `Conv_532`, `onnx::Add_7`: an exporter's count, which the next export gives to another node.
bool isNumberedName(std::string_view name);

/// Both name their weights, and have none in common.
bool weightsContradict(const Layer &a, const Layer &b);

/// Both have shapes, and no tensor of one is like any of the other. Batch size and the order of the axes do not count.
bool extentsContradict(const Layer &a, const Layer &b);

/// Its type and extents. None where the shapes are unknown: the type alone is no evidence.
std::optional<std::string> signatureOf(const Layer &layer);

} // namespace layerscope
