#pragma once

#include "core/analysis/scope.h"
#include "core/readers/reader.h"
#include "core/runs/rankoutline.h"

namespace layerscope {

/// What is kept of a run that is not open: enough to set it beside the others. It grows with the run's steps and
/// collectives, but not with its other events.
struct RunDigest {
    struct Figure {
        ColumnSpec spec;
        Value value;
    };

    std::string name;
    std::string format;
    /// As RunSource::folder.
    std::string folder;
    /// Set if it was read from a digest's file: where the trace lay that this was made of.
    std::string trace;
    std::optional<int64_t> rank;
    /// As Timeline::clockOrigin.
    std::optional<Nanos> clockOrigin;
    /// The row of its `summary` table. Empty if the run could not be read, or narrowed to the steps.
    std::vector<Figure> summary;
    RankRecord record;
    /// Empty for a run that has neither a rank nor collectives.
    RankOutline outline;
    /// Those of reading it, or why that failed.
    Diagnostics warnings;

    Number figure(ColumnId id) const;
};

/// Reads the run, or the file of its digest, and lets it go again. Throws only Cancelled.
RunDigest digestOf(const RunSource &source, std::optional<StepRange> steps, const Task &task = {},
                   OutlineDetail detail = OutlineDetail::All);

} // namespace layerscope
