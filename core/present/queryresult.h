#pragma once

#include "core/present/charts/plots.h"
#include "core/runs/sql/sql.h"

namespace layerscope {

/// A query's rows, with what each stands for in the open run.
struct LinkedResult {
    Table table;
    /// The column that the rows select by. Empty if none names anything.
    std::string selectsBy = {};
    /// The one that names each row's run, if the query is over several.
    std::optional<size_t> runColumn = {};
    /// It has ids of events, but does not say of which run.
    bool lacksRun = false;
};

/// A row stands for the event whose `id` it has; otherwise for the first operator, device item, layer, block or step
/// that it names. Over several runs, only the rows of the open run stand for anything.
LinkedResult linkResult(const SqlResult &result, const Analysis &open, bool isOfSeveralRuns, const Task &task);

/// All that the reader of a result must know: of the runs, of the query, and which ranks are missing.
Diagnostics diagnosticsOf(const SqlResult &result, const RunLibrary &runs);

/// The column that best tells the rows apart, other than that one. None if all others hold amounts.
std::optional<size_t> likelyLabels(const Table &result, size_t values);
/// The column most worth drawing: an amount that the rows are ordered by, or else the first that is no mere count.
/// None if no column holds numbers.
std::optional<size_t> likelyValues(const Table &result);

/// One of a result's columns against another, by their places. Both throw NothingToDraw.
BarData resultBars(const Table &result, size_t labels, size_t values, size_t maxBars);
PlotData resultPlot(const Table &result, size_t x, size_t y);

} // namespace layerscope
