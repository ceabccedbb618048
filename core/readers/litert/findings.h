#pragma once

#include "core/analysis/analysis.h"

namespace layerscope::litert {

/// Adds LiteRT's own findings, and fits the shared ones to it.
void addFindings(const Analysis &analysis, Findings &findings);

} // namespace layerscope::litert
