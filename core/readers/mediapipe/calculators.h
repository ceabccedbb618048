#pragma once

#include "core/analysis/metric.h"
#include "core/analysis/tablekind.h"
#include "core/readers/mediapipe/log.h"

namespace layerscope::mediapipe {

inline constexpr TableKind calculatorsKind{.id = TableId("calculators"),
                                           .title = "Calculators",
                                           .noun = "calculator",
                                           .place = 330,
                                           .rowsGoByName = true,
                                           .isInHtmlReport = true};

/// Both tables cover the whole recording, so no scope changes them.
struct Calculators {
    Table table;
    /// The same calls under the columns that every format has.
    Table operators;
    Metric metric;
};

/// Also makes the tree, with a root for each calculator.
Calculators addCalculators(const Log &log, Profile &profile, const Task &task);

} // namespace layerscope::mediapipe
