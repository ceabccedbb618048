#pragma once

#include "core/analysis/analysis.h"

// The tables that trace a device's idle time, and the memory's peak, back to what the host did.

namespace layerscope {

Table gapTable(const Analysis &analysis);
Table gapCauseTable(const Analysis &analysis);
void addIdleTime(const Analysis &analysis, Table &summary);

Table allocationTable(const Analysis &analysis);

} // namespace layerscope
