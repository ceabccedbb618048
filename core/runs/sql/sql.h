#pragma once

#include "core/runs/runlibrary.h"
#include "core/support/errors.h"

namespace layerscope {

/// A query that SQLite refuses, or that does more than read.
class SqlError : public UsageError
{
public:
    /// `shownPlace` is the query's line with a mark under it.
    SqlError(const std::string &cause, std::optional<size_t> place = {}, const std::string &shownPlace = {},
             const std::string &advice = {})
        : UsageError(joinNonEmpty({cause, shownPlace, advice}, "\n")), offset(place),
          m_summary(joinNonEmpty({cause, advice}, "\n"))
    {}

    /// Without the query's line, for an editor that marks the place itself.
    const char *summary() const { return m_summary.what(); }

    /// In bytes of the query.
    std::optional<size_t> offset;

private:
    /// Unlike a string, it can be copied without throwing.
    std::runtime_error m_summary;
};

struct SqlResult {
    /// The column of a table that a column of the result repeats. Both are empty for one that is computed.
    struct Source {
        std::string table;
        std::string column;
    };

    /// It holds its own cells, and its rows have no subjects.
    Table table;
    std::vector<Source> sources;
    /// There were more rows than were wanted.
    bool isCut = false;
    /// It names a table that sets the ranks of a job beside each other.
    bool readsJobs = false;
    /// About the query. The library has those of the runs.
    Diagnostics diagnostics;
};

/// Runs one SELECT over the tables of these runs. It can reach nothing else: no file, and no extension. Progress is
/// that of reading the runs. Throws SqlError, Cancelled, or why no run can be read.
SqlResult runSql(std::string_view query, RunLibrary &runs, size_t mostRows, const Task &task = {});

} // namespace layerscope
