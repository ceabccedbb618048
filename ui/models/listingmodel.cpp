#include "ui/models/listingmodel.h"

#include "core/support/containers.h"
#include "ui/models/cells.h"
#include "ui/style/colours.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

#include <QFontDatabase>

namespace layerscope {

namespace {

/// `up, down` for the eight modules of four blocks. The source needs the room; the tooltip has their paths.
std::string lastNamesOf(const Names &modules)
{
    Names names;
    for (const std::string &module : modules)
        appendUnique(names, std::string(afterLast(module, ".")));
    return joinSome(names, 2);
}

QString textOf(ListingModel::Column column, int64_t number, const Listing::Line &line)
{
    if (column == ListingModel::Text)
        return plain(line.text.substr(0, 400));
    if (column == ListingModel::LineNumber)
        return QString::number(number);
    if (column == ListingModel::Modules)
        return plain(lastNamesOf(line.modules));
    if (column == ListingModel::Cost)
        return line.cost ? quantity(line.cost, Unit::Micros) : QString();
    if (line.cost)
        return u"%1(%2)"_s.arg(line.nodes, 0, 'f', 0).arg(line.executions, 0, 'f', 0);
    if (line.fusedInto)
        return u"fused → %1"_s.arg(*line.fusedInto);
    return {};
}

} // namespace

void ListingModel::setListing(Listing listing)
{
    beginResetModel();
    m_listing = std::move(listing);
    m_rows.clear();
    for (const auto &line : m_listing.lines)
        m_rows.push_back(&line);
    endResetModel();
}

int ListingModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int ListingModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant ListingModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const auto &[number, line] = *m_rows[index.row()];
    const auto column = static_cast<Column>(index.column());
    switch (role) {
    case Qt::DisplayRole:
        return textOf(column, number, line);
    case Qt::ToolTipRole:
        if (column == Modules && !line.modules.empty())
            return toolTipOf("Modules", {joinSome(line.modules, 24)});
        if (!line.fusedInto)
            return {};
        return u"Work of this line was fused into line %1, which is charged with it."_s.arg(*line.fusedInto);
    case Qt::FontRole:
        return column == Text ? QFontDatabase::systemFont(QFontDatabase::FixedFont) : QVariant();
    case Qt::ForegroundRole:
        return column != Cost && column != Text ? Theme::current().muted : QVariant();
    case Qt::TextAlignmentRole:
        return int(Qt::AlignVCenter | (column == Text || column == Modules ? Qt::AlignLeft : Qt::AlignRight));
    case BarRole:
        return column == Cost && line.cost ? quotient(line.cost, m_listing.greatest).value_or(0) : QVariant();
    case BarColourRole:
        return Colours::ofBlock();
    default:
        return {};
    }
}

QVariant ListingModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return int(Qt::AlignVCenter |
                   (section == Text || section == Cost || section == Modules ? Qt::AlignLeft : Qt::AlignRight));
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{u"Cost"_s, u"Nodes(runs)"_s, u"Module"_s, u"Line"_s, u"Source"_s}.value(section);
}

} // namespace layerscope
