#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace layerscope {

/// A part of a training step. Forward also holds all that is not known to be something else.
enum class Pass : uint8_t { Forward, Recompute, Backward, Optimizer, DataLoader };
inline constexpr std::array allPasses = {Pass::Forward, Pass::Recompute, Pass::Backward, Pass::Optimizer,
                                         Pass::DataLoader};

constexpr std::string_view nameOf(Pass pass)
{
    constexpr std::array names = {"forward", "recompute", "backward", "optimizer", "dataloader"};
    return names[static_cast<size_t>(pass)];
}

} // namespace layerscope
