#pragma once

#include "core/analysis/statistics.h"
#include "core/table/table.h"

namespace layerscope {

/// Sets the calls, total, average and extremes of a row of `stages`.
void setStageFigures(TableBuilder &builder, const Tally &lengths);

/// Where no communication was recognised, there may still be some, so the screen shows no figure for it. JSON and CSV
/// keep the 0 that scripts add up.
void hideAbsentCommunication(Table &steps);

} // namespace layerscope
