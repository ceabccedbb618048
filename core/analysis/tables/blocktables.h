#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/blocks/hierarchy.h"

namespace layerscope {

namespace col {
inline constexpr ColumnSpec blockSource{"source", "Known from", Text, None, Main};
inline constexpr ColumnSpec instances{"instances", "Instances", Count, None, Main};
inline constexpr ColumnSpec period{"period", "Items in a repeat", Count};
inline constexpr ColumnSpec family{"family", "Family", Text, None, Main};
inline constexpr ColumnSpec moduleCoverage{"module_coverage_percent", "Cost of modules, all passes", Percent, None,
                                           Main};
inline constexpr ColumnSpec blockCoverage{"block_coverage_percent", "Cost inside blocks", Percent, None, Main};
} // namespace col

/// A row for each of these blocks. No block gives a row of nulls.
Table tableOfBlocks(const Analysis &analysis, std::vector<BlockId> rows);
/// Adds their work, the memory that they hold at its peak, and `block`, by which `events` names them.
void deepenBlocks(const Analysis &analysis, Table &blocks);

template <Folding folding>
Table blockTable(const Analysis &analysis);
Table passTable(const Analysis &analysis);

/// Adds `family` to the device items of any format.
void addFamilies(const Analysis &analysis, Table &items);

} // namespace layerscope
