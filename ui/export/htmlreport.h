#pragma once

#include "ui/export/htmlparts.h"

namespace layerscope {

/// The body of a run's page: the verdict, the user's notes, blocks, findings, the top of each table, and charts.
QString runHtml(const ComparedRun &run, const std::vector<ReportChart> &charts, const Task &task = {});

} // namespace layerscope
