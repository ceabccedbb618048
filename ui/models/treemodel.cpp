#include "ui/models/treemodel.h"

#include "core/present/blocktext.h"
#include "core/present/showntables.h"
#include "core/table/query.h"
#include "ui/models/cells.h"
#include "ui/session/job.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

#include <QFont>

namespace layerscope {
namespace {

QFont boldFont()
{
    QFont font;
    font.setBold(true);
    return font;
}

} // namespace

ArrangedTree ArrangedTree::of(const AnalysisPtr &analysis, std::shared_ptr<const Colours> colours,
                              const TreeOptions &options, const std::string &sortColumn, bool descending,
                              const Task &task)
{
    ArrangedTree arranged;
    arranged.analysis = analysis;
    arranged.tree = buildTree(*analysis, options);
    arranged.source = {.owner = analysis, .colours = std::move(colours), .table = withShares(arranged.tree)};
    const Table &table = arranged.source.table;
    Rows order = table.allRows();
    if (const Column *column = table.findByKey(sortColumn))
        sortRows(order, sortKey(*column), descending, task);
    // Blocks come ahead of layers, as folders do of files, and the list of instances stands between them.
    std::ranges::stable_sort(order, {}, [&](uint32_t entry) {
        return std::pair(!arranged.tree[entry].block, !arranged.tree[entry].listsInstances);
    });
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
    auto old = shared(std::exchange(m_arranged, std::move(tree)));
    endResetModel();
    if (Job::forRows(old->places.size()) == Job::Where::Background)
        releaseInBackground(std::move(old));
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
    if (const std::optional<Family> family = tree()[entry].family)
        return Colours::ofFamily(*family);
    if (tree()[entry].block)
        return Colours::ofBlock();
    const NodeId node = tree()[entry].node;
    return node ? m_arranged.source.colours->ofNode(node) : Colours::neutral();
}

QColor TreeModel::barColourOf(uint32_t entry) const
{
    // The group of one type's layers has that type's colour.
    const Tree::Entry &group = tree()[entry];
    const bool isOfOneType = group.kind == NodeKind::Group && !group.children.empty() &&
                             colourOf(group.children.front()) == colourOf(group.children.back()) &&
                             table().text(col::type, group.children.front()) == group.name;
    return colourOf(isOfOneType ? group.children.front() : entry);
}

BarParts TreeModel::barPartsOf(uint32_t index) const
{
    const Tree::Entry &entry = tree()[index];
    const auto shareOf = [this](Number cost) { return quotient(cost, tree().whole).value_or(0); };
    BarParts parts;
    for (const Pass pass : tree().passes)
        parts.push_back({.share = shareOf(entry.passes.of(pass)), .colour = Colours::ofPass(pass)});
    if (parts.empty())
        parts.push_back({.share = shareOf(entry.cost), .colour = barColourOf(index)});
    parts.push_back({.share = shareOf(entry.shared), .colour = Theme::current().muted, .isHatched = true});
    return parts;
}

QVariant TreeModel::blockData(uint32_t index, ColumnId column, int role) const
{
    const Tree::Entry &entry = tree()[index];
    const bool isShare = column == col::share.id;
    const bool isCost = column == col::entryCost.id;
    const bool isOnlyShared = !entry.cost && entry.shared;
    switch (role) {
    case Qt::DisplayRole:
        if (entry.listsInstances && column != col::name.id)
            return u""_s;
        if (isOnlyShared && isCost)
            return QString(u"≤ "_s + quantity(entry.shared, tree().cost.unit));
        if (isOnlyShared && isShare)
            return QString(u'≤' + quantity(percentOf(entry.shared, tree().whole), Unit::Percent));
        return {};
    case Qt::ToolTipRole:
        if (column == col::name.id || isShare || (isCost && isOnlyShared))
            return toolTipOf(entry.node ? analysis()->profile().shownName(entry.node) : entry.name,
                             linesAbout(*m_arranged.analysis, tree(), index));
        return {};
    case Qt::FontRole:
        return entry.block && column == col::name.id ? boldFont() : QVariant();
    case Qt::ForegroundRole:
        if (entry.isOdd)
            return Theme::current().warning;
        return entry.listsInstances ? Theme::current().muted : QVariant();
    case BarRole:
        return isShare && isOnlyShared ? 0.0 : QVariant();
    case BarPartsRole:
        return QVariant::fromValue(barPartsOf(index));
    default:
        return {};
    }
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
    if (tree().layout == TreeLayout::Blocks) {
        if (QVariant special = blockData(entryOf(index), table().columns[index.column()].spec.id, role);
            special.isValid())
            return special;
    }
    if (role == Qt::ToolTipRole && index.column() == 0 && entry.node)
        return toolTipOf(analysis()->profile().shownName(entry.node));
    if (role == BarColourRole)
        return barColourOf(entryOf(index));
    return cellData(table(), entryOf(index), index.column(), role, *m_arranged.source.colours);
}

QVariant TreeModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal ? headingData(table(), section, role) : QVariant();
}

} // namespace layerscope
