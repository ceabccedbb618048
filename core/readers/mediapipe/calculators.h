#pragma once

#include "core/readers/mediapipe/log.h"

namespace layerscope::mediapipe {

/// Registers `calculators` and `operators`, the tree, and the measure that ranks.
void addCalculators(const Log &log, Profile &profile);
/// Adds slices, markers, arrows and queues, by thread and by calculator. The tree must be there.
void addTimeline(const Log &log, Profile &profile);

} // namespace layerscope::mediapipe
