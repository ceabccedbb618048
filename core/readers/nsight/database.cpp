#include "core/readers/nsight/database.h"

#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

namespace layerscope::nsight {

namespace {

/// As immutable, SQLite neither locks the file nor makes a journal beside it.
std::string uriOf(const std::string &path)
{
    const std::string absolute = std::filesystem::absolute(path).string();
    return fmt::format("file://{}?immutable=1",
                       replaced(replaced(replaced(absolute, "%", "%25"), "?", "%3F"), "#", "%23"));
}

} // namespace

Database::Rows::Rows(const Database &database, const std::string &query) : m_database(database)
{
    sqlite3_stmt *statement = nullptr;
    const int status = sqlite3_prepare_v2(database.m_handle.get(), query.c_str(), -1, &statement, nullptr);
    m_statement.reset(statement);
    if (status != SQLITE_OK)
        database.fail();
}

bool Database::Rows::next()
{
    const int status = sqlite3_step(m_statement.get());
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        m_database.fail();
    return status == SQLITE_ROW;
}

std::optional<std::string_view> Database::Rows::text(int column) const
{
    if (sqlite3_column_type(m_statement.get(), column) == SQLITE_NULL)
        return std::nullopt;
    const auto *bytes = reinterpret_cast<const char *>(sqlite3_column_text(m_statement.get(), column));
    return std::string_view(bytes, static_cast<size_t>(sqlite3_column_bytes(m_statement.get(), column)));
}

Database::Database(const LocalFile &file, std::string name, Task task)
    : m_name(std::move(name)), m_task(std::move(task))
{
    constexpr int stepsBetweenChecks = 100'000;
    sqlite3 *handle = nullptr;
    const int status = sqlite3_open_v2(uriOf(file.path()).c_str(), &handle,
                                       SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
    m_handle.reset(handle);
    if (status != SQLITE_OK)
        fail();
    std::error_code ignored;
    m_bytes = std::filesystem::file_size(file.path(), ignored);
    sqlite3_db_config(handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
    sqlite3_progress_handler(
        handle, stepsBetweenChecks,
        [](void *own) { return static_cast<int>(static_cast<Task *>(own)->stop.stop_requested()); }, &m_task);
    // A view or a virtual table would run code of the file's own choosing.
    for (Rows rows(*this, "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"); rows.next();)
        m_tables.push_back(lowerCase(rows.text(0).value_or("")));
}

void Database::fail() const
{
    m_task.check();
    if (sqlite3_errcode(m_handle.get()) == SQLITE_NOMEM)
        throw std::bad_alloc();
    throw FileError(m_name, fmt::format("the database is damaged or cut short ({}). Copy or export it again.",
                                        validUtf8(sqlite3_errmsg(m_handle.get()))));
}

bool Database::hasTable(std::string_view table) const
{
    return hasElement(m_tables, lowerCase(table));
}

std::string Database::queryFor(std::string_view table, TextList columns, std::string_view rest) const
{
    if (!hasTable(table))
        return "SELECT NULL WHERE 0";
    Names present = {"rowid"};
    for (Rows rows(*this, fmt::format("PRAGMA table_info({})", table)); rows.next();)
        present.push_back(lowerCase(rows.text(1).value_or("")));
    Names chosen;
    for (const std::string_view column : columns)
        chosen.push_back(hasElement(present, lowerCase(column)) ? fmt::format("[{}]", column) : "NULL");
    return fmt::format("SELECT {} FROM {} {}", join(chosen, ", "), table, rest);
}

Database::Rows Database::scan(std::string_view table, TextList columns) const
{
    return {*this, queryFor(table, columns, "NOT INDEXED")};
}

Database::Rows Database::rowAt(std::string_view table, int64_t rowid, TextList columns) const
{
    return {*this, queryFor(table, columns, fmt::format("WHERE rowid = {}", rowid))};
}

size_t Database::likelyRowCount(std::string_view table) const
{
    constexpr uint64_t smallestRow = 20;
    if (!hasTable(table))
        return 0;
    Rows rows(*this, fmt::format("SELECT (SELECT max(rowid) FROM {0}) - (SELECT min(rowid) FROM {0}) + 1", table));
    const int64_t span = rows.next() ? rows.integer(0).value_or(0) : 0;
    return std::min(static_cast<uint64_t>(std::max<int64_t>(span, 0)), m_bytes / smallestRow);
}

} // namespace layerscope::nsight
