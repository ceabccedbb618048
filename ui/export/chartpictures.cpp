#include "ui/export/chartpictures.h"

#include "core/present/captions.h"
#include "core/present/multitext.h"
#include "core/support/unicode.h"
#include "ui/charts/barfigure.h"
#include "ui/charts/chartfigure.h"
#include "ui/fusion/fusionpainter.h"
#include "ui/graph/graphlayout.h"
#include "ui/graph/graphpainter.h"
#include "ui/style/text.h"
#include "ui/timeline/timelinepicture.h"

#include <fmt/format.h>

namespace layerscope {
namespace {

GraphScene sceneThatFits(const GraphChart &chart, const ChartRequest &wanted, const Task &task)
{
    constexpr int cardPitch = 70;
    const std::optional<int> height = wanted.height;
    GraphRequest request{.ignoresBlocks = !wanted.closesBlocks, .centre = chart.centre};
    GraphScene whole = layOutGraph(*chart.analysis, request, task);
    // Shrunk much further, no name could be read.
    if (!height || whole.size.y <= 1.5 * *height)
        return whole;
    request.mostCards = std::max(3, *height / cardPitch);
    return layOutGraph(*chart.analysis, request, task);
}

Picture drawn(const ChartSpec &chart, const ChartRequest &request, const Task &task)
{
    constexpr int frameHeight = 130;
    ChartOptions options = request.options;
    if (request.height)
        options.maxBars = barsThatFit(*request.height - frameHeight);
    ChartData data = chart.build(request.input, options);

    const QString subject = plain(subjectTitle(chart, request.input));
    if (const auto *map = std::get_if<FusionMap>(&data))
        return fusionPicture(*map, request.colours, subject);
    if (const auto *timeline = std::get_if<TimelineChart>(&data))
        return timelinePicture(std::make_shared<TimelineData>(*timeline->analysis, request.colours, task),
                               timeline->span);
    if (const auto *graph = std::get_if<GraphChart>(&data)) {
        const GraphPainter painter{
            .analysis = graph->analysis, .colours = request.colours, .scene = sceneThatFits(*graph, request, task)};
        return painter.picture(subject);
    }
    return toPicture(figureOf(std::move(data), request.colours), subject);
}

/// A page has no tabs to hide a chart behind, so it leaves out those that say nothing about the run.
bool suitsHtmlReport(const ChartSpec &chart, const Analysis &analysis)
{
    return chart.isInHtmlReport && (!chart.dock || !chart.dock->applies || chart.dock->applies(analysis));
}

/// A few lines, each of a length that a picture can hold.
QString linesOf(Names lines, std::string_view noun)
{
    constexpr size_t mostLines = 8;
    constexpr size_t longestLine = 400;
    if (const size_t count = lines.size(); count > mostLines) {
        lines.resize(mostLines - 1);
        lines.push_back(fmt::format("And {} more, which the HTML report has.", counted(count - lines.size(), noun)));
    }
    for (std::string &line : lines)
        line = elideMiddle(replaced(line, "\n", " "), longestLine);
    return plainLines(join(lines, "\n"));
}

/// A picture may be passed on by itself, so it says all that a reader of the comparison must know.
void addRemarks(const MultiComparison &comparison, const Comparison *pair, Picture &picture)
{
    Names notes = notesOf(comparison, pair);
    for (std::string &note : notes)
        note.insert(0, "Note on ");
    if (const std::string scope = scopeNoteOf(comparison); !scope.empty())
        notes.insert(notes.begin(), scope);
    if (!notes.empty())
        picture.subtitle += u'\n' + linesOf(notes, "note");
    Names warnings;
    for (const Diagnostic &diagnostic : allDiagnosticsOf(comparison)) {
        if (diagnostic.severity == Severity::Warning)
            warnings.push_back("Warning: " + diagnostic.message);
    }
    picture.warning = linesOf(warnings, "warning");
}

void addIfDrawable(std::vector<NamedPicture> &pictures, std::string name, const ChartSpec &chart, ChartRequest request,
                   ChartChoice choice, const Task &task)
{
    task.check();
    // The page gives its warnings once, at the top.
    const bool isForPage = choice == ChartChoice::ForHtmlReport;
    request.closesBlocks = isForPage;
    try {
        pictures.push_back({.name = std::move(name),
                            .picture = isForPage ? drawn(chart, request, task) : pictureOf(chart, request, task)});
    } catch (const NothingToDraw &) {
        return; // No run fills every chart.
    }
}

} // namespace

Picture pictureOf(const ChartSpec &chart, const ChartRequest &request, const Task &task)
{
    Picture picture = drawn(chart, request, task);
    if (chart.subject == ChartSubject::Run)
        picture.warning = plain(warningsOf(request.input.analysis->profile().diagnostics));
    else if (chart.subject == ChartSubject::AllRuns)
        picture.warning = plain(warningsOf(request.input.runs->warnings()));
    else if (request.input.multiComparison)
        addRemarks(*request.input.multiComparison,
                   chart.subject == ChartSubject::Comparison ? request.input.comparison.get() : nullptr, picture);
    else
        picture.warning = plain(warningsOf(request.input.comparison->diagnostics));
    return picture;
}

std::vector<NamedPicture> drawableCharts(const ChartRequest &request, ChartChoice choice, const Task &task)
{
    std::vector<NamedPicture> pictures;
    const RunSetPtr &runs = request.input.runs;
    const bool hasJob = runs && runs->jobOf(request.input.runOfJob).ranks.size() > 1;
    for (const ChartSpec &chart : allCharts()) {
        const bool suitsRun = chart.subject == ChartSubject::Run &&
                              (choice == ChartChoice::All || suitsHtmlReport(chart, *request.input.analysis));
        if (suitsRun || (chart.isOfJob && hasJob))
            addIfDrawable(pictures, std::string(chart.name), chart, request, choice, task);
    }
    return pictures;
}

std::vector<NamedPicture> comparisonCharts(const MultiComparisonPtr &comparison,
                                           const std::shared_ptr<const Colours> &colours, ChartChoice choice,
                                           const Task &task)
{
    std::vector<NamedPicture> pictures;
    ChartRequest request{.input = {.multiComparison = comparison}, .colours = colours};
    for (const ChartSpec &chart : allCharts()) {
        if (chart.subject == ChartSubject::MultiComparison)
            addIfDrawable(pictures, fmt::format("{}{}", comparisonPrefix, chart.name), chart, request, choice, task);
    }
    if (choice == ChartChoice::ForHtmlReport)
        request.options.maxBars = 12;
    for (size_t pair = 0; pair < comparison->pairs.size(); ++pair) {
        request.input.comparison = comparison->pairs[pair];
        for (const ChartSpec &chart : allCharts()) {
            const bool isEmpty = chart.name == "fusion" && comparison->rowsOf() != tables::layers;
            if (chart.subject == ChartSubject::Comparison && !isEmpty &&
                (choice == ChartChoice::All || chart.isInHtmlReport))
                addIfDrawable(pictures, fmt::format("{}{}-{}", comparisonPrefix, pair + 2, chart.name), chart, request,
                              choice, task);
        }
    }
    return pictures;
}

} // namespace layerscope
