#pragma once

#include "ui/export/htmlparts.h"

namespace layerscope {

/// The body of a run's page: the verdict, the user's notes, blocks, findings, the top of each table, and charts.
/// With a job, the straggler, the ranks and the collectives come after the verdict.
QString runHtml(const ComparedRun &run, const std::vector<ReportChart> &charts, const RankJob *job = nullptr,
                const Task &task = {});

} // namespace layerscope
