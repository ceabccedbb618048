#pragma once

#include "core/analysis/analysis.h"

namespace layerscope::tensorrt {

void addLintFindings(const Analysis &analysis, Findings &findings);

} // namespace layerscope::tensorrt
