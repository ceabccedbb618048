#include "app/cli/commands.h"
#include "core/io/outputfile.h"
#include "core/present/comparisontext.h"
#include "core/present/multitext.h"
#include "core/present/whytext.h"
#include "core/readers/openedrun.h"
#include "core/runs/projectfile.h"
#include "core/support/errors.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <sstream>

namespace layerscope {

namespace {

/// The runs to compare, as a project, so that a saved one and a list of paths go the same way.
struct Gathered {
    Project project;
    std::map<EntryId, FoundRun> found = {};
};

/// Each path is one run. A path by itself is all the runs in it.
Gathered gatherPaths(const Arguments &arguments)
{
    Gathered all;
    const std::optional<std::string> name = arguments.value("--run");
    const auto add = [&](const FoundRun &found, const std::string &path) {
        Entry entry = Entry::of(found, {path});
        entry.id = EntryId(all.project.entries.size());
        entry.isCompared = true;
        all.found[entry.id] = found;
        all.project.entries.push_back(std::move(entry));
    };
    for (const std::string &path : arguments.paths()) {
        const auto discovery = shared(discover({path}));
        if (arguments.paths().size() == 1) {
            for (size_t i = 0; i < discovery->runs.size(); ++i) {
                if (!discovery->runs[i].servesAnother)
                    add({.discovery = discovery, .index = i}, path);
            }
            continue;
        }
        OpenedRun opened = name ? openRun(*discovery, findRun(*discovery, *name)) : openRun(*discovery);
        if (!name && discovery->runs.size() > 1)
            opened.diagnostics.note(path,
                                    fmt::format("This is the first of {} there, “{}”. --run chooses another.",
                                                counted(discovery->runs.size(), "run"), opened.run->profile.info.name));
        add({discovery, opened.index, opened.run, opened.diagnostics}, path);
    }
    all.project.baseline = EntryId(0);
    return all;
}

Gathered gather(const Arguments &arguments)
{
    const Names &paths = arguments.paths();
    Gathered all = paths.size() == 1 && isNamedAsProject(paths.front())
                       ? Gathered{.project = readProject(paths.front())}
                       : gatherPaths(arguments);
    Project &project = all.project;
    // A project in which no runs are marked compares them all.
    if (project.compared().empty() && !project.entries.empty()) {
        if (!project.find(project.baseline))
            project.baseline = project.entries.front().id;
        for (Entry &entry : project.entries)
            entry.isCompared = true;
    }
    const std::vector<EntryId> ids = project.compared();
    if (ids.empty())
        throw UsageError("name two profiles or more, a folder that holds them, or a project");
    const Names labels = arguments.all("--label");
    if (!labels.empty() && labels.size() != ids.size())
        throw UsageError(fmt::format("give one --label for each of the {}", counted(ids.size(), "run")));
    for (size_t i = 0; i < labels.size(); ++i)
        project.find(ids[i])->label = validUtf8(labels[i]);
    return all;
}

/// What the options leave open comes from the project, as the window has it.
Scope scopeFor(const Run &run, const Project &project, const Arguments &arguments)
{
    Scope scope = scopeOf(arguments);
    appendAll(scope.groups, project.groups);
    scope.device = arguments.device(lookUp(project.devices, deviceKeyOf(run)).value_or(DeviceSettings()));
    const bool hasSteps = !run.profile.costModel.lacksCalls() && !run.profile.timeline.steps.empty();
    if (scope.isWhole() && hasSteps && hasElement(project.compared(), project.view.shown))
        scope.steps = project.find(project.view.shown)->scope.steps;
    return scope;
}

MultiComparisonPtr compareRuns(const Arguments &arguments, Names &inputs)
{
    auto [project, known] = gather(arguments);
    std::vector<AnalysedEntry> runs;
    for (const EntryId id : project.compared()) {
        const Entry &entry = *project.find(id);
        FoundRun found = loadAt(entry.location, {}, known[id]);
        if (!entry.fingerprint.empty() && entry.fingerprint != fingerprintOf(found.source(), {}))
            found.diagnostics.push_back(changeWarning(entry));
        const AnalysisPtr analysis =
            analyseIn(found.run, scopeFor(*found.run, project, arguments), arguments, found.diagnostics);
        runs.push_back({.id = id, .analysis = analysis, .diagnostics = found.diagnostics});
        appendAll(inputs, filesOf(*found.discovery));
    }
    ComparisonRequest request = requestOf(project, runs);
    request.table = comparedTableOf(arguments);
    request.measure = arguments.has("--by") ? Measure::Chosen : Measure::OfTable;
    return compareAll(std::move(request));
}

void writePage(const Drawing &drawing, const MultiComparisonPtr &comparison, const Arguments &arguments,
               Streams streams)
{
    Diagnostics diagnostics = allDiagnosticsOf(*comparison);
    noteIgnored(arguments, {"--columns", "--where", "--sort", "--top", "--compact", "--unit"},
                "the page has its own tables", diagnostics);
    printDiagnostics(diagnostics, streams.err);
    streams.out << drawing.pageOf(comparison);
}

void writeHeadline(const MultiComparison &comparison, std::ostream &out)
{
    const std::vector<Standing> standings = standingsOf(comparison);
    out << "By " << basisOf(comparison) << ":\n";
    for (size_t run = 0; run < standings.size(); ++run)
        out << fmt::format("{:>3}  {}: {}, {}\n", run + 1, printable(comparison.run(run).label), standings[run].figure,
                           inSentence(standings[run].verdict));
    for (const std::string &note : notesOf(comparison))
        out << "Note on " << printable(replaced(note, "\n", " ")) << '\n';
    if (const std::string scope = scopeNoteOf(comparison); !scope.empty())
        out << printable(scope) << '\n';
    out << '\n'
        << costLabelOf(*comparison.pairs.front())
        << (comparison.unit() == Unit::Micros ? ", in microseconds unless --unit says otherwise" : "") << ":\n";
}

/// As --format says, or failing that the name of the file.
std::string formatOf(const Arguments &arguments)
{
    const Names formats = {"text", "csv", "json", "html"};
    if (const auto chosen = arguments.choice("--format", formats))
        return formats[*chosen];
    const std::string suffix = lowerCase(afterLast(arguments.value("-o").value_or(""), "."));
    return hasElement(formats, suffix) ? suffix : formats.front();
}

ExitStatus compareCommandLine(const Drawing &drawing, const Arguments &arguments, Streams streams)
{
    // Wrong usage should show before a gigabyte has been read.
    const std::string format = formatOf(arguments);
    comparedTableOf(arguments);
    scopeOf(arguments);
    const ChartSpec *chart = chosenChart(arguments, {ChartSubject::MultiComparison});
    if (!chart && endsWithAny(lowerCase(arguments.value("-o").value_or("")), {".png", ".svg", ".pdf"}))
        chart = &chartCalled("types", ChartSubject::MultiComparison);
    if (chart)
        drawing.checkPicture(arguments.required("-o"));
    if (format == "html")
        drawing.checkPage();

    Names inputs;
    const MultiComparisonPtr comparison = compareRuns(arguments, inputs);
    if (chart)
        drawing.saveChart(*chart, {.multiComparison = comparison}, arguments, inputs);
    const bool writesFile = arguments.has("-o") && !chart;
    std::ostringstream forFile;
    const Streams result{.out = writesFile ? forFile : streams.out, .err = streams.err};
    if (format == "html") {
        writePage(drawing, comparison, arguments, result);
    } else {
        if (format == "text")
            writeHeadline(*comparison, result.out);
        const RunInfo &info = comparison->run(0).analysis->profile().info;
        writeTable(costsTable(*comparison),
                   {.format = info.format,
                    .run = info.name,
                    .table = "compare",
                    .diagnostics = allDiagnosticsOf(*comparison),
                    .records = {{"totals", totalsTable(*comparison)}}},
                   arguments, result, format);
    }
    appendAll(inputs, arguments.paths());
    if (writesFile)
        writeFile(arguments.required("-o"), forFile.view(), inputs);
    return ExitStatus::Done;
}

} // namespace

Command compareCommand(const Drawing &drawing)
{
    std::vector<OptionSpec> options = {
        {"--table", "TABLE", "blocks, layers, operators or device-items; by default what suits all runs"},
        {"--format", "FORMAT", "text, csv, json, or html (one page with charts); by default as -o ends"},
        {"-o", "FILE", "write into this file; a .png, .svg or .pdf gets a chart"},
        {"--chart", "CHART",
         "bars stacked by " + join(chartNames({ChartSubject::MultiComparison}), ", ") + "; by default types"},
        {"--label", "TEXT", "what to call a run; give one for each, in their order"},
    };
    appendAll(options, queryOptions());
    return {.name = "compare",
            .operands = "PATH...",
            .summary = "Compare two runs or more with the first, or a project's.",
            .options = withRunOptions(std::move(options)),
            .run = std::bind_front(compareCommandLine, std::cref(drawing))};
}

} // namespace layerscope
