#pragma once

#include <cstdint>

namespace layerscope {

/// How a run's costs may be added up. Shared code asks this, and never which format it has.
struct CostModel {
    /// What the file holds.
    enum class Figures : uint8_t {
        /// Each execution, so steps and time ranges can be chosen.
        Calls,
        /// Each layer's average in one step.
        StepAverages,
        /// Sums over the whole recording.
        RunTotals,
    };

    /// What a layer is.
    enum class Layers : uint8_t {
        /// A unit that the runtime executes. Together the layers hold the run's cost, and their operators are the same
        /// work seen again.
        Executed,
        /// A module of the author's program, around operators of their own. Much of the cost may lie outside them.
        Modules,
    };

    /// What the totals of the tree's roots add up to.
    enum class Roots : uint8_t {
        /// The run's cost.
        Disjoint,
        /// More than that: a nested operator is a root as well.
        Overlapping,
    };

    /// What cost an origin shows. It is never divided, so the origins' costs must not be added up.
    enum class Origins : uint8_t {
        /// That of the layers that hold it.
        OwnLayers,
        /// That of its whole fusion group, since the files do not say which of the group's layers did its work.
        WholeGroup,
    };

    Figures figures = Figures::Calls;
    Layers layers = Layers::Executed;
    Roots roots = Roots::Disjoint;
    Origins origins = Origins::OwnLayers;
    /// The calls themselves were timed on the device, as on a TPU. There are no items, and no host times.
    bool callsRunOnDevice = false;
    /// A call is wholly in the step that holds its start, as a device item is, and is not cut where that ends.
    bool callsOutlastSteps = false;
    /// The file gives each call one length, on whichever processor ran it, and no start. So there are no host or device
    /// times, and a step is only the sum of its calls.
    bool callsAreLaidEndToEnd = false;
    /// The cycles are a compiler's forecast for some of the layers, not counted, so they give no time and no rate.
    bool cyclesAreEstimates = false;

    bool lacksCalls() const { return figures != Figures::Calls; }
    bool layersAreModules() const { return layers == Layers::Modules; }
    bool rootsOverlap() const { return roots == Roots::Overlapping; }
    bool originsCostTheirGroup() const { return origins == Origins::WholeGroup; }
};

} // namespace layerscope
