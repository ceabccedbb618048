#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace layerscope {

/// Pairs as many equal symbols of two sequences as their order allows, and gives the places of each pair. Linear where
/// one only adds symbols that the other never has; else quadratic in the part that differs. If that part is too long,
/// it stays unpaired.
std::vector<std::pair<size_t, size_t>> align(std::span<const uint32_t> a, std::span<const uint32_t> b);

} // namespace layerscope
