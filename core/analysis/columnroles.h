#pragma once

#include "core/table/table.h"

namespace layerscope {

// Both read every cell of the table.

/// The columns of figures that bars can show.
std::vector<ColumnSpec> measuresOf(const Table &table);
/// The columns of text that divide the rows into groups.
std::vector<ColumnSpec> categoriesOf(const Table &table);

} // namespace layerscope
