#pragma once

#include "core/analysis/analysis.h"

namespace layerscope {

/// How the chosen metric ranks one table, and what its shares are shares of.
struct Ranking {
    /// None where nothing in the table can be ranked.
    const Column *column = nullptr;
    Number whole;
    std::string label;
    /// "Shares are of 1.2 ms host time; 30% of the run's lies outside any layer".
    std::string caption;

    Number cost(size_t row) const { return column ? column->number(row) : std::nullopt; }
    Unit unit() const { return column ? column->spec.unit : Unit::Micros; }
};

Ranking rankingOf(const Analysis &analysis, TableId id);
/// The column of the table that holds the chosen metric, else the one that the table is ranked by.
const Column *rankColumn(const Analysis &analysis, const Table &table);

/// The whole cost in scope by the chosen metric, each part once.
Number runCost(const Analysis &analysis);
/// The percentage of that which lies in any layer.
Number layerCoverage(const Analysis &analysis);

/// The table as the window shows it: with a `share` column in place of `percent`, and without empty columns.
Table withShares(const Analysis &analysis, TableId id);

/// Puts what ran but was not measured on top: it may well be the slowest.
Table unmeasuredFirst(const Analysis &analysis, const Table &table, const Ranking &ranking);

/// The subjects of the main table's costliest row.
Refs costliest(const Analysis &analysis);
/// What a view centres on: the chosen things, or without any the costliest.
Refs chosenOrCostliest(const Analysis &analysis, const Refs &chosen);

/// "host time", "MACs": a metric's label inside a sentence.
std::string inSentence(std::string_view label);

} // namespace layerscope
