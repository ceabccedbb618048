#include "core/analysis/source.h"
#include "app/commands.h"
#include "core/report/quantities.h"
#include "core/report/query.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <cmath>
#include <fmt/core.h>
#include <ostream>

namespace layerscope {

namespace {

void print(const Listing &listing, std::string_view costLabel, TimeUnit unit, std::ostream &out)
{
    constexpr double ticks = 10;
    out << fmt::format("{}\n{:<12} {:>14} {:>17}  {:>5}\n", printable(listing.recordedPath), "",
                       fmt::format("{} ({})", costLabel, nameOf(unit)), "nodes(executions)", "line");
    for (const auto &[number, line] : listing.lines) {
        const auto length = static_cast<size_t>(
            std::clamp(std::ceil(ticks * quotient(line.cost, listing.greatest).value_or(0)), 0.0, ticks));
        const std::string note = line.cost        ? fmt::format("{}({})", line.nodes, line.executions)
                                 : line.fusedInto ? fmt::format("fused into {}", *line.fusedInto)
                                                  : "";
        out << fmt::format("{:<12} {:>14} {:>17}  {:>5}  {}\n",
                           line.cost ? fmt::format("[{:<10}]", std::string(length, '|')) : "",
                           line.cost ? fixedTime(*line.cost, unit) : "", note, number, line.text);
    }
}

ExitStatus source(const Arguments &arguments, Streams streams)
{
    const TimeUnit unit = timeUnitOf(arguments);
    const auto cost = arguments.choice("--cost", {"op", "exec", "device"});
    auto [analysis, diagnostics] = openRun(arguments.paths(), arguments);
    const Profile &profile = analysis->profile();
    const Table &all = analysis->table(TableId::SourceLines);
    if (all.rowCount == 0)
        throw FileError(profile.files.front(), analysis->whyEmpty(TableId::SourceLines));
    std::string_view column =
        cost ? std::array{col::opTotal.id, col::execTotal.id, col::deviceTotal.id}[*cost] : all.rankedBy;
    if (column == col::deviceTotal.id && !all.find(column) && !profile.itemCalls.empty())
        column = all.rankedBy;
    if (!all.sum(column))
        throw UsageError("this run has no device time");
    const Table lines = filteredSourceLines(*analysis, [&](const Table &table) {
        Rows rows = table.allRows();
        for (const std::string &text : arguments.all("--where"))
            std::erase_if(rows, [test = parseTest(table, text)](uint32_t row) { return !test(row); });
        return rows;
    });
    const Names known = sourceFiles(all, column);
    Names files = known;
    if (const auto name = arguments.value("--file")) {
        std::erase_if(files, [&](const std::string &file) {
            return file != *name && !file.ends_with("/" + *name) && !file.ends_with("\\" + *name);
        });
        if (files.empty())
            throw UsageError(fmt::format("the profile names no file “{}”. It names: {}", *name, joinSome(known, 10)));
    }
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
    print(listing, all.find(column)->spec.label, unit, streams.out);
    return ExitStatus::Done;
}

} // namespace

Command sourceCommand()
{
    return {"source", "PATH...", "Print your program, with each line's cost.",
            withRunOptions({
                {"--file", "NAME", "by default the costliest"},
                {"--locate", "FILE", "where that file is now"},
                {"--cost", "op|exec|device", "by default device time where there is any, else exec time"},
                {"--where", "TEST", "count only these layers: device=GPU:0, name~conv, type~Mat"},
                {"--unit", "us|ms|s", "the unit of times"},
            }),
            source};
}

} // namespace layerscope
