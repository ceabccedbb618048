#pragma once

#include "core/runs/sql/sqltables.h"

namespace layerscope {

struct QueryExample {
    std::string title;
    std::string sql;
};

/// Those that this run can answer. The first is the one to start with.
std::vector<QueryExample> examplesFor(const std::vector<TableSchema> &schema, const Profile &profile);

/// What can follow in a query, for the word that is being typed: first the columns of the tables that it names.
/// A word that comes with the dot before it can only be a column.
Names completionsFor(std::string_view query, std::string_view word, const std::vector<TableSchema> &schema);

} // namespace layerscope
