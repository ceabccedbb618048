#pragma once

#include "core/analysis/analysis.h"
#include "core/readers/xla/layers.h"

namespace layerscope::xla {

void addCompilerFindings(const Analysis &analysis, const Layers &layers, Findings &findings);

} // namespace layerscope::xla
