#include "ui/models/cells.h"

#include "core/support/quantities.h"
#include "core/table/columns.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

#include <QPainter>
#include <QPixmap>
#include <QPixmapCache>

namespace layerscope {
namespace {

QVariant alignmentOf(const ColumnSpec &spec)
{
    const bool left = spec.unit == Unit::Text || spec.id == col::share.id;
    return QVariant::fromValue(Qt::AlignVCenter | (left ? Qt::AlignLeft : Qt::AlignRight));
}

QPixmap swatch(const QColor &colour)
{
    QPixmap pixmap;
    if (!QPixmapCache::find(colour.name(), &pixmap)) {
        pixmap = QPixmap(27, 27);
        pixmap.setDevicePixelRatio(3);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawRoundedRect(0, 0, 9, 9, 2, 2);
        painter.end();
        QPixmapCache::insert(colour.name(), pixmap);
    }
    return pixmap;
}

/// To the microsecond: with three digits, rows that follow each other would all start at "183 ms".
QString momentText(double micros)
{
    return QString::number(micros / 1000, 'f', 3) + u" ms"_s;
}

/// Every digit, and a name in full.
QString cellToolTip(const Column &column, size_t row)
{
    const bool isShortened =
        column.spec.unit == Unit::Text && column.spec.id != col::precision.id && !column.value(row).isNull();
    const Value value = isShortened ? column.value(row) : column.shown(row);
    if (value.isNull())
        return toolTipOf("Not in this profile");
    if (const Number number = value.number())
        return toolTipOf(exactNumber(*number) + " " + axisScale(1, column.spec.unit).unit);
    return toolTipOf(formatValue(value, column.spec.unit));
}

/// Types and precisions have the colour that the charts give them.
QVariant cellSwatch(const Table &table, ColumnId id, size_t row, const Colours &colours)
{
    if (id != col::type.id && id != col::precision.id)
        return {};
    const std::string text = table.text(id, row);
    const QColor colour = id == col::type.id ? colours.ofType(text) : Colours::ofPrecision(text);
    if (text.empty() || colour == Colours::neutral())
        return {};
    return swatch(colour);
}

} // namespace

QVariant cellData(const Table &table, size_t row, size_t index, int role, const Colours &colours)
{
    const Column &column = table.columns[index];
    const ColumnSpec &spec = column.spec;
    switch (role) {
    case Qt::DisplayRole:
        if (spec.id == col::start.id && spec.unit == Unit::Micros && column.number(row))
            return momentText(*column.number(row));
        return plainShort(formatValue(column.shown(row), spec.unit));
    case Qt::ToolTipRole:
        return cellToolTip(column, row);
    case Qt::TextAlignmentRole:
        return alignmentOf(spec);
    case Qt::ForegroundRole:
        if (spec.unit != Unit::Text && column.value(row).isNull())
            return Theme::current().muted;
        if (const double trend = column.trend ? column.trend(row).number().value_or(0) : 0; trend != 0)
            return trend > 0 ? Theme::current().worse : Theme::current().better;
        return {};
    case Qt::DecorationRole:
        return cellSwatch(table, spec, row, colours);
    case BarRole:
        if (spec.id != col::share.id || !column.number(row))
            return {};
        return *column.number(row) / 100;
    case BarColourRole: {
        const Refs subjects = table.subjectsOf(row);
        const bool isOfOne = subjects.size() == 1 && table.columns.front().spec.unit == Unit::Text;
        return (isOfOne ? colours.ofSubject(subjects.front()) : std::nullopt).value_or(Colours::ofBlock());
    }
    default:
        return {};
    }
}

QVariant headingData(const Table &table, size_t column, int role)
{
    if (column >= table.columns.size())
        return {};
    const ColumnSpec &spec = table.columns[column].spec;
    switch (role) {
    case Qt::DisplayRole:
        return plain(spec.label);
    case Qt::ToolTipRole:
        if (spec.id == col::order.id)
            return toolTipOf("Order of execution");
        return toolTipOf(spec.label, {"In filters and reports: " + std::string(spec.id.key())});
    case Qt::TextAlignmentRole:
        return alignmentOf(spec);
    case ColumnIdRole:
        return plain(spec.id.key());
    case ShownAtFirstRole:
        return spec.shown == Shown::Main;
    default:
        return {};
    }
}

CellReader sortKey(const Column &column)
{
    return column.brief ? column.brief : column.value;
}

} // namespace layerscope
