#pragma once

#include "core/analysis/analysis.h"

namespace layerscope {

/// Runs the shared rules and the format's own, and ranks their groups by what could be saved.
Findings gatherFindings(const Analysis &analysis);
Table findingTable(const Analysis &analysis);

/// What ranks it. Where no saving can be estimated, a third of the time concerned stands in for one.
Number stakeOf(const Finding &finding);
/// What a finding's amounts are set against: the run's cost, or the time that passed if a device idled in it.
Number judgedTime(const Analysis &analysis);

} // namespace layerscope
