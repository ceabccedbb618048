#pragma once

#include <string_view>

namespace layerscope::pytorch {

/// Whether this is one of the ATen operators, known to PyTorch 2.14's compiler, whose name has several words.
bool isCompoundOperator(std::string_view name);

} // namespace layerscope::pytorch
