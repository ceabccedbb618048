#pragma once

#include "core/model/columns.h"
#include "core/model/ids.h"
#include "core/model/value.h"

#include <memory>

namespace layerscope {

enum class TableId : uint8_t {
    Summary,
    Layers,
    Origins,
    Calculators,
    Modules,
    Operators,
    OperatorsByShape,
    DeviceItems,
    SourceLines,
    Steps,
    Stages,
    Memory,
    Events,
    Findings,
    Tree,
};

struct TableName {
    TableId id;
    /// As `--table` takes it.
    std::string_view key;
    std::string_view title;
    /// What one row is.
    std::string_view noun;
};

/// Every table, in the order that the window offers them.
const std::vector<TableName> &tableNames();
const TableName &nameOf(TableId id);

using CellReader = std::function<Value(size_t row)>;
using Rows = std::vector<uint32_t>;

/// Cells are computed on demand, so ten million events cost a table nothing. Copies share the data.
struct Column {
    ColumnSpec spec;
    CellReader value;
    /// A short form for the screen, where the value can be huge or cryptic.
    CellReader brief = {};

    Value shown(size_t row) const { return brief ? brief(row) : value(row); }
    Number number(size_t row) const { return value(row).number(); }
};

/// The first column names the row. A table may point into its profile, and must not outlive it.
struct Table {
    size_t rowCount = 0;
    std::vector<Column> columns = {};
    /// What clicking a row selects.
    std::function<Refs(size_t row)> subjects = {};
    /// The column that ranks the rows where the chosen metric has none here.
    std::string_view rankedBy = {};

    /// A column with the same id is replaced where it stands.
    Column &add(const ColumnSpec &spec, CellReader value);
    Column &add(const ColumnSpec &spec, std::vector<Value> values);
    void addAll(const Table &other);
    void remove(std::string_view id);
    void dropEmptyColumns();

    const Column *find(std::string_view id) const;
    Column *find(std::string_view id);
    /// Null where there is no such column.
    Value value(const ColumnSpec &spec, size_t row) const;
    Number number(const ColumnSpec &spec, size_t row) const { return value(spec, row).number(); }
    std::string text(const ColumnSpec &spec, size_t row) const;
    Number sum(std::string_view id) const;
    Refs subjectsOf(size_t row) const { return subjects ? subjects(row) : Refs(); }
    Rows allRows() const;
    /// The same table with only these rows, in this order.
    Table select(Rows rows) const;
};

/// Adds numbers, and lists of numbers element by element. Null stays null until something is added.
void accumulate(Value &sum, const Value &part);
Value sumOf(const Column &column, const Rows &rows);

/// Builds a small table cell by cell. Columns appear in the order of their first use.
class Sheet
{
public:
    Sheet &addRow(Refs subjects = {});
    /// Sets a cell of the last row.
    Sheet &set(const ColumnSpec &spec, Value value);
    Table finish();

private:
    std::vector<std::pair<ColumnSpec, std::vector<Value>>> m_columns;
    std::vector<Refs> m_subjects;
};

/// Moves a value where the cell readers of a table can share it.
template <class T>
std::shared_ptr<const T> shared(T value)
{
    return std::make_shared<const T>(std::move(value));
}

} // namespace layerscope
