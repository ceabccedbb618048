#include "ui/views/view.h"

namespace layerscope {

// Each view's file defines its function. Views that share a place become tabs in this order.
#define LAYERSCOPE_VIEWS(VIEW)                                                                                         \
    VIEW(treeView)                                                                                                     \
    VIEW(tableView)                                                                                                    \
    VIEW(fusionView)                                                                                                   \
    VIEW(detailsView)                                                                                                  \
    VIEW(timelineView)                                                                                                 \
    VIEW(diagnosticsView)                                                                                              \
    VIEW(browserView)                                                                                                  \
    VIEW(layerChartView)

#define LAYERSCOPE_DECLARE(view) ViewKind view();
#define LAYERSCOPE_LIST(view) view(),

LAYERSCOPE_VIEWS(LAYERSCOPE_DECLARE)

std::vector<ViewKind> allViews()
{
    return {LAYERSCOPE_VIEWS(LAYERSCOPE_LIST)};
}

} // namespace layerscope
