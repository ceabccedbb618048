#pragma once

#include "core/runs/sql/sqltables.h"

#include <sqlite3.h>

#include <map>

namespace layerscope {

/// What the tables of one query share.
struct SqlContext {
    RunLibrary &runs;
    Task task;
    /// The columns of the tables that the query has named so far.
    std::map<std::string, std::vector<ColumnSpec>, std::less<>> columns = {};
    Diagnostics diagnostics = {};
    /// No exception may pass through SQLite, so it waits here.
    std::exception_ptr failure = {};
};

/// Lets the database read sqlTables() where they lie. A run is read only once a query names one of its tables.
/// The context must outlive the database.
void addVirtualTables(sqlite3 *database, SqlContext &context);

} // namespace layerscope
