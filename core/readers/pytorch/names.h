#pragma once

#include "core/model/network.h"
#include "core/support/text.h"

namespace layerscope::pytorch {

// What PyTorch says only through names.

/// The ATen operators in the name of a kernel that torch.compile made. A heuristic: it may cut an unknown name in two.
std::optional<Names> fusedOperators(std::string_view kernel);
/// Reads `FILE(LINE): FUNCTION`, unless the file is PyTorch's or Python's own.
std::optional<SourcePosition> userFrame(std::string_view frame);
bool isBackwardNode(std::string_view name);

} // namespace layerscope::pytorch
