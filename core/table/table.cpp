#include "core/table/table.h"

#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/table/columns.h"

namespace layerscope {

namespace {

/// Reads row n of the result from row `rows[n]` of the source.
template <class Reader>
Reader through(const std::shared_ptr<const Rows> &rows, const Reader &read)
{
    if (!read)
        return {};
    return [rows, read](size_t row) { return read((*rows)[row]); };
}

bool addsUp(Aggregation aggregation, Overlap overlap)
{
    if (aggregation == Aggregation::Inclusive)
        return overlap == Overlap::None;
    return aggregation != Aggregation::None;
}

} // namespace

Value aggregate(const Column &column, const Rows &rows, Overlap overlap)
{
    if (!addsUp(column.spec.aggregation, overlap))
        return {};
    Value sum;
    for (const uint32_t row : rows)
        accumulate(sum, column.value(row));
    return sum;
}

Column &Table::add(const ColumnSpec &spec, CellReader value)
{
    Column column{.spec = spec, .value = std::move(value)};
    for (Column &old : columns) {
        if (old.spec.id.key() == spec.id.key()) {
            old = std::move(column);
            return old;
        }
    }
    return columns.emplace_back(std::move(column));
}

Column &Table::add(const ColumnSpec &spec, std::vector<Value> values)
{
    LAYERSCOPE_ASSERT(values.size() <= rowCount);
    values.resize(rowCount);
    return add(spec, [cells = shared(std::move(values))](size_t row) { return (*cells)[row]; });
}

void Table::addAll(const Table &other)
{
    LAYERSCOPE_ASSERT(other.columns.empty() || other.rowCount == rowCount);
    for (const Column &column : other.columns)
        add(column.spec, column.value).brief = column.brief;
}

void Table::remove(ColumnId id)
{
    std::erase_if(columns, [&](const Column &column) { return column.spec.id == id; });
}

void Table::dropEmptyColumns()
{
    if (rowCount == 0)
        return; // The headings still say what the table would hold.
    std::erase_if(columns, [&](const Column &column) {
        for (size_t row = 0; row < rowCount; ++row) {
            if (!column.shown(row).isNull())
                return false;
        }
        return true;
    });
}

const Column *Table::find(ColumnId id) const
{
    const auto found = std::ranges::find_if(columns, [&](const Column &column) { return column.spec.id == id; });
    return found == columns.end() ? nullptr : &*found;
}

Column *Table::find(ColumnId id)
{
    return const_cast<Column *>(std::as_const(*this).find(id));
}

const Column &Table::at(ColumnId id) const
{
    const Column *column = find(id);
    LAYERSCOPE_ASSERT(column);
    return *column;
}

const Column *Table::findByKey(std::string_view key) const
{
    const auto found = std::ranges::find(columns, key, [](const Column &column) { return column.spec.id.key(); });
    return found == columns.end() ? nullptr : &*found;
}

Value Table::value(ColumnId id, size_t row) const
{
    const Column *column = find(id);
    if (!column)
        return {};
    LAYERSCOPE_ASSERT(row < rowCount);
    return column->value(row);
}

std::string Table::text(ColumnId id, size_t row) const
{
    const Column *column = find(id);
    if (!column)
        return {};
    const Value cell = id == col::type.id ? column->shown(row) : column->value(row);
    return cell.text() ? *cell.text() : std::string();
}

Numbers Table::numbers(ColumnId id) const
{
    const Column *column = find(id);
    if (!column)
        return {};
    Numbers found;
    for (size_t row = 0; row < rowCount; ++row) {
        if (const Number number = column->number(row))
            found.push_back(*number);
    }
    return found;
}

bool Table::hasNumbers(ColumnId id) const
{
    const Column *column = find(id);
    if (!column)
        return false;
    for (size_t row = 0; row < rowCount; ++row) {
        if (column->number(row))
            return true;
    }
    return false;
}

Number Table::total(ColumnId id, Overlap overlap) const
{
    const Column *column = find(id);
    if (!column)
        return std::nullopt;
    return aggregate(*column, allRows(), overlap).number();
}

uint32_t Table::greatestRow(ColumnId id) const
{
    LAYERSCOPE_ASSERT(rowCount > 0);
    const Column *column = find(id);
    if (!column)
        return 0;
    return std::ranges::max(allRows(), {}, [&](uint32_t row) { return column->number(row); });
}

Rows Table::allRows() const
{
    Rows rows(rowCount);
    std::iota(rows.begin(), rows.end(), 0U);
    return rows;
}

Table Table::select(Rows rows) const
{
    Table result{.rowCount = rows.size(), .rankedBy = rankedBy};
    const auto kept = shared(std::move(rows));
    for (const Column &column : columns)
        result.columns.push_back({.spec = column.spec,
                                  .value = through(kept, column.value),
                                  .brief = through(kept, column.brief),
                                  .trend = through(kept, column.trend)});
    result.subjects = through(kept, subjects);
    return result;
}

TableBuilder &TableBuilder::addRow(Refs subjects)
{
    m_subjects.push_back(std::move(subjects));
    return *this;
}

TableBuilder &TableBuilder::set(const ColumnSpec &spec, Value value)
{
    LAYERSCOPE_ASSERT(!m_subjects.empty());
    auto column = std::ranges::find_if(m_columns, [&](const Cells &cells) { return cells.spec.id == spec.id; });
    if (column == m_columns.end())
        column = m_columns.insert(column, {.spec = spec, .values = {}});
    column->values.resize(m_subjects.size());
    column->values.back() = std::move(value);
    return *this;
}

Table TableBuilder::finish()
{
    Table table{.rowCount = m_subjects.size()};
    for (auto &[spec, values] : m_columns)
        table.add(spec, std::move(values));
    table.subjects = [subjects = shared(std::move(m_subjects))](size_t row) { return (*subjects)[row]; };
    *this = TableBuilder();
    return table;
}

} // namespace layerscope
