#include "app/commands.h"

#include "core/analysis/runsummaries.h"
#include "core/analysis/tree.h"
#include "core/support/containers.h"
#include "ui/charts/htmlreport.h"

namespace layerscope {
namespace {

Names tableKeys()
{
    Names keys;
    for (const TableName &name : tableNames())
        appendUnique(keys, std::string(name.key));
    keys.emplace_back("runs");
    return keys;
}

void reportRuns(const Arguments &arguments, Streams streams)
{
    const Discovery discovery = discover(arguments.paths());
    Diagnostics diagnostics = discovery.diagnostics;
    const Table table = summariseRuns(discovery, arguments.steps(), diagnostics);
    writeTable(table, {table.text({"format", ""}, 0), discovery.runs.front().name, "runs", diagnostics}, arguments,
               streams);
}

ExitStatus report(const Arguments &arguments, Streams streams)
{
    // Wrong usage should show before a gigabyte has been read.
    arguments.choice("--table", tableKeys());
    const bool isHtml = arguments.choice("--format", {"text", "csv", "json", "html"}) == 3;
    if (isHtml && arguments.has("--table"))
        throw UsageError("--format html writes all tables, so it takes no --table");
    arguments.count("--top");
    timeUnitOf(arguments);
    const auto grouping = static_cast<Grouping>(arguments.choice("--group", {"none", "scope", "type"}).value_or(0));
    const auto key = arguments.value("--table");
    if (key == "runs") {
        reportRuns(arguments, streams);
        return ExitStatus::Done;
    }

    auto [analysis, diagnostics] = openRun(arguments.paths(), arguments);
    if (isHtml) {
        printDiagnostics(diagnostics, streams.err);
        const auto qt = startQt(Display::Never);
        streams.out
            << htmlReport({analysis, std::make_shared<Colours>(analysis->profile())}, diagnostics).toStdString();
        return ExitStatus::Done;
    }
    const Profile &profile = analysis->profile();
    TableId id = key ? std::ranges::find(tableNames(), *key, &TableName::key)->id : profile.defaultTable();
    if (id == TableId::Operators && arguments.has("--by-shape"))
        id = TableId::OperatorsByShape;
    const Table table = id == TableId::Tree ? buildTree(*analysis, {grouping}).table : analysis->table(id);
    if (table.rowCount == 0)
        diagnostics.note({}, analysis->whyEmpty(id));
    writeTable(table, {profile.format, profile.name, std::string(nameOf(id).key), diagnostics}, arguments, streams);
    return ExitStatus::Done;
}

} // namespace

Command reportCommand()
{
    const Names keys = tableKeys();
    const auto half = keys.begin() + std::ssize(keys) / 2;
    std::vector<OptionSpec> options = {
        {"--table", "TABLE", join({keys.begin(), half}, ", ") + ",\n" + join({half, keys.end()}, ", ")},
        {"--format", "FORMAT", "text (the main columns), csv or json (all columns), or html (one page with charts)"},
        {"--by-shape", "", "one row for each operator and its input shapes"},
        {"--group", "scope|type", "group the roots of the tree"},
    };
    appendAll(options, queryOptions());
    return {"report", "PATH...", "Print a table.", withRunOptions(std::move(options)), report};
}

} // namespace layerscope
