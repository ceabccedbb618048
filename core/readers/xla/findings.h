#pragma once

#include "core/analysis/analysis.h"
#include "core/readers/xla/layers.h"

namespace layerscope::xla {

/// JAX returns before its work is done, so a step that does not wait for it holds next to none. Gives the share of the
/// cost, from the first step on, that is in no step; but only where that is most of it.
Number percentMissedBySteps(const Profile &profile);
std::string adviceOnMissedWork(Number percent);

void addCompilerFindings(const Analysis &analysis, const Layers &layers, Findings &findings);

} // namespace layerscope::xla
