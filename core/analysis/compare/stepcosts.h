#pragma once

#include "core/analysis/analysis.h"

namespace layerscope {

/// What each row of a table costs in one step: its median over the steps if it runs in every one, else its mean. A run
/// that holds only averages gives those, and one that holds only totals gives them by the frame. A time range cuts
/// through steps, so it is taken whole.
struct StepCosts {
    enum class Period : uint8_t { Step, Frame, Range };

    std::vector<Number> cost;
    /// A row's cost in the steps in which it ran, by their place among `stepCount`.
    using Samples = std::map<uint32_t, double>;
    /// Empty where the run has no steps to tell apart.
    std::vector<Samples> perStep;
    size_t stepCount = 0;
    /// What the figures are.
    Metric measure;
    Period period = Period::Step;
    /// The figures rest on one execution, so they may be noise.
    bool isSingleSample = false;
    /// The part of the cost that lies outside every step, and so in no figure.
    double percentOutside = 0;

    Number costOf(const Rows &rows) const;
    /// The median distance of a step from the median, scaled to match a standard deviation. One warm-up step does not
    /// move it. Absent with too few steps.
    Number spreadOf(const Rows &rows) const;
};

std::string_view nameOf(StepCosts::Period period);

enum class Measure : uint8_t {
    /// The table's own: a layer's cost, an operator's host self time, an item's length.
    OfTable,
    /// The metric of the run's scope.
    Chosen,
};

/// For `blocks`, `layers`, `operators` or `device-items`.
StepCosts stepCostsOf(const Analysis &analysis, TableId id, Measure measure);

} // namespace layerscope
