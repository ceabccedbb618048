#include "core/model/table.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace layerscope {

const std::vector<TableName> &tableNames()
{
    using enum TableId;
    static const std::vector<TableName> names = {
        {Summary, "summary", "Summary", "run"},
        {Layers, "layers", "Layers", "layer"},
        {Origins, "origins", "Origins", "origin"},
        {Calculators, "calculators", "Calculators", "calculator"},
        {Modules, "modules", "Modules", "module"},
        {Operators, "operators", "Operators", "operator"},
        {OperatorsByShape, "operators", "Operators by input shape", "operator"},
        {DeviceItems, "device-items", "Device items", "device item"},
        {SourceLines, "source-lines", "Source lines", "line"},
        {Steps, "steps", "Steps", "step"},
        {Stages, "stages", "Stages", "stage"},
        {Memory, "memory", "Memory", "row"},
        {Events, "events", "Events", "event"},
        {Findings, "findings", "Findings", "finding"},
        {Tree, "tree", "Tree", "node"},
    };
    return names;
}

const TableName &nameOf(TableId id)
{
    return *std::ranges::find(tableNames(), id, &TableName::id);
}

Column &Table::add(const ColumnSpec &spec, CellReader value)
{
    Column column{spec, std::move(value)};
    if (Column *old = find(spec.id))
        return *old = std::move(column);
    return columns.emplace_back(std::move(column));
}

Column &Table::add(const ColumnSpec &spec, std::vector<Value> values)
{
    values.resize(rowCount);
    return add(spec, [cells = shared(std::move(values))](size_t row) { return (*cells)[row]; });
}

void Table::addAll(const Table &other)
{
    for (const Column &column : other.columns)
        add(column.spec, column.value).brief = column.brief;
}

void Table::remove(std::string_view id)
{
    std::erase_if(columns, [&](const Column &column) { return column.spec.id == id; });
}

void Table::dropEmptyColumns()
{
    std::erase_if(columns, [&](const Column &column) {
        for (size_t row = 0; row < rowCount; ++row) {
            if (!column.shown(row).isNull())
                return false;
        }
        return rowCount > 0;
    });
}

const Column *Table::find(std::string_view id) const
{
    const auto found = std::ranges::find_if(columns, [&](const Column &column) { return column.spec.id == id; });
    return found == columns.end() ? nullptr : &*found;
}

Column *Table::find(std::string_view id)
{
    return const_cast<Column *>(std::as_const(*this).find(id));
}

Value Table::value(const ColumnSpec &spec, size_t row) const
{
    const Column *column = find(spec.id);
    return column && row < rowCount ? column->value(row) : Value();
}

std::string Table::text(const ColumnSpec &spec, size_t row) const
{
    const Value cell = value(spec, row);
    return cell.text() ? *cell.text() : std::string();
}

Number Table::sum(std::string_view id) const
{
    const Column *column = find(id);
    return column ? sumOf(*column, allRows()).number() : std::nullopt;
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
    const auto through = [&kept]<class Reader>(const Reader &read) {
        return read ? Reader([kept, read](size_t row) { return read((*kept)[row]); }) : Reader();
    };
    for (const Column &column : columns)
        result.columns.push_back({column.spec, through(column.value), through(column.brief)});
    result.subjects = through(subjects);
    return result;
}

void accumulate(Value &sum, const Value &part)
{
    if (const Number number = part.number()) {
        sum = sum.number().value_or(0) + *number;
    } else if (const Numbers *list = part.numbers()) {
        Numbers total = sum.numbers() ? *sum.numbers() : Numbers();
        total.resize(std::max(total.size(), list->size()));
        for (size_t i = 0; i < list->size(); ++i)
            total[i] += (*list)[i];
        sum = std::move(total);
    }
}

Value sumOf(const Column &column, const Rows &rows)
{
    Value sum;
    for (const uint32_t row : rows)
        accumulate(sum, column.value(row));
    return sum;
}

Sheet &Sheet::addRow(Refs subjects)
{
    m_subjects.push_back(std::move(subjects));
    return *this;
}

Sheet &Sheet::set(const ColumnSpec &spec, Value value)
{
    auto column = std::ranges::find_if(m_columns, [&](const auto &entry) { return entry.first.id == spec.id; });
    if (column == m_columns.end())
        column = m_columns.insert(column, {spec, {}});
    column->second.resize(m_subjects.size());
    column->second.back() = std::move(value);
    return *this;
}

Table Sheet::finish()
{
    Table table{.rowCount = m_subjects.size()};
    for (auto &[spec, values] : m_columns)
        table.add(spec, std::move(values));
    table.subjects = [subjects = shared(std::move(m_subjects))](size_t row) { return (*subjects)[row]; };
    *this = Sheet();
    return table;
}

} // namespace layerscope
