#pragma once

#include "core/analysis/analysis.h"

namespace layerscope {

/// Runs the shared rules and the format's own, and ranks the result by the time at stake.
Findings gatherFindings(const Analysis &analysis);
Table findingTable(const Analysis &analysis);

} // namespace layerscope
