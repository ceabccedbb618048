#include "core/runs/sql/sqltables.h"

#include "core/readers/digesthead.h"
#include "core/support/containers.h"

#include <sqlite3.h>

namespace layerscope {

namespace {

constexpr std::string_view runsName = "runs";
constexpr std::string_view collectivesName = "collectives";

SqlTable::Part runsPart(const RunSetPtr &digests)
{
    Table table = digests->table();
    table.add(col::run, [digests](size_t row) { return digests->digests()[row].name; });
    const auto owner = shared(std::move(table));
    return {.table = owner.get(), .owner = owner};
}

/// A job goes by the name of its first rank's run, as in `report`.
SqlTable::Part collectivesPart(const RunSetPtr &digests, size_t index)
{
    const RankJob &job = digests->jobs()[index];
    const auto owner = shared(std::pair(digests, collectivesTable(job)));
    return {.table = &owner->second, .owner = owner, .run = job.ranks.front().digest->name};
}

TableSchema schemaWith(const SqlTable &table, const Table &example)
{
    TableSchema schema{.name = table.name, .title = table.title, .columns = {col::run, col::rank}};
    for (const Column &column : example.columns) {
        if (column.spec.id != col::rank.id)
            schema.columns.push_back(column.spec);
    }
    return schema;
}

/// The columns of `runs`, without reading every run.
Table runsTableLike(const Analysis &analysis, const RunSource &source, const Task &task)
{
    Table table;
    const auto addColumn = [&table](const ColumnSpec &spec) { table.add(spec, CellReader()); };
    std::ranges::for_each(std::array{col::name, col::format, col::straggler}, addColumn);
    if (isDigest(source)) {
        for (const RunDigest::Figure &figure : digestOf(source, {}, task).summary)
            addColumn(figure.spec);
    } else {
        const Analysis quick(analysis.run(), {}, Depth::Quick);
        for (const Column &column : quick.table(tables::summary).columns)
            addColumn(column.spec);
    }
    std::ranges::for_each(std::array{col::late, col::waited}, addColumn);
    return table;
}

} // namespace

SqlTable::SqlTable(std::string_view tableName, std::string_view tableTitle, TableId tableId)
    : name(replaced(tableName, "-", "_")), title(tableTitle), id(tableId)
{}

size_t SqlTable::partCount(RunLibrary &runs, const Task &task) const
{
    if (id)
        return runs.size();
    return name == runsName ? 1 : runs.digests(task)->jobs().size();
}

SqlTable::Part SqlTable::part(size_t index, RunLibrary &runs, const Task &task) const
{
    if (name == runsName)
        return runsPart(runs.digests(task));
    if (name == collectivesName)
        return collectivesPart(runs.digests(task), index);
    const AnalysisPtr analysis = runs.analysis(index, task);
    if (!analysis)
        return {};
    const RunInfo &info = analysis->profile().info;
    return {.table = &analysis->table(id), .owner = analysis, .run = info.name, .rank = info.rank};
}

const std::vector<SqlTable> &sqlTables()
{
    static const std::vector<SqlTable> all = [] {
        std::vector<SqlTable> list;
        for (const TableKind &kind : allTables()) {
            if (std::ranges::count(list, kind.id, &SqlTable::id) == 0)
                list.emplace_back(kind.id.key(), kind.title, kind.id);
        }
        list.emplace_back(runsName, "All the runs that were opened together");
        list.emplace_back(collectivesName, "Collectives, matched across the ranks");
        return list;
    }();
    return all;
}

std::vector<TableSchema> schemaOf(const AnalysisPtr &analysis, const RunSource &source, const Task &task)
{
    std::vector<TableSchema> schema;
    for (const SqlTable &table : sqlTables()) {
        task.check();
        if (table.name == runsName)
            schema.push_back(schemaWith(table, runsTableLike(*analysis, source, task)));
        else if (table.name == collectivesName && analysis->profile().info.rank)
            schema.push_back(schemaWith(table, collectivesTable(RankJob())));
        else if (table.id && !isDigest(source) && analysis->offers(table.id))
            schema.push_back(schemaWith(table, analysis->table(table.id)));
    }
    return schema;
}

std::string sqlName(std::string_view name)
{
    const auto isPlain = [](char c) { return isLetter(c) || isDigit(c) || c == '_'; };
    if (!name.empty() && !isDigit(name[0]) && std::ranges::all_of(name, isPlain) &&
        sqlite3_keyword_check(name.data(), static_cast<int>(name.size())) == 0)
        return std::string(name);
    return '"' + replaced(name, "\"", "\"\"") + '"';
}

const Names &sqlWords()
{
    static const Names words = {
        "AND",        "AS",          "ASC",     "BETWEEN",   "BY",        "CASE",    "CAST",          "DESC",
        "DISTINCT",   "ELSE",        "END",     "EXCEPT",    "EXISTS",    "FILTER",  "FROM",          "GLOB",
        "GROUP",      "HAVING",      "IN",      "INTERSECT", "IS",        "JOIN",    "LEFT",          "LIKE",
        "LIMIT",      "NOT",         "NULL",    "OFFSET",    "ON",        "OR",      "ORDER",         "OVER",
        "PARTITION",  "RECURSIVE",   "REGEXP",  "SELECT",    "THEN",      "UNION",   "USING",         "WHEN",
        "WHERE",      "WITH",        "abs(",    "avg(",      "coalesce(", "count(",  "group_concat(", "instr(",
        "json_each(", "lag(",        "lead(",   "length(",   "max(",      "median(", "min(",          "percentile(",
        "round(",     "row_number(", "stddev(", "substr(",   "sum("};
    return words;
}

} // namespace layerscope
