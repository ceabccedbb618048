#pragma once

#include "core/runs/runlibrary.h"

namespace layerscope {

/// Puts the tables of several runs one below the other, after the columns `run` and `rank`. The result has the columns
/// that any of them has.
class TableStack
{
public:
    /// The result keeps `owner`, which the table may point into.
    void add(Table table, const std::string &run, std::optional<int64_t> rank, std::shared_ptr<const void> owner);
    Table finish();

private:
    struct Part {
        size_t firstRow;
        Table table;
        std::shared_ptr<const void> owner;
    };

    std::vector<Part> m_parts;
    std::vector<ColumnSpec> m_columns = {col::run, col::rank};
    size_t m_rowCount = 0;
};

/// One table of every run that can be read.
Table stackedTable(RunLibrary &runs, const std::function<Table(const Analysis &)> &tableOf);

} // namespace layerscope
