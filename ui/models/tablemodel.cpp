#include "ui/models/tablemodel.h"

#include "ui/models/cells.h"
#include "ui/session/job.h"

namespace layerscope {

void letGoOf(TableSource source)
{
    if (Job::forRows(source.table.rowCount) == Job::Where::Background)
        releaseInBackground(shared(std::move(source)));
}

void TableModel::setTable(TableSource source, std::shared_ptr<const Rows> rows)
{
    beginResetModel();
    letGoOf(std::exchange(m_source, std::move(source)));
    m_rows = std::move(rows);
    endResetModel();
}

int TableModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows->size());
}

int TableModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_source.table.columns.size());
}

QVariant TableModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const QVariant value = cellData(m_source.table, (*m_rows)[index.row()], index.column(), role, *m_source.colours);
    return role == BarRole && value.isValid() ? value.toDouble() * 100 / m_source.fullBar : value;
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal ? headingData(m_source.table, section, role) : QVariant();
}

} // namespace layerscope
