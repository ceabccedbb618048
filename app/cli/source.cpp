#include "app/cli/commands.h"
#include "core/analysis/tables/builders.h"
#include "core/present/captions.h"
#include "core/present/listing.h"
#include "core/support/errors.h"
#include "core/support/text.h"
#include "core/support/unicode.h"
#include "core/table/query.h"

#include <fmt/format.h>

#include <cmath>
#include <ostream>

namespace layerscope {

namespace {

std::string barOf(double cost, double greatest)
{
    constexpr double ticks = 10;
    const double length = std::clamp(std::ceil(ticks * quotient(cost, greatest).value_or(0)), 0.0, ticks);
    return fmt::format("[{:<10}]", std::string(static_cast<size_t>(length), '|'));
}

void print(const Listing &listing, std::string_view costLabel, TimeUnit unit, std::ostream &out)
{
    out << fmt::format("{}\n{:<12} {:>14} {:>17}  {:>5}\n", printable(listing.recordedPath), "",
                       fmt::format("{} ({})", costLabel, nameOf(unit)), "nodes(executions)", "line");
    for (const auto &[number, line] : listing.lines) {
        std::string bar;
        std::string cost;
        std::string note;
        if (line.cost) {
            bar = barOf(*line.cost, listing.greatest);
            cost = fixedTime(*line.cost, unit);
            note = fmt::format("{}({})", line.nodes, line.executions);
        } else if (line.fusedInto) {
            note = fmt::format("fused into {}", *line.fusedInto);
        }
        out << fmt::format("{:<12} {:>14} {:>17}  {:>5}  {}\n", bar, cost, note, number, line.text);
    }
}

ColumnId costColumnOf(const Profile &profile, const Table &lines, std::optional<ColumnId> wanted)
{
    ColumnId column = wanted.value_or(lines.rankedBy);
    // Where lines are charged with device time alone, that is the table's ranking column.
    if (column == col::deviceTotal.id && !lines.find(column) && !profile.calls.items.empty())
        column = lines.rankedBy;
    if (!lines.hasNumbers(column))
        throw UsageError("this run has no device time");
    return column;
}

Rows rowsThatPass(const Table &table, const Names &tests)
{
    Rows rows = table.allRows();
    for (const std::string &text : tests)
        std::erase_if(rows, [test = parseTest(table, text)](uint32_t row) { return !test(row); });
    return rows;
}

/// Those whose path is the name, or ends in it. Never empty.
Names filesNamed(const Names &known, const std::string &name)
{
    Names files = known;
    std::erase_if(files, [&](const std::string &file) {
        return file != name && !file.ends_with("/" + name) && !file.ends_with("\\" + name);
    });
    if (files.empty())
        throw UsageError(fmt::format("the profile names no file “{}”. It names: {}", name, joinSome(known, 10)));
    return files;
}

ExitStatus source(const Arguments &arguments, Streams streams)
{
    const TimeUnit unit = timeUnitOf(arguments);
    const auto cost = arguments.chosen<ColumnId>(
        "--cost", {{"op", col::opTotal}, {"exec", col::execTotal}, {"device", col::deviceTotal}});
    auto [analysis, diagnostics, inputs] = analyseRun(arguments.paths(), arguments);
    noteIgnored(arguments, {"--by"}, "--cost chooses what the lines show", diagnostics);
    const Profile &profile = analysis->profile();
    const Table &all = analysis->table(tables::sourceLines);
    if (all.rowCount == 0)
        throw FileError(profile.info.files.front(), whyEmpty(*analysis, tables::sourceLines));
    const ColumnId column = costColumnOf(profile, all, cost);
    const Table lines = filteredSourceLines(
        *analysis, [&](const Table &table) { return rowsThatPass(table, arguments.all("--where")); });

    Names files = sourceFiles(all, column);
    if (const auto name = arguments.value("--file"))
        files = filesNamed(files, *name);
    if (files.size() > 1)
        diagnostics.note({}, "This is the costliest file. With --file you can choose: " +
                                 joinSome({files.begin() + 1, files.end()}, 10));
    std::vector<Relocation> relocations;
    if (const auto found = arguments.value("--locate"))
        relocations.emplace_back(replaced(files.front(), "\\", "/"), *found);

    const Listing listing = annotate(profile, lines, files.front(), column, relocations);
    if (!listing.problem.empty())
        diagnostics.warn(listing.recordedPath, listing.problem);
    printDiagnostics(diagnostics, streams.err);
    print(listing, all.at(column).spec.label, unit, streams.out);
    return ExitStatus::Done;
}

} // namespace

Command sourceCommand()
{
    return {.name = "source",
            .operands = "PATH...",
            .summary = "Print your program, with each line's cost.",
            .options = withRunOptions({
                {"--file", "NAME", "by default the costliest"},
                {"--locate", "FILE", "where that file is now"},
                {"--cost", "op|exec|device", "by default device time where there is any, else exec time"},
                {"--where", "TEST", "count only these layers: device=GPU:0, name~conv, type~Mat"},
                {"--unit", "us|ms|s", "the unit of times"},
            }),
            .run = source};
}

} // namespace layerscope
