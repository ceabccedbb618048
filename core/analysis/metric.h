#pragma once

#include "core/table/columns.h"

namespace layerscope {

/// A measure that can rank every view, and the columns that hold it.
struct Metric {
    /// As `--by` takes it. It is a promise to scripts, whereas the label may be reworded.
    std::string_view key;
    std::string_view label;
    Unit unit;
    /// Columns whose rows add up to the whole; a table is ranked by the first that it has.
    std::vector<ColumnId> own;
    /// The tree's column with a node's children included. Without one, the layers' own costs are rolled up.
    ColumnId inclusive = {};
    /// The column for device items; none where they have no part in this measure.
    ColumnId ofItems = {};
    /// A count of one step, however many are in scope.
    bool isOfOneStep = false;

    static Metric hostTime();
    static Metric deviceTime();
    /// Each layer's time on whichever processor ran it.
    static Metric layerTime(const ColumnSpec &column = col::total);
    /// A column that layers and device items both have.
    static Metric of(std::string_view key, std::string_view label, const ColumnSpec &column);
};

} // namespace layerscope
