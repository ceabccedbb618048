#include "ui/views/chartview.h"

namespace layerscope {

// Each view's file defines its function. Views that share a place become tabs in this order, ahead of the charts.
// clang-format off
#define LAYERSCOPE_VIEWS(VIEW) \
    VIEW(treeView) \
    VIEW(tableView) \
    VIEW(sourceView) \
    VIEW(fusionView) \
    VIEW(detailsView) \
    VIEW(timelineView) \
    VIEW(diagnosticsView) \
    VIEW(runListView) \
    VIEW(browserView) \
    VIEW(findingsView) \
    VIEW(precisionView) \
    VIEW(factsView) \
    VIEW(graphView) \
    VIEW(graphDetailsView) \
    VIEW(comparedRunsView) \
    VIEW(diffSummaryView) \
    VIEW(diffTableView) \
    VIEW(diffFusionView) \
    VIEW(runsView) \
    VIEW(rankTableView) \
    VIEW(rankHeatmapView) \
    VIEW(collectivesView) \
    VIEW(rankTimelineView) \
    VIEW(schemaView) \
    VIEW(queryExamplesView) \
    VIEW(queryHistoryView) \
    VIEW(queryEditorView) \
    VIEW(queryResultView) \
    VIEW(queryChartView) \
    VIEW(queryDetailsView)
// clang-format on

#define LAYERSCOPE_DECLARE(view) ViewKind view();
#define LAYERSCOPE_LIST(view) view(),

LAYERSCOPE_VIEWS(LAYERSCOPE_DECLARE)

std::vector<ViewKind> allViews()
{
    std::vector<ViewKind> views = {LAYERSCOPE_VIEWS(LAYERSCOPE_LIST)};
    for (const ChartSpec &chart : allCharts()) {
        if (!chart.dock)
            continue;
        // Menus and F6 follow this list, so a chart goes next to its neighbours on the screen.
        const ViewKind kind = chartView(chart, *chart.dock);
        const auto neighbour = std::find_if(views.rbegin(), views.rend(), [&](const ViewKind &other) {
            return other.workspace == kind.workspace && other.place <= kind.place;
        });
        views.insert(neighbour.base(), kind);
    }
    return views;
}

} // namespace layerscope
