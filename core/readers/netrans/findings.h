#pragma once

#include "core/analysis/analysis.h"

namespace layerscope::netrans {

/// Nodes without counters, and unbalanced cores.
void addFindings(const Analysis &analysis, Findings &findings);

} // namespace layerscope::netrans
