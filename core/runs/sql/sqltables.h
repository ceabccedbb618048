#pragma once

#include "core/runs/runlibrary.h"

namespace layerscope {

/// A table that queries can name. Its rows come in parts: one for each run, or for each job.
class SqlTable
{
public:
    struct Part {
        /// Null for a run that cannot be read.
        const Table *table = nullptr;
        std::shared_ptr<const void> owner = {};
        /// For the columns `run` and `rank`, unless the table has its own.
        Value run = {};
        Value rank = {};
    };

    SqlTable(std::string_view tableName, std::string_view tableTitle, TableId tableId = {});

    size_t partCount(RunLibrary &runs, const Task &task) const;
    Part part(size_t index, RunLibrary &runs, const Task &task) const;

    /// With `_` for `-`.
    std::string name;
    std::string title;
    /// None for `runs` and `collectives`, which come from the digests.
    TableId id;
};

const std::vector<SqlTable> &sqlTables();

struct TableSchema {
    std::string name;
    std::string title;
    std::vector<ColumnSpec> columns;
};

/// The tables that have rows for this run, and those of all runs. It builds them, so call it off the GUI thread.
std::vector<TableSchema> schemaOf(const AnalysisPtr &analysis, const RunSource &source, const Task &task);

/// In quotes, if SQL needs them.
std::string sqlName(std::string_view name);
/// The keywords that a query can use, and the usual functions with their opening bracket.
const Names &sqlWords();

} // namespace layerscope
