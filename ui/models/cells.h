#pragma once

#include "core/table/table.h"
#include "ui/style/colours.h"

#include <QVariant>

// How a cell of a core table looks, for the table model and the tree model alike.
namespace layerscope {

enum CellRole : uint16_t {
    /// 0 to 1 for a cell that is drawn as a bar.
    BarRole = Qt::UserRole + 1,
    BarColourRole,
    /// BarParts, for a bar of several colours.
    BarPartsRole,
    /// The column's id, from headerData().
    ColumnIdRole,
    ShownAtFirstRole,
};

struct BarPart {
    /// Of the whole bar.
    double share = 0;
    QColor colour;
    /// It is counted elsewhere.
    bool isHatched = false;
};
using BarParts = std::vector<BarPart>;

QVariant cellData(const Table &table, size_t row, size_t column, int role, const Colours &colours);
QVariant headingData(const Table &table, size_t column, int role);

/// What clicking a heading sorts by.
CellReader sortKey(const Column &column);

} // namespace layerscope
