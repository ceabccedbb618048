#pragma once

#include "core/analysis/analysis.h"
#include "core/readers/paddle/recording.h"

namespace layerscope::paddle {

/// Stages, kernel time and communication, by Paddle's rules of what belongs to a step.
void addStepColumns(const Analysis &analysis, const Recording &recording, Table &steps);
Table stageRows(const Analysis &analysis, const Recording &recording);

} // namespace layerscope::paddle
