#include "ui/export/chartpictures.h"

#include "core/present/captions.h"
#include "ui/charts/barfigure.h"
#include "ui/charts/chartfigure.h"
#include "ui/fusion/fusionpainter.h"
#include "ui/graph/graphlayout.h"
#include "ui/graph/graphpainter.h"
#include "ui/style/text.h"
#include "ui/timeline/timelinepicture.h"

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

} // namespace

Picture pictureOf(const ChartSpec &chart, const ChartRequest &request, const Task &task)
{
    Picture picture = drawn(chart, request, task);
    if (chart.subject == ChartSubject::Run)
        picture.warning = plain(warningsOf(request.input.analysis->profile().diagnostics));
    else if (chart.subject == ChartSubject::Comparison)
        picture.warning = plain(warningsOf(request.input.comparison->diagnostics));
    return picture;
}

std::vector<NamedPicture> drawableCharts(const ChartRequest &request, ChartChoice choice, const Task &task)
{
    std::vector<NamedPicture> pictures;
    ChartRequest forPage = request;
    forPage.closesBlocks = true;
    for (const ChartSpec &chart : allCharts()) {
        task.check();
        if (chart.subject != ChartSubject::Run ||
            (choice == ChartChoice::ForHtmlReport && !suitsHtmlReport(chart, *request.input.analysis)))
            continue;
        try {
            // The page gives its warnings once, at the top.
            const bool isForPage = choice == ChartChoice::ForHtmlReport;
            pictures.push_back({.name = chart.name,
                                .picture = isForPage ? drawn(chart, forPage, task) : pictureOf(chart, request, task)});
        } catch (const NothingToDraw &) {
            continue; // No run fills every chart.
        }
    }
    return pictures;
}

} // namespace layerscope
