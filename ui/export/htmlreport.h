#pragma once

#include "core/analysis/analysis.h"
#include "ui/export/chartpictures.h"

namespace layerscope {

/// A chart, ready to go into the page.
struct ReportChart {
    std::string_view name;
    QByteArray svg;
    int height;
};

/// Paints the picture, so mind its `paintsOnGuiThread`.
ReportChart toReportChart(const NamedPicture &chart);

/// One page that needs no other file and runs no script: the verdict, blocks, findings, the top of each table, and
/// charts.
QByteArray htmlReport(const Analysis &analysis, const Diagnostics &diagnostics, const std::vector<ReportChart> &charts,
                      const Task &task = {});

} // namespace layerscope
