#include "ui/charts/chartfigure.h"

#include "core/support/errors.h"
#include "ui/charts/barfigure.h"
#include "ui/charts/heatmapfigure.h"
#include "ui/charts/iciclefigure.h"
#include "ui/charts/plotfigure.h"
#include "ui/charts/ranktimelinefigure.h"
#include "ui/charts/treemapfigure.h"

namespace layerscope {

FigurePtr figureOf(ChartData data, const std::shared_ptr<const Colours> &colours)
{
    if (auto *bars = std::get_if<BarData>(&data))
        return barFigure(std::move(*bars), *colours);
    if (auto *plot = std::get_if<PlotData>(&data))
        return plotFigure(std::move(*plot), *colours);
    if (auto *heatmap = std::get_if<HeatmapData>(&data))
        return heatmapFigure(std::move(*heatmap));
    if (auto *icicle = std::get_if<IcicleData>(&data))
        return icicleFigure(std::move(*icicle));
    if (auto *ranks = std::get_if<RankTimeline>(&data))
        return std::make_shared<RankTimelineFigure>(std::move(*ranks));
    LAYERSCOPE_ASSERT(std::holds_alternative<TreemapData>(data));
    return treemapFigure(std::get<TreemapData>(std::move(data)), colours);
}

} // namespace layerscope
