#pragma once

#include "core/analysis/analysis.h"

// The tables that every format shares. Analysis calls these once each; ask it instead.
namespace layerscope {

Table layerTable(const Analysis &analysis);
Table operatorTable(const Analysis &analysis, bool byShape);
Table itemTable(const Analysis &analysis);
Table nodeTable(const Analysis &analysis);
Table originTable(const Analysis &analysis);
Table eventTable(const Analysis &analysis);
Table stepTable(const Analysis &analysis);
Table stageTable(const Analysis &analysis);
Table summaryTable(const Analysis &analysis);

/// Whether the scope includes any part of the step.
bool isStepShown(const Analysis &analysis, size_t step);
/// Adds `percent`: each row's share of the column's sum.
void addPercent(Table &table, const ColumnSpec &of);
/// Whether a kernel's name says that it moves data between ranks.
bool isCollective(std::string_view kernel);

} // namespace layerscope
