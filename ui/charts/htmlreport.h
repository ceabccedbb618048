#pragma once

#include "ui/charts/catalogue.h"

namespace layerscope {

/// One page that needs no other file and runs no script: the summary, findings, charts and the top of each table.
QByteArray htmlReport(const ChartRequest &request, const Diagnostics &diagnostics);

} // namespace layerscope
