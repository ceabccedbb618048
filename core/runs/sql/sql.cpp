#include "core/runs/sql/sql.h"

#include "core/runs/sql/functions.h"
#include "core/runs/sql/resultbuilder.h"
#include "core/support/containers.h"
#include "core/support/parallel.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

using Database = std::unique_ptr<sqlite3, decltype(&sqlite3_close)>;
using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

constexpr std::string_view onlyReads =
    "a query only reads: it is one SELECT, without ATTACH, PRAGMA, files or extensions";

int authorise(void *, int action, const char *table, const char *function, const char *, const char *)
{
    switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE:
        return SQLITE_OK;
    case SQLITE_FUNCTION:
        return isAnyOf(function, {"load_extension", "fts3_tokenizer"}) ? SQLITE_DENY : SQLITE_OK;
    case SQLITE_UPDATE:
        // SQLite asks this of itself when a virtual table declares its columns. It writes nothing.
        return std::string_view(table) == "sqlite_master" ? SQLITE_OK : SQLITE_DENY;
    default:
        return SQLITE_DENY;
    }
}

Database openDatabase(SqlContext &context)
{
    constexpr int64_t mostMemory = int64_t(8) << 30;
    constexpr int stepsBetweenChecks = 10'000;
    sqlite3 *handle = nullptr;
    // A large sort is much faster in pieces that go through temporary files. With `memdb`, those are in memory.
    const int status = sqlite3_open_v2(":memory:", &handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, "memdb");
    Database database(handle, sqlite3_close);
    if (status != SQLITE_OK)
        throw std::bad_alloc();
    sqlite3_hard_heap_limit64(mostMemory);
    sqlite3_exec(handle, "PRAGMA query_only = ON", nullptr, nullptr, nullptr);
    sqlite3_limit(handle, SQLITE_LIMIT_WORKER_THREADS, static_cast<int>(coreCount()) - 1);
    sqlite3_limit(handle, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
    sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, nullptr);
    // Or a misspelt "column" would be taken for a text.
    sqlite3_db_config(handle, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
    sqlite3_set_authorizer(handle, authorise, nullptr);
    sqlite3_progress_handler(
        handle, stepsBetweenChecks,
        [](void *task) { return static_cast<int>(static_cast<Task *>(task)->stop.stop_requested()); }, &context.task);
    addVirtualTables(handle, context);
    addFunctions(handle, context.diagnostics);
    return database;
}

class Query
{
public:
    Query(std::string_view text, RunLibrary &runs, const Task &task)
        : m_text(text), m_context{.runs = runs, .task = task}, m_database(openDatabase(m_context))
    {}

    SqlResult run(size_t mostRows)
    {
        // A large sort does not call the progress handler.
        const std::stop_callback interrupt(m_context.task.stop, [this] { sqlite3_interrupt(m_database.get()); });
        const Statement statement = prepareOnlyStatement();
        ResultBuilder builder(statement.get(), m_context);
        int status = sqlite3_step(statement.get());
        while (status == SQLITE_ROW && builder.rowCount() < mostRows) {
            builder.addRow();
            status = sqlite3_step(statement.get());
        }
        if (status != SQLITE_ROW && status != SQLITE_DONE)
            fail(0);
        SqlResult result = builder.finish();
        result.isCut = status == SQLITE_ROW;
        result.readsJobs = std::ranges::any_of(
            sqlTables(), [this](const SqlTable &table) { return !table.id && m_context.columns.contains(table.name); });
        result.diagnostics = m_context.diagnostics;
        return result;
    }

private:
    /// Null where only blanks and comments are left. Moves `start` past it.
    Statement prepareFrom(size_t &start)
    {
        sqlite3_stmt *statement = nullptr;
        const char *rest = nullptr;
        if (sqlite3_prepare_v2(m_database.get(), m_text.c_str() + start, -1, &statement, &rest) != SQLITE_OK)
            fail(start);
        start = static_cast<size_t>(rest - m_text.c_str());
        return {statement, sqlite3_finalize};
    }

    Statement prepareOnlyStatement()
    {
        size_t end = 0;
        Statement statement = prepareFrom(end);
        if (!statement)
            throw SqlError("the query is empty");
        if (!sqlite3_stmt_readonly(statement.get()) || sqlite3_column_count(statement.get()) == 0)
            refuse(std::string(onlyReads), firstWordFrom(0));
        if (sqlite3_bind_parameter_count(statement.get()) > 0)
            throw SqlError("the query has a parameter, such as ? or :name, that nothing gives a value");
        if (const size_t second = end; prepareFrom(end))
            refuse("only one statement can run at a time, and here a second begins", firstWordFrom(second));
        return statement;
    }

    size_t firstWordFrom(size_t start) const
    {
        return std::min(m_text.find_first_not_of(" \t\r\n", start), m_text.size());
    }

    [[noreturn]] void refuse(const std::string &message, std::optional<size_t> offset,
                             const std::string &advice = {}) const
    {
        if (!offset)
            throw SqlError(message, {}, {}, advice);
        const std::string_view head = std::string_view(m_text).substr(0, *offset);
        const size_t inLine = afterLast(head, "\n").size();
        const std::string line = replaced(before(m_text.substr(*offset - inLine), "\n"), "\t", " ");
        const size_t column = displayWidth(line.substr(0, inLine));
        throw SqlError(fmt::format("{} (line {}, column {})", message, std::ranges::count(head, '\n') + 1, column + 1),
                       offset, fmt::format("  {}\n  {}^", replaced(line, "\r", ""), std::string(column, ' ')), advice);
    }

    /// After an error in the statement that begins at `start`.
    [[noreturn]] void fail(size_t start) const
    {
        m_context.task.check();
        if (m_context.failure)
            std::rethrow_exception(m_context.failure);
        const std::string message = sqlite3_errmsg(m_database.get());
        std::optional<size_t> offset;
        if (const int known = sqlite3_error_offset(m_database.get()); known >= 0)
            offset = std::min(start + static_cast<size_t>(known), m_text.size());
        else if (message == "incomplete input")
            offset = m_text.find_last_not_of(" \t\r\n") + 1;
        else if (message.starts_with("no such ") && contains(m_text, after(message, ": ")))
            offset = m_text.find(after(message, ": "));
        if (const int code = sqlite3_errcode(m_database.get()); code == SQLITE_FULL || code == SQLITE_NOMEM)
            throw SqlError("the query sorts or keeps more than it may: about 1 GB for one step, and 8 GB in all. "
                           "Choose fewer rows or columns.");
        if (containsAny(message, {"not authorized", "may not be modified"}))
            refuse(fmt::format("{}: {}", message, onlyReads), offset.value_or(firstWordFrom(start)));
        refuse(message, offset, adviceOn(message));
    }

    std::string adviceOn(std::string_view message) const
    {
        Names lines;
        if (message.starts_with("no such table")) {
            Names names;
            std::ranges::transform(sqlTables(), std::back_inserter(names), &SqlTable::name);
            lines.push_back("The tables are: " + join(names, ", "));
        } else if (message.starts_with("no such column")) {
            // Later versions of SQLite keep the quotes in their message.
            const std::string_view column = after(message, ": ");
            if (column.starts_with('"') || contains(m_text, fmt::format("\"{}\"", column)))
                lines.emplace_back("Double quotes name a column. A text has single ones.");
            for (const auto &[table, columns] : m_context.columns) {
                Names names;
                for (const ColumnSpec &spec : columns)
                    names.push_back(sqlName(spec.id.key()));
                lines.push_back(fmt::format("Here {} has: {}", table, join(names, ", ")));
            }
        }
        return join(lines, "\n");
    }

    std::string m_text;
    SqlContext m_context;
    Database m_database;
};

} // namespace

SqlResult runSql(std::string_view query, RunLibrary &runs, size_t mostRows, const Task &task)
{
    return Query(query, runs, task).run(mostRows);
}

} // namespace layerscope
