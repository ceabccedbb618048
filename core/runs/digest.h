#pragma once

#include "core/analysis/scope.h"
#include "core/readers/reader.h"

namespace layerscope {

/// What is kept of a run that is not open: enough to set it beside the others, and small whatever the trace's size.
struct RunDigest {
    struct Figure {
        ColumnSpec spec;
        Value value;
    };

    std::string name;
    std::string format;
    std::optional<int64_t> rank;
    /// As Timeline::clockOrigin.
    std::optional<Nanos> clockOrigin;
    /// The row of its `summary` table. Empty if the run could not be read, or narrowed to the steps.
    std::vector<Figure> summary;
    /// Those of reading it, or why that failed.
    Diagnostics warnings;

    Number figure(ColumnId id) const;
};

/// Reads the run, and lets it go again. Throws only Cancelled.
RunDigest digestOf(const RunSource &source, std::optional<StepRange> steps, const Task &task = {});

} // namespace layerscope
