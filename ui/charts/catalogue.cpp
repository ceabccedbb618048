#include "ui/charts/catalogue.h"

#include "core/analysis/ranking.h"
#include "ui/charts/barfigure.h"
#include "ui/text.h"
#include "ui/timeline/timelinepainter.h"
#include "ui/widgets/fusionpainter.h"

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

Highlight focusOf(const ChartRequest &request)
{
    return {request.analysis->sharedProfile(),
            request.subjects.empty() ? costliest(*request.analysis) : request.subjects};
}

} // namespace

const std::vector<ChartKind> &allCharts()
{
    using Request = const ChartRequest &;
    static const std::vector<ChartKind> charts = {
        {"layers", [](Request r) { return bars(r, layerBars(*r.analysis, {.maxBars = barCount(r)})); }},
        {"fusion",
         [](Request r) { return fusionPicture(fusionMapOf(*r.analysis, focusOf(r)), r.colours, runName(r)); }},
        {"timeline",
         [](Request r) {
             return timelinePicture(std::make_shared<TimelineData>(r.analysis->sharedProfile(), r.colours),
                                    spanOf(r.analysis->profile(), r.analysis->scope()));
         }},
    };
    return charts;
}

} // namespace layerscope
