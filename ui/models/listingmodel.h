#pragma once

#include "core/present/listing.h"

#include <QAbstractTableModel>

namespace layerscope {

/// An annotated source file, a line a row.
class ListingModel : public QAbstractTableModel
{
    Q_OBJECT
public:
    enum Column : uint8_t { Cost, Counts, Modules, LineNumber, Text, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;
    void setListing(Listing listing);
    const Listing &listing() const { return m_listing; }
    const Listing::Line &lineAt(int row) const { return m_rows[row]->second; }

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    Listing m_listing;
    std::vector<const std::pair<const int64_t, Listing::Line> *> m_rows;
};

} // namespace layerscope
