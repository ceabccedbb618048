#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/statistics.h"
#include "core/table/table.h"

namespace layerscope {

/// Sets the calls, total, average and extremes of a row of `stages`.
void setStageFigures(TableBuilder &builder, const Tally &lengths);

/// Where no communication was recognised, there may still be some, so the screen shows no figure for it. JSON and CSV
/// keep the 0 that scripts add up.
void hideAbsentCommunication(Table &steps);

/// A column of `steps`, from a time for each of the profile's steps.
std::vector<Value> microsOfShownSteps(const Analysis &analysis, const std::vector<Nanos> &times);

} // namespace layerscope
