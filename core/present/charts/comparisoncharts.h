#pragma once

#include "core/analysis/compare/comparison.h"
#include "core/present/charts/chartdata.h"
#include "core/present/fusionmap.h"
#include "core/runs/runset.h"

namespace layerscope {

BarData changeBars(const Comparison &comparison, size_t maxBars);

/// What a row is added up under. Each runtime has its own words for types, so across runtimes they go by their family.
std::string groupOfRow(const Table &table, size_t row, ColumnId category, bool isAcrossRuntimes);

bool areOfDifferentFormats(const Comparison &comparison);

/// Each run's cost added up by `type` or `precision`. Throws NothingToDraw.
BarData rollUpBoth(const Comparison &comparison, ColumnId category, size_t maxBars);

/// The origins of a set in the middle, with each run's layers on either side.
FusionMap fusionMapOf(const Comparison &comparison, size_t set);

/// A column of the `runs` table as bars, the greatest first if not all fit; with none, compute and communication.
/// Throws NothingToDraw.
BarData runBars(const RunSet &runs, std::string_view measure, size_t maxBars);

} // namespace layerscope
