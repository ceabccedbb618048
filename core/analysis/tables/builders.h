#pragma once

#include "core/analysis/analysis.h"

// The tables that every format shares. Analysis calls these once each; ask it instead.

namespace layerscope {

Table summaryTable(const Analysis &analysis);
Table layerTable(const Analysis &analysis);
Table originTable(const Analysis &analysis);
Table operatorTable(const Analysis &analysis);
Table operatorTableByShape(const Analysis &analysis);
Table itemTable(const Analysis &analysis);
Table sourceLineTable(const Analysis &analysis);
Table stepTable(const Analysis &analysis);
Table stageTable(const Analysis &analysis);
Table eventTable(const Analysis &analysis);

// The columns that join `events` to itself and to `steps`. They come last, so the released ones keep their places.
void addEventLinks(const Analysis &analysis, Table &table);
void addStepIndexes(const Analysis &analysis, Table &steps);

Table layerCostTable(const Analysis &analysis);
Table nodeCostTable(const Analysis &analysis);

// Their parts that others need too.

/// Adds `percent`: each row's share of the column's total.
void addPercent(Table &table, ColumnId of);

/// The events that the `events` table lists, in order of id.
std::vector<EventId> eventsInScope(const Analysis &analysis);

/// The `source-lines` table of the rows that `choose` picks: of the layers where those have positions, else of the
/// lines.
Table filteredSourceLines(const Analysis &analysis, const std::function<Rows(const Table &)> &choose);

} // namespace layerscope
