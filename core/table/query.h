#pragma once

#include "core/support/diagnostics.h"
#include "core/support/task.h"
#include "core/support/text.h"
#include "core/table/table.h"

// Choosing and ordering a table's rows and columns, for the command line and the window alike.
#include <map>

namespace layerscope {

using RowTest = std::function<bool(size_t row)>;

/// Reads `type~REGEX`, `precision=FP16`, `avg_us>100` or `avg_us<=2ms`. Throws UsageError.
RowTest parseTest(const Table &table, std::string_view test);

/// What is typed into a filter box: words that the row's text must hold, and tests as above.
RowTest parseFilter(const Table &table, std::string_view filter);

Rows filterRows(const Table &table, const RowTest &test, const Task &task = {});

/// Stable, with absent values last in both directions.
void sortRows(Rows &rows, const CellReader &key, bool descending, const Task &task = {});

/// The first columns, which name a row; then what each wildcard pattern matches, in alphabetical order.
Table chooseColumns(const Table &table, std::string_view patterns, Diagnostics &diagnostics, size_t namingColumns);

struct Query {
    Names where;
    /// A column's id, after a minus for descending.
    std::optional<std::string> sort;
    std::optional<size_t> top;
    std::optional<std::string> columns;
    size_t namingColumns = 1;
};

Table applyQuery(const Table &table, const Query &query, Diagnostics &diagnostics);

/// The rows that have each text in the column.
std::map<std::string, Rows> rowsByText(const Table &table, const Rows &rows, ColumnId column);

} // namespace layerscope
