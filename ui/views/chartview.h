#pragma once

#include "ui/views/viewkind.h"

namespace layerscope {

/// The dock of a chart of the catalogue. One class serves them all.
ViewKind chartView(const ChartSpec &chart, const ChartDock &dock);

} // namespace layerscope
