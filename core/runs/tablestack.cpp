#include "core/runs/tablestack.h"

#include "core/support/containers.h"

namespace layerscope {

namespace {

CellReader copyOf(const CellReader &read, size_t rowCount)
{
    if (!read)
        return {};
    std::vector<Value> values;
    values.reserve(rowCount);
    for (size_t row = 0; row < rowCount; ++row)
        values.push_back(read(row));
    return [cells = shared(std::move(values))](size_t row) { return (*cells)[row]; };
}

/// The same cells, without the run behind them.
Table copyOf(const Table &table)
{
    Table copy{.rowCount = table.rowCount};
    for (const Column &column : table.columns)
        copy.add(column.spec, copyOf(column.value, table.rowCount)).brief = copyOf(column.brief, table.rowCount);
    return copy;
}

} // namespace

void TableStack::add(Table table, const std::string &run, std::optional<int64_t> rank,
                     std::shared_ptr<const void> owner)
{
    table.add(col::run, [run](size_t) { return run; });
    table.add(col::rank, [rank](size_t) { return rank; });
    for (const Column &column : table.columns) {
        if (std::ranges::count(m_columns, column.spec.id.key(), [](const ColumnSpec &spec) { return spec.id.key(); }) ==
            0)
            m_columns.push_back(column.spec);
    }
    if (table.rowCount == 0)
        return;
    m_parts.push_back({.firstRow = m_rowCount, .table = std::move(table), .owner = std::move(owner)});
    m_rowCount += m_parts.back().table.rowCount;
}

Table TableStack::finish()
{
    const auto parts = shared(std::move(m_parts));
    Table table{.rowCount = m_rowCount};
    for (const ColumnSpec &spec : m_columns) {
        std::vector<const Column *> columns;
        for (const Part &part : *parts)
            columns.push_back(part.table.findByKey(spec.id.key()));
        const auto read = [parts, columns](bool isBrief, size_t row) -> Value {
            const auto part = std::ranges::upper_bound(*parts, row, {}, &Part::firstRow) - 1;
            const Column *column = columns[part - parts->begin()];
            if (!column)
                return {};
            return isBrief ? column->shown(row - part->firstRow) : column->value(row - part->firstRow);
        };
        table.add(spec, std::bind_front(read, false)).brief = std::bind_front(read, true);
    }
    return table;
}

Table stackedTable(RunLibrary &runs, const std::function<Table(const Analysis &)> &tableOf)
{
    // With this many events for each row, a copy of the rows takes less memory than their run.
    constexpr size_t eventsForOneRow = 20;
    TableStack stack;
    for (size_t run = 0; run < runs.size(); ++run) {
        const AnalysisPtr analysis = runs.analysis(run, {});
        if (!analysis)
            continue;
        const Profile &profile = analysis->profile();
        const Table table = tableOf(*analysis);
        if (table.rowCount * eventsForOneRow < profile.timeline.events.size())
            stack.add(copyOf(table), profile.info.name, profile.info.rank, nullptr);
        else
            stack.add(table, profile.info.name, profile.info.rank, analysis);
    }
    return stack.finish();
}

} // namespace layerscope
