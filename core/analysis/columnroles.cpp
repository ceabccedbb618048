#include "core/analysis/columnroles.h"

#include "core/analysis/statistics.h"
#include "core/table/columns.h"
#include "core/table/query.h"

namespace layerscope {

std::vector<ColumnSpec> measuresOf(const Table &table)
{
    std::vector<ColumnSpec> measures;
    for (const Column &column : table.columns) {
        // Bars grow from zero, so a column that is zero or negative on the whole would draw nothing.
        if (isMeasure(column.spec.unit) && sumOf(table.numbers(column.spec)) > 0.0)
            measures.push_back(column.spec);
    }
    return measures;
}

std::vector<ColumnSpec> categoriesOf(const Table &table)
{
    std::vector<ColumnSpec> found;
    for (const Column &column : table.columns) {
        const bool namesTheRow = &column == &table.columns.front();
        if (column.spec.unit != Unit::Text || namesTheRow || column.spec.id == col::origins.id)
            continue;
        std::map<std::string, Rows> values = rowsByText(table, table.allRows(), column.spec);
        values.erase("");
        const bool hasOwnChart = column.spec.id == col::type.id || column.spec.id == col::precision.id;
        const bool divides = values.size() > 1 && values.size() <= table.rowCount / 2;
        if (divides || (hasOwnChart && !values.empty()))
            found.push_back(column.spec);
    }
    return found;
}

} // namespace layerscope
