#pragma once

#include "core/analysis/analysis.h"

namespace layerscope {

/// What each row of a table costs in one step: its average where the run has only that, else its median over the steps.
struct StepCosts {
    std::vector<Number> cost;
    /// For each row, its cost in each step; empty where the run has no steps to tell apart.
    std::vector<Numbers> perStep;
    Unit unit = Unit::Micros;
    /// The figures rest on one execution, so they may be noise.
    bool isSingleSample = false;
    /// The part of the cost that lies outside every step, and so in no figure.
    double percentOutside = 0;

    Number costOf(const Rows &rows) const;
    /// The median distance of a step from the median, scaled to match a standard deviation. One warm-up step does not
    /// move it. Absent with too few steps.
    Number spreadOf(const Rows &rows) const;
};

/// For `layers`, `operators` or `device-items`.
StepCosts stepCostsOf(const Analysis &analysis, TableId id);

} // namespace layerscope
