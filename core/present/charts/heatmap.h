#pragma once

#include "core/present/charts/chartdata.h"

namespace layerscope {

/// A grid of figures, each drawn the darker the greater it is.
struct HeatmapData {
    struct Row {
        std::string label;
        Refs subjects;
        /// One for each column.
        std::vector<Number> values;
        /// It stands to the right of the cells.
        std::string remark;
        /// Its label is bold, and drawn even where the rows are too many for labels.
        bool standsOut = false;
    };

    std::string title;
    std::string subtitle;
    Unit unit;
    Names columns = {};
    std::string remarkHeading = {};
    std::vector<Row> rows = {};
};

/// The layers' columns that have a figure for each of several cores.
std::vector<ColumnSpec> perCoreColumns(const Analysis &analysis);
/// The greatest layers by core. `measure` is the key of such a column or of its sum; empty for cycles. Throws
/// NothingToDraw.
HeatmapData coreHeatmap(const Analysis &analysis, std::string_view measure, size_t maxRows);

} // namespace layerscope
