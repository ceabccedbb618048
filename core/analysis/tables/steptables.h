#pragma once

#include "core/analysis/statistics.h"
#include "core/table/table.h"

namespace layerscope {

/// Sets the calls, total, average and extremes of a row of `stages`.
void setStageFigures(TableBuilder &builder, const Tally &lengths);

} // namespace layerscope
