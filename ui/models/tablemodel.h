#pragma once

#include "core/support/containers.h"
#include "core/table/table.h"
#include "ui/style/colours.h"

#include <QAbstractTableModel>

namespace layerscope {

/// A core table, and all that its cells point into.
struct TableSource {
    std::shared_ptr<const void> owner = {};
    std::shared_ptr<const Colours> colours = std::make_shared<Colours>();
    Table table = {};
    /// The share that fills a bar. Against 100%, the bars of a few hundred layers would all be slivers.
    double fullBar = 100;
};

/// It may be the last to hold its cells, and freeing those of a large table would stall the window.
void letGoOf(TableSource source);

/// Shows the given rows of a table in the given order. Sorting and filtering make such a list, off this thread.
class TableModel : public QAbstractTableModel
{
    Q_OBJECT
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setTable(TableSource source, std::shared_ptr<const Rows> rows);
    const TableSource &source() const { return m_source; }
    const std::shared_ptr<const Rows> &rows() const { return m_rows; }

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    TableSource m_source;
    std::shared_ptr<const Rows> m_rows = shared(Rows());
};

} // namespace layerscope
