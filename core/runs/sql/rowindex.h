#pragma once

#include "core/support/task.h"
#include "core/table/table.h"

#include <span>

namespace layerscope {

/// Finds the rows of a table that may have given values in some columns: all that do, and rarely others. SQLite makes
/// no index for a virtual table, so without this a join would read one table once for every row of the other.
class RowIndex
{
public:
    struct Entry {
        uint32_t hash;
        uint32_t row;
        auto operator<=>(const Entry &) const = default;
    };

    RowIndex(const std::vector<const Column *> &columns, size_t rowCount, const Task &task);

    /// In the table's order. A value is a number or a text, as SQL sees it.
    std::span<const Entry> find(const std::vector<Value> &values) const;

private:
    std::vector<Entry> m_entries;
};

/// A cell as SQL sees it: a flag is 1 or 0, and a list is its JSON.
Value asSqlValue(Value value);

} // namespace layerscope
