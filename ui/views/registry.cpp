#include "ui/views/view.h"

namespace layerscope {

// Each view's file defines its function. Views that share a place become tabs in this order.
// clang-format off
#define LAYERSCOPE_VIEWS(VIEW) \
    VIEW(treeView) \
    VIEW(tableView) \
    VIEW(sourceView) \
    VIEW(fusionView) \
    VIEW(detailsView) \
    VIEW(timelineView) \
    VIEW(diagnosticsView) \
    VIEW(browserView) \
    VIEW(findingsView) \
    VIEW(factsView) \
    VIEW(layerChartView) \
    VIEW(treemapView) \
    VIEW(typesView) \
    VIEW(precisionView) \
    VIEW(memoryView) \
    VIEW(graphView) \
    VIEW(rooflineView) \
    VIEW(scatterView) \
    VIEW(stepsView) \
    VIEW(distributionView) \
    VIEW(diffSummaryView) \
    VIEW(diffTableView) \
    VIEW(diffChangesView) \
    VIEW(diffFusionView) \
    VIEW(diffTypesView) \
    VIEW(diffPrecisionView) \
    VIEW(runsView)
// clang-format on

#define LAYERSCOPE_DECLARE(view) ViewKind view();
#define LAYERSCOPE_LIST(view) view(),

LAYERSCOPE_VIEWS(LAYERSCOPE_DECLARE)

std::vector<ViewKind> allViews()
{
    return {LAYERSCOPE_VIEWS(LAYERSCOPE_LIST)};
}

} // namespace layerscope
