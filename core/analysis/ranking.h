#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/tablekind.h"
#include "core/table/table.h"

namespace layerscope {

/// How the chosen metric ranks one table, and what its shares are shares of.
struct Ranking {
    /// None where nothing in the table can be ranked.
    const Column *column = nullptr;
    std::string_view label;
    Number whole;
    /// False for a table that lacks the chosen metric. Its shares are then of its own total.
    bool isOfRun = false;
    /// The percentage of `whole` that the rows hold together.
    Number percentInRows;

    Number cost(size_t row) const { return column ? column->number(row) : std::nullopt; }
    Unit unit() const { return column ? column->spec.unit : Unit::Micros; }
};

Ranking rankingOf(const Analysis &analysis, TableId id);

/// The column of the table that holds the chosen metric, else the one that the table is ranked by.
const Column *rankColumn(const Analysis &analysis, const Table &table);

/// The column of Analysis::layerCosts() with each layer's own time, or cycles, whichever metric is chosen. Null for a
/// run without timings.
const Column *layerTimeColumn(const Analysis &analysis);

/// What Analysis::runCost() keeps.
Number findRunCost(const Analysis &analysis, const Metric &metric);

/// The percentage of the run's cost that lies in any layer.
Number layerCoverage(const Analysis &analysis);

/// The subjects of the main table's costliest row.
Refs costliest(const Analysis &analysis);

/// What a view centres on: the chosen things, or without any the costliest.
Refs chosenOrCostliest(const Analysis &analysis, const Refs &chosen);

} // namespace layerscope
