#include "ui/charts/catalogue.h"

#include "core/analysis/distributions.h"
#include "core/analysis/ranking.h"
#include "ui/charts/barfigure.h"
#include "ui/charts/plotfigure.h"
#include "ui/charts/treemapfigure.h"
#include "ui/graph/graphlayout.h"
#include "ui/graph/graphpainter.h"
#include "ui/text.h"
#include "ui/timeline/timelinepainter.h"
#include "ui/widgets/fusionpainter.h"

#include <QDir>

namespace layerscope {
namespace {

QString runName(const ChartRequest &request)
{
    return plain(request.analysis->profile().name + scopeText(request.analysis->scope()));
}

Picture bars(const ChartRequest &request, BarData data)
{
    return toPicture(barFigure(std::move(data), *request.colours), runName(request));
}

size_t barCount(const ChartRequest &request)
{
    constexpr int frameHeight = 130;
    return request.height ? barsThatFit(*request.height - frameHeight) : 25;
}

Picture plot(const ChartRequest &request, PlotData data)
{
    return toPicture(plotFigure(std::move(data), *request.colours), runName(request));
}

BarOptions barOptions(const ChartRequest &request)
{
    return {.measure = request.measures.empty() ? "" : request.measures.front(), .maxBars = barCount(request)};
}

Picture graphPicture(const ChartRequest &request)
{
    const Refs centre = chosenOrCostliest(*request.analysis, request.subjects);
    GraphScene scene = layOutGraph(*request.analysis, centre, {});
    // Shrunk much further, no name could be read.
    constexpr int cardPitch = 70;
    if (request.height && scene.size.y > 1.5 * *request.height)
        scene = layOutGraph(*request.analysis, centre, {}, std::max(3, *request.height / cardPitch));
    return GraphPainter{request.analysis, request.colours, std::move(scene)}.picture(runName(request));
}

Picture scatterPicture(const ChartRequest &request)
{
    if (request.measures.size() != 2)
        throw NothingToDraw("Name its two columns: --measure X --measure Y.");
    return plot(request, scatterPlot(*request.analysis, request.measures[0], request.measures[1]));
}

Highlight focusOf(const ChartRequest &request)
{
    return {request.analysis->sharedProfile(), chosenOrCostliest(*request.analysis, request.subjects)};
}

} // namespace

const std::vector<ChartKind> &allCharts()
{
    using Request = const ChartRequest &;
    static const std::vector<ChartKind> charts = {
        {"layers", [](Request r) { return bars(r, layerBars(*r.analysis, barOptions(r))); }},
        {"types", [](Request r) { return bars(r, rollUp(*r.analysis, col::type.id, barOptions(r))); }},
        {"precision", [](Request r) { return bars(r, rollUp(*r.analysis, col::precision.id, barOptions(r))); }},
        {"treemap", [](Request r) { return toPicture(treemapFigure(r.analysis, r.colours), runName(r)); }},
        {"roofline", [](Request r) { return plot(r, rooflinePlot(*r.analysis, r.peaks)); }},
        {"scatter", scatterPicture},
        {"steps", [](Request r) { return toPicture(sequenceFigure(stepBars(*r.analysis), *r.colours), runName(r)); }},
        {"step-histogram", [](Request r) { return bars(r, rowHistogram(*r.analysis, TableId::Steps, {})); }},
        {"calls", [](Request r) { return bars(r, callHistogram(*r.analysis, focusOf(r))); }},
        {"memory", [](Request r) { return plot(r, memoryPlot(*r.analysis)); }},
        {"fusion",
         [](Request r) { return fusionPicture(fusionMapOf(*r.analysis, focusOf(r)), r.colours, runName(r)); }},
        {"timeline",
         [](Request r) {
             return timelinePicture(std::make_shared<TimelineData>(r.analysis->sharedProfile(), r.colours),
                                    spanOf(r.analysis->profile(), r.analysis->scope()));
         }},
        {"graph", graphPicture},
    };
    return charts;
}

std::vector<std::pair<std::string_view, Picture>> drawableCharts(const ChartRequest &request)
{
    std::vector<std::pair<std::string_view, Picture>> pictures;
    for (const ChartKind &chart : allCharts())
        canDraw([&] { pictures.emplace_back(chart.name, chart.make(request)); });
    return pictures;
}

size_t saveAllCharts(const ChartRequest &request, const QString &folder)
{
    const auto pictures = drawableCharts(request);
    for (const auto &[name, picture] : pictures) {
        for (const QString &ending : {u".png"_s, u".svg"_s}) {
            const QString file = QDir(folder).filePath(plain(name) + ending);
            saveFile(file, encode(picture, pictureFormatOf(file)), request.analysis->profile().files);
        }
    }
    return pictures.size();
}

} // namespace layerscope
