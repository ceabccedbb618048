#pragma once

#include "core/analysis/tree/tree.h"
#include "ui/models/cells.h"
#include "ui/models/tablemodel.h"

namespace layerscope {

/// A tree in the order in which it is shown. Building one is the slow part, and needs no GUI thread.
struct ArrangedTree {
    /// With no column to sort by, entries stay in execution order.
    static ArrangedTree of(const AnalysisPtr &analysis, std::shared_ptr<const Colours> colours,
                           const TreeOptions &options, const std::string &sortColumn, bool descending,
                           const Task &task = {});

    AnalysisPtr analysis;
    Tree tree;
    /// Row n is entry n.
    TableSource source;
    Rows roots;
    std::vector<Rows> children;
    /// Each entry's place among its siblings, so that parent() needs no search.
    Rows places;
};

/// The merged layer, operator and device-item tree. An index's internal id is its entry.
class TreeModel : public QAbstractItemModel
{
    Q_OBJECT
public:
    using QAbstractItemModel::QAbstractItemModel;

    void setTree(ArrangedTree tree);
    /// That of the tree, which may lag behind the document's.
    const AnalysisPtr &analysis() const { return m_arranged.analysis; }
    const Tree &tree() const { return m_arranged.tree; }
    const Table &table() const { return m_arranged.source.table; }
    QModelIndex indexOf(uint32_t entry, int column = 0) const;
    static uint32_t entryOf(const QModelIndex &index) { return static_cast<uint32_t>(index.internalId()); }

    QModelIndex index(int row, int column, const QModelIndex &parent = {}) const override;
    QModelIndex parent(const QModelIndex &child) const override;
    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    const Rows &childrenOf(const QModelIndex &parent) const;
    QColor colourOf(uint32_t entry) const;
    QColor barColourOf(uint32_t entry) const;
    BarParts barPartsOf(uint32_t entry) const;
    /// What differs from a table's cell in the layout by blocks; invalid where nothing does.
    QVariant blockData(uint32_t entry, ColumnId column, int role) const;

    ArrangedTree m_arranged;
};

} // namespace layerscope
