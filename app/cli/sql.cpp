#include "core/runs/sql/sql.h"
#include "app/cli/commands.h"
#include "core/present/queryresult.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

ExitStatus sql(const Arguments &arguments, Streams streams)
{
    // The rows are gathered before any is written, so an endless query must end before the memory does.
    constexpr size_t mostRows = 30'000'000;
    arguments.choice("--format", {"text", "csv", "json"});
    timeUnitOf(arguments);
    if (arguments.paths().empty())
        throw UsageError("give a query, and then a profile's folder or files: sql 'SELECT * FROM summary' PATH");
    const std::unique_ptr<RunLibrary> runs = libraryOf(arguments);
    const SqlResult result = runSql(arguments.text(), *runs, mostRows);
    if (result.isCut)
        throw UsageError(fmt::format("the query gives more than {}. Give it a LIMIT.", counted(mostRows, "row")));
    writeTable(result.table,
               {.format = runs->format(),
                .run = runs->source(0).name,
                .table = std::string(sqlKey),
                .diagnostics = diagnosticsOf(result, *runs)},
               arguments, streams);
    return ExitStatus::Done;
}

} // namespace

Command sqlCommand()
{
    std::vector<OptionSpec> options = withRunOptions({{"--format", "FORMAT", "text, csv or json"},
                                                      {"--compact", "", "text without padding"},
                                                      {"--unit", "us|ms|s", "the unit of times in text"}});
    std::ranges::find(options, "--run", &OptionSpec::name)->help =
        "only this run, by its name or a unique part of it; by default all";
    return {.name = "sql",
            .operands = "'SELECT ...' PATH...",
            .summary = "Query the tables of one run or many, in SQLite's SQL.",
            .options = std::move(options),
            .run = sql,
            .firstOperand = Arguments::FirstOperand::Text};
}

} // namespace layerscope
