#pragma once

#include "core/runs/sql/sql.h"
#include "core/runs/sql/virtualtable.h"

#include <deque>

namespace layerscope {

/// Gathers a statement's rows, and works out a unit for each column.
class ResultBuilder
{
public:
    ResultBuilder(sqlite3_stmt *statement, const SqlContext &context);

    /// The row at which the statement stands.
    void addRow();
    size_t rowCount() const { return m_rowCount; }
    SqlResult finish();

private:
    /// Half the size of a Value, and a name that many rows have is stored once.
    using Cell = std::variant<std::monostate, double, StringId>;

    Cell cellAt(int column);
    std::optional<ColumnSpec> specCalled(const SqlResult::Source &source) const;
    ColumnSpec specOf(size_t column, const std::string &key, const SqlResult::Source &source) const;

    sqlite3_stmt *m_statement;
    const SqlContext &m_context;
    std::vector<std::deque<Cell>> m_cells;
    std::shared_ptr<StringPool> m_texts = std::make_shared<StringPool>();
    size_t m_rowCount = 0;
};

} // namespace layerscope
