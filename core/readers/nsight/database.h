#pragma once

#include "core/io/inputfile.h"
#include "core/support/text.h"

#include <sqlite3.h>

namespace layerscope::nsight {

/// An export, open for reading on one thread. Nothing is ever written, to it or beside it. All of it throws FileError
/// or Cancelled.
class Database
{
public:
    /// Steps through the rows of one table.
    class Rows
    {
    public:
        bool next();
        // By the column's place among those that were asked for. What is null, or of another type, is absent.
        std::optional<int64_t> integer(int column) const
        {
            sqlite3_value *value = sqlite3_column_value(m_statement.get(), column);
            if (sqlite3_value_type(value) != SQLITE_INTEGER)
                return std::nullopt;
            return sqlite3_value_int64(value);
        }
        /// It need not be UTF-8, and lasts until the next row.
        std::optional<std::string_view> text(int column) const;

    private:
        friend Database;
        Rows(const Database &database, const std::string &query);

        const Database &m_database;
        std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> m_statement{nullptr, sqlite3_finalize};
    };

    /// `name` is the input's own, for messages.
    Database(const LocalFile &file, std::string name, Task task);
    Database(const Database &) = delete;
    Database &operator=(const Database &) = delete;

    bool hasTable(std::string_view table) const;
    /// In order of rowid, which counts as a column. A table that is missing has no rows, and a column is then null.
    Rows scan(std::string_view table, TextList columns) const;
    Rows rowAt(std::string_view table, int64_t rowid, TextList columns) const;
    /// About as many as it has, without reading it.
    size_t likelyRowCount(std::string_view table) const;

private:
    std::string queryFor(std::string_view table, TextList columns, std::string_view rest) const;
    [[noreturn]] void fail() const;

    std::string m_name;
    Task m_task;
    uint64_t m_bytes = 0;
    std::unique_ptr<sqlite3, decltype(&sqlite3_close)> m_handle{nullptr, sqlite3_close};
    /// In lower case.
    Names m_tables;
};

} // namespace layerscope::nsight
