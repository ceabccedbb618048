#pragma once

#include "core/analysis/analysis.h"

#include <optional>

namespace layerscope {

/// The answer in brief: how fast the run is, what limits it, and what to try. See also costSplitOf().
struct Verdict {
    struct Statement {
        /// Shown large: "35.2 ms".
        std::string figure;
        /// A line or two below it.
        Names lines = {};
        /// How it was found, for a tooltip.
        std::string note = {};
        /// The id of the dock that shows the evidence, and what to select there.
        std::string_view dock = {};
        Refs subjects = {};
    };

    Statement speed;
    /// Without a figure for a run that has no timings.
    Statement limit;
    /// The first finding's title, with its evidence and its remedy as the lines.
    Statement advice;
    /// The first finding's; none without findings.
    std::optional<Priority> priority = {};
    /// Findings of one rule count once.
    size_t findingCount = 0;
};

/// At Depth::Quick it gives only the speed. It may take long, so ask off the GUI thread.
Verdict verdictOf(const Analysis &analysis);

/// At most six figures, each with what it is of, for the top of the overview.
Fields headlineFiguresOf(const Analysis &analysis);

} // namespace layerscope
