#pragma once

#include "core/model/ids.h"
#include "core/table/columnspec.h"
#include "core/table/value.h"

namespace layerscope {

using CellReader = std::function<Value(size_t row)>;
using Rows = std::vector<uint32_t>;

/// Cells are computed on demand, so ten million events cost a table nothing. Copies share the data.
struct Column {
    ColumnSpec spec;
    CellReader value;
    /// A short form for the screen, where the value can be huge or cryptic.
    CellReader brief = {};
    /// For a change: above 0 where it is for the worse, below for the better, and null where it may be noise.
    CellReader trend = {};
    /// For a column of ids: finds the one row that has this id, without reading the others.
    std::function<std::optional<size_t>(int64_t id)> rowOf = {};

    Value shown(size_t row) const { return brief ? brief(row) : value(row); }
    Number number(size_t row) const { return value(row).number(); }
};

/// What the caller knows about the rows that it takes together.
enum class Overlap : uint8_t {
    /// One may be nested in another.
    Possible,
    /// They lie side by side.
    None,
};

/// The one way to total a column: it follows the column's Aggregation. Null if the rows have no values, or no total
/// that means anything.
Value aggregate(const Column &column, const Rows &rows, Overlap overlap = Overlap::Possible);

/// The first column names the row. A table may point into its profile, and must not outlive it.
struct Table {
    size_t rowCount = 0;
    std::vector<Column> columns = {};
    /// What clicking a row selects.
    std::function<Refs(size_t row)> subjects = {};
    /// The column that ranks the rows where the chosen metric has none here.
    ColumnId rankedBy = {};

    /// A column with the same key is replaced where it stands.
    Column &add(const ColumnSpec &spec, CellReader value);
    /// Rows beyond the values are null.
    Column &add(const ColumnSpec &spec, std::vector<Value> values);
    /// The other table must have the same rows.
    void addAll(const Table &other);
    void remove(ColumnId id);
    void dropEmptyColumns();

    /// For a column that the run may lack.
    const Column *find(ColumnId id) const;
    Column *find(ColumnId id);
    /// For a column that must be there.
    const Column &at(ColumnId id) const;
    /// For what a user typed.
    const Column *findByKey(std::string_view key) const;

    // A column that the run lacks is null in every row.
    Value value(ColumnId id, size_t row) const;
    Number number(ColumnId id, size_t row) const { return value(id, row).number(); }
    /// A type is given as the screen shows it, so that charts add up by what their legends say.
    std::string text(ColumnId id, size_t row) const;
    /// The numbers that are there, in the order of their rows.
    Numbers numbers(ColumnId id) const;
    bool hasNumbers(ColumnId id) const;
    /// aggregate() over all rows.
    Number total(ColumnId id, Overlap overlap = Overlap::Possible) const;
    /// The first row with the greatest number. The table must have rows.
    uint32_t greatestRow(ColumnId id) const;

    Refs subjectsOf(size_t row) const { return subjects ? subjects(row) : Refs(); }
    Rows allRows() const;
    /// The same table with only these rows, in this order.
    Table select(Rows rows) const;
};

/// Builds a small table cell by cell. Columns appear in the order of their first use.
class TableBuilder
{
public:
    TableBuilder &addRow(Refs subjects = {});
    /// Sets a cell of the last row.
    TableBuilder &set(const ColumnSpec &spec, Value value);
    /// Leaves the builder empty.
    Table finish();

private:
    struct Cells {
        ColumnSpec spec;
        std::vector<Value> values;
    };

    std::vector<Cells> m_columns;
    std::vector<Refs> m_subjects;
};

} // namespace layerscope
