#include "ui/models/treemodel.h"

#include "core/present/showntables.h"
#include "core/table/query.h"
#include "ui/models/cells.h"

#include <QFont>

namespace layerscope {

ArrangedTree ArrangedTree::of(const AnalysisPtr &analysis, std::shared_ptr<const Colours> colours,
                              const TreeOptions &options, const std::string &sortColumn, bool descending,
                              const Task &task)
{
    ArrangedTree arranged;
    arranged.tree = buildTree(*analysis, options);
    arranged.source = {.owner = analysis, .colours = std::move(colours), .table = withShares(arranged.tree)};
    const Table &table = arranged.source.table;
    Rows order = table.allRows();
    if (const Column *column = table.findByKey(sortColumn))
        sortRows(order, sortKey(*column), descending, task);
    arranged.children.resize(order.size());
    arranged.places.resize(order.size());
    for (const uint32_t entry : order) {
        const uint32_t parent = arranged.tree[entry].parent;
        Rows &siblings = parent == Tree::noParent ? arranged.roots : arranged.children[parent];
        arranged.places[entry] = static_cast<uint32_t>(siblings.size());
        siblings.push_back(entry);
    }
    return arranged;
}

void TreeModel::setTree(ArrangedTree tree)
{
    beginResetModel();
    m_arranged = std::move(tree);
    endResetModel();
}

QModelIndex TreeModel::indexOf(uint32_t entry, int column) const
{
    if (entry == Tree::noParent)
        return {};
    return createIndex(static_cast<int>(m_arranged.places[entry]), column, entry);
}

const Rows &TreeModel::childrenOf(const QModelIndex &parent) const
{
    return parent.isValid() ? m_arranged.children[entryOf(parent)] : m_arranged.roots;
}

QModelIndex TreeModel::index(int row, int column, const QModelIndex &parent) const
{
    return hasIndex(row, column, parent) ? createIndex(row, column, childrenOf(parent)[row]) : QModelIndex();
}

QModelIndex TreeModel::parent(const QModelIndex &child) const
{
    return child.isValid() ? indexOf(tree()[entryOf(child)].parent) : QModelIndex();
}

int TreeModel::rowCount(const QModelIndex &parent) const
{
    return parent.column() > 0 ? 0 : static_cast<int>(childrenOf(parent).size());
}

int TreeModel::columnCount(const QModelIndex &) const
{
    return static_cast<int>(table().columns.size());
}

QColor TreeModel::colourOf(uint32_t entry) const
{
    const NodeId node = tree()[entry].node;
    return node ? m_arranged.source.colours->ofNode(node) : Colours::neutral();
}

QColor TreeModel::barColourOf(uint32_t entry) const
{
    // The group of one type's layers has that type's colour.
    const Tree::Entry &group = tree()[entry];
    const bool isOfOneType = group.kind == NodeKind::Group &&
                             colourOf(group.children.front()) == colourOf(group.children.back()) &&
                             table().text(col::type, group.children.front()) == group.name;
    return colourOf(isOfOneType ? group.children.front() : entry);
}

QVariant TreeModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const Tree::Entry &entry = tree()[entryOf(index)];
    if (role == Qt::FontRole && index.column() == 0 && entry.kind == NodeKind::DeviceItem) {
        QFont font;
        font.setItalic(true);
        return font;
    }
    if (role == BarColourRole)
        return barColourOf(entryOf(index));
    return cellData(table(), entryOf(index), index.column(), role, *m_arranged.source.colours);
}

QVariant TreeModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal ? headingData(table(), section, role) : QVariant();
}

} // namespace layerscope
