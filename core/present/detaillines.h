#pragma once

#include "core/present/details.h"

// From tables and fields to the lines of Details.
namespace layerscope {

using Lines = std::vector<Details::Line>;

/// Without its empty lines; and not at all if none is left.
void addPart(Details &details, Details::Part part);

Lines linesOfFields(const Fields &fields);
/// Lists of names are left to the parts that make links of them.
Lines linesOfRow(const Table &table, size_t index, std::vector<ColumnId> leftOut = {});
/// Those of the columns that the table has, in this order.
Table onlyColumns(const Table &table, const std::vector<ColumnId> &ids);

} // namespace layerscope
