#pragma once

#include "core/model/time.h"

#include <optional>
#include <span>

namespace layerscope {

/// A part of a sequence that is one shorter sequence `count` times over.
struct Repeat {
    size_t start = 0;
    size_t period = 0;
    size_t count = 0;
    Nanos cost = 0;

    size_t end() const { return start + period * count; }
    bool operator==(const Repeat &) const = default;
};

/// Finds the part that is one sequence of several different symbols, three or more times over, and costs most. Of
/// equals it takes the shortest period, and then the earliest. Each symbol has its cost. O(n log n) steps.
std::optional<Repeat> costliestRepeat(std::span<const uint32_t> symbols, std::span<const Nanos> costs);

} // namespace layerscope
