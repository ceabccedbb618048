#pragma once

#include "app/arguments.h"
#include "core/analysis/analysis.h"
#include "core/readers/discovery.h"
#include "core/table/writers.h"
#include "ui/export/chartpictures.h"

namespace layerscope {

/// Runs a command line, less the program's name. Throws nothing.
ExitStatus runCommandLine(const Names &words, Streams streams);

Command windowCommand();
Command reportCommand();
Command exportCommand();
Command sourceCommand();
Command diffCommand();
Command compareCommand();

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
/// Draws the chart into the file that -o names, at the size that --size gives. Throws FileError.
void saveChart(const ChartSpec &chart, ChartRequest request, const Arguments &arguments, const Names &inputs);

enum class Display : uint8_t { Needed, Never };
/// Makes sure that a QApplication exists for as long as the result is kept.
std::shared_ptr<void> startQt(Display display);

} // namespace layerscope
