#pragma once

#include "app/cli/drawing.h"
#include "core/analysis/analysis.h"
#include "core/readers/discovery.h"
#include "core/runs/runlibrary.h"
#include "core/table/writers.h"

namespace layerscope {

struct Program {
    std::string_view name;
    /// One without a name comes first, and takes the words that name no command.
    std::vector<Command> commands;
};

/// Runs a command line, less the program's name. Throws nothing.
ExitStatus runProgram(const Program &program, const Names &words, Streams streams);
/// The same for a process.
int runMain(const Program &program, const Names &words);

/// `layerscope-cli`: every command that draws nothing.
Program programWithoutQt();
/// Those that both programs have. `drawing` must outlive them.
std::vector<Command> sharedCommands(const Drawing &drawing);

Command reportCommand(const Drawing &drawing);
Command sqlCommand();
Command sourceCommand();
Command diffCommand(const Drawing &drawing);
Command compareCommand(const Drawing &drawing);
Command digestCommand();

// What the commands share.

OptionSpec blockOption();
std::vector<OptionSpec> deviceOptions();
/// The command's own, followed by --run, --steps, --skip-steps, --range, --by, --block and the device's.
std::vector<OptionSpec> withRunOptions(std::vector<OptionSpec> own);

struct AnalysedRun {
    AnalysisPtr analysis;
    Diagnostics diagnostics;
    /// The files on disk that it came from, and those beside it that hold other runs.
    Names inputs;
};

Discovery discover(const Names &paths);
/// The run that `runName`, else --run, names, in the scope that the options give.
AnalysedRun analyseRun(const Names &paths, const Arguments &arguments, const std::optional<std::string> &runName = {});
Scope scopeOf(const Arguments &arguments);
/// In that scope, ranked as --by says. Warns of options that do not suit the run.
AnalysisPtr analyseIn(const RunPtr &run, Scope scope, const Arguments &arguments, Diagnostics &diagnostics);

/// Every run in the paths, or with --run that one, in the scope that the options give. `arguments` must outlive it.
std::unique_ptr<RunLibrary> libraryOf(const Arguments &arguments);

struct DigestedRuns {
    Discovery discovery;
    RunSetPtr runs;
    Diagnostics diagnostics;
    /// The digest whose job is meant.
    size_t first = 0;
};

/// Every run in the paths, in the steps that the options give.
DigestedRuns digestRuns(const Arguments &arguments);
/// The job of the first run in the paths; or with --run, that run alone.
DigestedRuns digestJob(const Arguments &arguments, OutlineDetail detail);
/// Adds a note for each of these options that was given. `why` ends the sentence "--top is ignored: ".
void noteIgnored(const Arguments &arguments, TextList options, std::string_view why, Diagnostics &diagnostics);
void printDiagnostics(const Diagnostics &diagnostics, std::ostream &err);

/// What --table names, for a comparison.
std::optional<TableId> comparedTableOf(const Arguments &arguments);
/// The `table` of a query's JSON. Text shows all its columns.
inline constexpr std::string_view sqlKey = "sql";
TimeUnit timeUnitOf(const Arguments &arguments);
/// Filters, sorts and writes a table as --format and the query options say, and prints the diagnostics.
void writeTable(const Table &table, Envelope envelope, const Arguments &arguments, Streams streams,
                std::string_view usualFormat = "text");
std::vector<OptionSpec> queryOptions();
/// A long list of choices, for an option's help.
std::string inTwoLines(const Names &choices);

/// The chart that --chart names, of those with one of these subjects.
const ChartSpec *chosenChart(const Arguments &arguments, const std::vector<ChartSubject> &subjects);
Names chartNames(const std::vector<ChartSubject> &subjects);

} // namespace layerscope
