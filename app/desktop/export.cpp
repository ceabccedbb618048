#include "app/desktop/desktop.h"
#include "core/present/search.h"
#include "core/support/errors.h"

#include <fmt/format.h>

namespace layerscope {
namespace {

std::vector<ChartSubject> exportedSubjects()
{
    return {ChartSubject::Run, ChartSubject::AllRuns};
}

Refs selectedBy(const Arguments &arguments, const Analysis &analysis)
{
    const auto name = arguments.value("--select");
    if (!name)
        return {};
    const SearchResult found = search(analysis, *name, SIZE_MAX);
    if (found.hits.empty())
        throw UsageError("nothing in this run has the name or uid “" + *name + "”");
    // These charts are drawn around one layer, so a block is taken only if nothing else has the name.
    const auto notBlock = std::ranges::find_if(found.hits, [](const SearchHit &hit) { return !hit.subject.block(); });
    return {(notBlock == found.hits.end() ? found.hits.front() : *notBlock).subject};
}

void noteWhatChartIgnores(const ChartSpec &chart, const Arguments &arguments, Diagnostics &diagnostics)
{
    const std::string why = fmt::format("the chart `{}` has no use for it", chart.name);
    if (!chart.takesMeasure)
        noteIgnored(arguments, {"--measure"}, why, diagnostics);
    if (!chart.takesSelection)
        noteIgnored(arguments, {"--select"}, why, diagnostics);
    if (!chart.takesPeaks)
        noteIgnored(arguments, {"--gpu", "--peak-compute", "--peak-bandwidth"}, why, diagnostics);
}

ExitStatus exportChart(const Drawing &drawing, const Arguments &arguments, Streams streams)
{
    // Wrong usage should show before a gigabyte has been read.
    arguments.required("--chart");
    const ChartSpec &chart = *chosenChart(arguments, exportedSubjects());
    drawing.checkPicture(arguments.required("-o"));
    arguments.size();

    if (chart.subject == ChartSubject::AllRuns) {
        auto [discovery, runs, diagnostics, first] =
            chart.isOfJob ? digestJob(arguments, OutlineDetail::All) : digestRuns(arguments);
        noteWhatChartIgnores(chart, arguments, diagnostics);
        printDiagnostics(diagnostics, streams.err);
        drawing.saveChart(chart, {.runs = runs, .runOfJob = first}, arguments, filesOf(discovery));
    } else {
        auto [analysis, diagnostics, inputs] = analyseRun(arguments.paths(), arguments);
        noteWhatChartIgnores(chart, arguments, diagnostics);
        printDiagnostics(diagnostics, streams.err);
        drawing.saveChart(chart, {.analysis = analysis, .chosen = selectedBy(arguments, *analysis)}, arguments, inputs);
    }
    return ExitStatus::Done;
}

} // namespace

Command exportCommand(const Drawing &drawing)
{
    return {
        .name = "export",
        .operands = "PATH... --chart CHART -o FILE",
        .summary = "Draw a chart, with no display.",
        .options = withRunOptions({
            {"--chart", "CHART", inTwoLines(chartNames(exportedSubjects()))},
            {"-o", "FILE", "a .png, .svg or .pdf"},
            {"--size", "WxH", "in pixels; by default what suits the chart, doubled for PNG"},
            {"--select", "NAME", "the layer, origin or uid to draw around; by default the costliest"},
            {"--measure", "COLUMN", "what layers, types, precision or cores shows, also `count`; twice for scatter"},
        }),
        .run = std::bind_front(exportChart, std::cref(drawing))};
}

} // namespace layerscope
