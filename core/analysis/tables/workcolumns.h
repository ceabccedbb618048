#pragma once

#include "core/analysis/analysis.h"

// MACs, bytes, rates and the share of the device's peak. Each adds nothing to a run whose work cannot be counted.

namespace layerscope {

void addWorkOfLayers(const Analysis &analysis, Table &layers);
/// By name, or by name and shapes if the table has those.
void addWorkOfOperators(const Analysis &analysis, Table &operators);
void addWorkOfBlocks(const Analysis &analysis, Table &blocks);
void addWorkOfRun(const Analysis &analysis, Table &summary);

} // namespace layerscope
