#include "app/commands.h"
#include "core/present/charts/chartdata.h"
#include "core/present/search.h"
#include "core/support/errors.h"
#include "ui/export/chartpictures.h"
#include "ui/export/picturefile.h"
#include "ui/session/savefile.h"
#include "ui/style/text.h"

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

ChartOptions chartOptionsOf(const Arguments &arguments)
{
    return {.measures = arguments.all("--measure")};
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

ExitStatus exportChart(const Arguments &arguments, Streams streams)
{
    // Wrong usage should show before a gigabyte has been read.
    arguments.required("--chart");
    const ChartSpec &chart = *chosenChart(arguments, exportedSubjects());
    pictureFormatOf(fromPath(arguments.required("-o")));
    arguments.size();

    if (chart.subject == ChartSubject::AllRuns) {
        auto [discovery, runs, diagnostics, first] =
            chart.isOfJob ? digestJob(arguments, OutlineDetail::All) : digestRuns(arguments);
        noteWhatChartIgnores(chart, arguments, diagnostics);
        printDiagnostics(diagnostics, streams.err);
        saveChart(chart,
                  {.input = {.runs = runs, .runOfJob = first},
                   .colours = shared(Colours()),
                   .options = chartOptionsOf(arguments)},
                  arguments, filesOf(discovery));
    } else {
        auto [analysis, diagnostics, inputs] = analyseRun(arguments.paths(), arguments);
        noteWhatChartIgnores(chart, arguments, diagnostics);
        printDiagnostics(diagnostics, streams.err);
        const ChartRequest request{.input = {.analysis = analysis, .chosen = selectedBy(arguments, *analysis)},
                                   .colours = std::make_shared<Colours>(analysis->profile()),
                                   .options = chartOptionsOf(arguments)};
        saveChart(chart, request, arguments, inputs);
    }
    return ExitStatus::Done;
}

} // namespace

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

void saveChart(const ChartSpec &chart, ChartRequest request, const Arguments &arguments, const Names &inputs)
{
    const auto qt = startQt(Display::Never);
    const QString file = fromPath(arguments.required("-o"));
    const std::optional<QSize> size = arguments.size();
    if (size)
        request.height = size->height();
    Names untouchable = arguments.paths(); // Also those that turned out to be no profile.
    appendAll(untouchable, inputs);
    try {
        saveFile(file, encode(pictureOf(chart, request), pictureFormatOf(file), size), untouchable);
    } catch (const NothingToDraw &reason) {
        throw FileError(inputs.front(), fmt::format("no {} chart can be drawn. {}", chart.name, reason.what()));
    }
}

Command exportCommand()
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
        .run = exportChart};
}

} // namespace layerscope
