#pragma once

#include "core/analysis/compare/comparison.h"

namespace layerscope {

/// What a gate judges.
enum class Gate : uint8_t { Cost, Latency, Memory };

struct GateFigures {
    /// For a sentence.
    std::string what;
    Unit unit;
    double base;
    double next;

    bool grewBeyond(double percent) const { return next - base > base * percent / 100; }
};

/// Throws FileError if a run lacks the figure, or if the two are not of one kind.
GateFigures figuresFor(Gate gate, const Comparison &comparison);

} // namespace layerscope
