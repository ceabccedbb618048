#pragma once

#include "app/arguments.h"
#include "core/analysis/analysis.h"
#include "core/readers/discovery.h"
#include "core/report/writers.h"

namespace layerscope {

/// Runs a command line, less the program's name. Throws nothing.
ExitStatus runCommandLine(const Names &words, Streams streams);

Command windowCommand();
Command reportCommand();
Command exportCommand();
Command sourceCommand();
Command diffCommand();

// What the commands share.

/// --run, --steps, --skip-steps and --by, followed by the command's own.
std::vector<OptionSpec> withRunOptions(std::vector<OptionSpec> own);

struct OpenRun {
    AnalysisPtr analysis;
    Diagnostics diagnostics;
};

Discovery discover(const Names &paths);
/// The run that `runName`, else --run, names, in the scope that the options give.
OpenRun openRun(const Names &paths, const Arguments &arguments, const std::optional<std::string> &runName = {});
void printDiagnostics(const Diagnostics &diagnostics, std::ostream &err);

TimeUnit timeUnitOf(const Arguments &arguments);
/// Filters, sorts and writes a table as --format and the query options say, and prints the diagnostics.
void writeTable(const Table &table, Envelope envelope, const Arguments &arguments, Streams streams);
std::vector<OptionSpec> queryOptions();

enum class Display : uint8_t { Needed, Never };
/// Makes sure that a QApplication exists for as long as the result is kept.
std::shared_ptr<void> startQt(Display display);

} // namespace layerscope
