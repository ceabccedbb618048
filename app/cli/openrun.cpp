#include "app/cli/commands.h"
#include "core/analysis/blocks/blockmap.h"
#include "core/present/captions.h"
#include "core/present/ranktext.h"
#include "core/readers/digesthead.h"
#include "core/readers/openedrun.h"
#include "core/runs/projectfile.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/unicode.h"
#include "core/table/query.h"

#include <fmt/format.h>

#include <ostream>

namespace layerscope {

namespace {

void checkDeviceOptions(const Arguments &arguments, const Analysis &analysis, Diagnostics &diagnostics)
{
    const std::string &gpu = analysis.scope().device.gpu;
    if (analysis.isInCycles()) {
        if (!analysis.countsCycles())
            noteIgnored(arguments, {"--clock"}, "these cycles are estimates for only some layers", diagnostics);
        noteIgnored(arguments, {"--gpu"}, "this run is an NPU's", diagnostics);
        return;
    }
    noteIgnored(arguments, {"--clock"}, "this run is not counted in cycles", diagnostics);
    if (gpu.empty() || gpuCalled(gpu))
        return;
    Names known;
    for (const GpuSheet &sheet : knownGpus())
        appendUnique(known, sheet.name);
    diagnostics.warn({}, fmt::format("The peaks of “{}” are not known, so nothing is set against them. Give "
                                     "--peak-compute and --peak-bandwidth, or one of: {}",
                                     gpu, join(known, ", ")));
}

} // namespace

OptionSpec blockOption()
{
    return {"--block", "NAME=REGEX", "make a block of all whose origin or block path matches; may be repeated"};
}

std::vector<OptionSpec> deviceOptions()
{
    return {{"--gpu", "NAME", "take the peaks of this GPU, such as \"H100 SXM\", not of the recorded one"},
            {"--peak-compute", "N", "the device's peak in GMAC/s, or an NPU's in MACs a cycle"},
            {"--peak-bandwidth", "N", "the same in GB/s, or bytes a cycle"},
            {"--clock", "MHZ", "an NPU's clock rate, to estimate time and frames a second"}};
}

std::vector<OptionSpec> withRunOptions(std::vector<OptionSpec> own)
{
    appendAll(own, std::vector<OptionSpec>{
                       {"--run", "NAME", "the run, by its name or a unique part of it; by default the first"},
                       {"--steps", "A-B", "count only these steps, from 0"},
                       {"--skip-steps", "N", "leave out the first N steps, such as warm-up"},
                       {"--range", "A-B", "count only what ran in these microseconds, as `start_us` counts them"},
                       {"--by", "METRIC", "rank by this, such as host-time, device-time or macs"},
                       blockOption(),
                   });
    appendAll(own, deviceOptions());
    return own;
}

std::vector<OptionSpec> queryOptions()
{
    return {
        {"--columns", "PATTERNS", "comma-separated column ids, with * and ?"},
        {"--where", "TEST", "type~REGEX, precision=FP16, avg_us>100, avg_us<2ms; all tests must hold"},
        {"--sort", "[-]COLUMN", "a minus puts the greatest first"},
        {"--top", "N", "only the first N rows"},
        {"--compact", "", "text without padding"},
        {"--unit", "us|ms|s", "the unit of times in text"},
    };
}

Discovery discover(const Names &paths)
{
    if (paths.empty())
        throw UsageError("name a profile's folder or files");
    if (const auto project = std::ranges::find_if(paths, isNamedAsProject); project != paths.end())
        throw FileError(*project, "it is a project, which only the window and `compare` open, and only by itself.");
    return discoverRuns(paths);
}

AnalysedRun analyseRun(const Names &paths, const Arguments &arguments, const std::optional<std::string> &runName)
{
    const Scope scope = scopeOf(arguments);
    const Discovery discovery = discover(paths);
    std::optional<size_t> named;
    if (const auto name = runName ? runName : arguments.value("--run"))
        named = findRun(discovery, *name);
    auto [index, run, diagnostics] = openRun(discovery, named);

    if (!named && discovery.runs.size() > 1) {
        Names others;
        for (size_t i = 0; i < discovery.runs.size(); ++i) {
            if (i != index)
                others.push_back(discovery.runs[i].name);
        }
        diagnostics.note({}, fmt::format("This is the run “{}”. With --run you can choose: {}", run->profile.info.name,
                                         joinSome(others, 20)));
    }

    const AnalysisPtr analysis = analyseIn(run, scope, arguments, diagnostics);
    return {.analysis = analysis, .diagnostics = std::move(diagnostics), .inputs = filesOf(discovery)};
}

Scope scopeOf(const Arguments &arguments)
{
    return {.steps = arguments.steps(),
            .range = arguments.range(),
            .groups = arguments.groups(),
            .device = arguments.device()};
}

AnalysisPtr analyseIn(const RunPtr &run, Scope scope, const Arguments &arguments, Diagnostics &diagnostics)
{
    refuseDigest(run->profile);
    Names metrics;
    for (const Metric &metric : run->metrics)
        metrics.emplace_back(metric.key);
    scope.metric = arguments.choice("--by", metrics).value_or(0);
    auto analysis = std::make_shared<const Analysis>(run, scope);
    if (!scope.groups.empty()) {
        for (const std::string &group : analysis->blockMap().unmatchedGroups)
            diagnostics.warn({}, fmt::format("The block “{}” is empty: its pattern matches no origin or block path "
                                             "that an earlier one has not taken.",
                                             group));
    }
    checkDeviceOptions(arguments, *analysis, diagnostics);
    return analysis;
}

std::unique_ptr<RunLibrary> libraryOf(const Arguments &arguments)
{
    const Scope scope = scopeOf(arguments);
    Discovery discovery = discover(arguments.paths());
    if (const auto name = arguments.value("--run"))
        discovery.runs = {discovery.runs[findRun(discovery, *name)]};
    std::vector<size_t> runs(discovery.runs.size());
    std::iota(runs.begin(), runs.end(), 0);
    const auto analyser = [scope, &arguments](const RunPtr &run, Diagnostics &diagnostics) {
        return analyseIn(run, scope, arguments, diagnostics);
    };
    return std::make_unique<RunLibrary>(shared(std::move(discovery)),
                                        RunLibrary::Options{.runs = runs, .analyse = analyser, .steps = scope.steps});
}

void noteIgnored(const Arguments &arguments, TextList options, std::string_view why, Diagnostics &diagnostics)
{
    for (const std::string_view option : options) {
        if (arguments.has(option))
            diagnostics.note({}, fmt::format("{} is ignored: {}.", option, why));
    }
}

DigestedRuns digestJob(const Arguments &arguments, OutlineDetail detail)
{
    const std::optional<StepRange> steps = arguments.steps();
    const Discovery all = discover(arguments.paths());
    const std::optional<std::string> name = arguments.value("--run");
    const size_t first = name ? findRun(all, *name) : 0;
    Discovery chosen;
    for (size_t i = 0; i < all.runs.size(); ++i) {
        if (i == first || (!name && all.runs[i].folder == all.runs[first].folder))
            chosen.runs.push_back(all.runs[i]);
    }
    const RunSetPtr runs = std::make_shared<const RunSet>(chosen, steps, Task(), detail);
    const auto read =
        std::ranges::find_if(runs->digests(), [](const RunDigest &digest) { return !digest.summary.empty(); });
    if (read == runs->digests().end()) {
        // This throws the reason as the kind of error that it is.
        const Analysis failing(openRun(chosen).run, {.steps = steps});
        throw FileError(runs->warnings().front().file, runs->warnings().front().message);
    }
    const auto run = static_cast<size_t>(read - runs->digests().begin());
    Diagnostics diagnostics = all.diagnostics;
    appendAll(diagnostics, runs->warnings());
    if (const size_t count = runs->jobOf(run).ranks.size(); !name && count < all.runs.size())
        diagnostics.note(
            {}, fmt::format("This is the job of “{}”, with {} of {}. A job is the runs of one folder, if their "
                            "ranks all differ.",
                            read->name, count, counted(all.runs.size(), "run")));
    noteIgnored(arguments, {"--range", "--by", "--block", "--gpu", "--peak-compute", "--peak-bandwidth", "--clock"},
                "it is for one run's tables", diagnostics);
    return {.discovery = all, .runs = runs, .diagnostics = std::move(diagnostics), .first = run};
}

DigestedRuns digestRuns(const Arguments &arguments)
{
    Discovery discovery = discover(arguments.paths());
    const RunSetPtr runs = std::make_shared<const RunSet>(discovery, arguments.steps(), Task(), OutlineDetail::Steps);
    Diagnostics diagnostics = discovery.diagnostics;
    appendAll(diagnostics, runs->warnings());
    noteIgnored(arguments, {"--run", "--range", "--by", "--block"},
                "every run is summarised, each by its own clock and measure", diagnostics);
    noteIgnored(arguments, {"--gpu", "--peak-compute", "--peak-bandwidth", "--clock"}, "it is for one run's tables",
                diagnostics);
    for (const std::string &note : notesOnJobs(*runs))
        diagnostics.note({}, note);
    return {.discovery = std::move(discovery), .runs = runs, .diagnostics = std::move(diagnostics)};
}

void printDiagnostics(const Diagnostics &diagnostics, std::ostream &err)
{
    for (const auto &[severity, file, message] : diagnostics) {
        err << (severity == Severity::Warning ? "warning: " : "note: ");
        if (!file.empty())
            err << printable(file) << ": ";
        err << printable(replaced(message, "\n", " ")) << '\n';
    }
}

std::optional<TableId> comparedTableOf(const Arguments &arguments)
{
    return arguments.chosen<TableId>("--table", {{"blocks", tables::blocks},
                                                 {"layers", tables::layers},
                                                 {"operators", tables::operators},
                                                 {"device-items", tables::deviceItems}});
}

TimeUnit timeUnitOf(const Arguments &arguments)
{
    return static_cast<TimeUnit>(arguments.choice("--unit", {"us", "ms", "s"}).value_or(0));
}

void writeTable(const Table &table, Envelope envelope, const Arguments &arguments, Streams streams,
                std::string_view usualFormat)
{
    // A stacked table starts with the run, the rank and its own first column.
    const bool isStacked = !table.columns.empty() && table.columns.front().spec.id == col::run.id;
    const Query query{.where = arguments.all("--where"),
                      .sort = arguments.value("--sort"),
                      .top = arguments.count("--top"),
                      .columns = arguments.value("--columns"),
                      .namingColumns = isStacked ? 3U : 1U};
    const TextOptions options{.unit = timeUnitOf(arguments),
                              .compact = arguments.has("--compact"),
                              .verbatim = query.columns || envelope.table == sqlKey};
    // Text shows the column that it is sorted by, even if that is no main one.
    Table source = table;
    for (Column &column : source.columns) {
        if (query.sort && column.spec.id.key() == afterLast(*query.sort, "-"))
            column.spec.shown = Shown::Main;
    }
    const Table result = applyQuery(source, query, envelope.diagnostics);
    const std::string format = arguments.value("--format").value_or(std::string(usualFormat));
    if (format != "text")
        noteIgnored(arguments, {"--unit", "--compact"}, "it is for text only", envelope.diagnostics);
    printDiagnostics(envelope.diagnostics, streams.err);
    if (format == "json")
        writeJson(streams.out, result, envelope);
    else if (format == "csv")
        writeCsv(streams.out, result);
    else
        writeText(streams.out, result, options);
}

Names chartNames(const std::vector<ChartSubject> &subjects)
{
    Names names;
    for (const ChartSpec &chart : allCharts()) {
        if (hasElement(subjects, chart.subject))
            names.emplace_back(chart.name);
    }
    return names;
}

const ChartSpec *chosenChart(const Arguments &arguments, const std::vector<ChartSubject> &subjects)
{
    std::vector<std::pair<std::string, const ChartSpec *>> choices;
    for (const ChartSpec &chart : allCharts()) {
        if (hasElement(subjects, chart.subject))
            choices.emplace_back(chart.name, &chart);
    }
    return arguments.chosen("--chart", choices).value_or(nullptr);
}

} // namespace layerscope
