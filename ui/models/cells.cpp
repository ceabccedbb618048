#include "ui/models/cells.h"

#include "core/report/quantities.h"
#include "ui/text.h"
#include "ui/theme.h"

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

} // namespace

QVariant cellData(const Table &table, size_t row, size_t index, int role, const Colours &colours)
{
    const Column &column = table.columns[index];
    const ColumnSpec &spec = column.spec;
    switch (role) {
    case Qt::DisplayRole:
        return plainShort(formatValue(column.shown(row), spec.unit));
    case Qt::ToolTipRole: {
        const Value value = spec.id == col::name.id ? column.value(row) : column.shown(row);
        const Number number = value.number();
        return toolTipOf(number           ? exactNumber(*number) + " " + axisScale(1, spec.unit).unit
                         : value.isNull() ? "Not in this profile"
                                          : formatValue(value, spec.unit));
    }
    case Qt::TextAlignmentRole:
        return alignmentOf(spec);
    case Qt::ForegroundRole:
        return spec.unit != Unit::Text && column.value(row).isNull() ? QVariant(Theme::current().muted) : QVariant();
    case Qt::DecorationRole: {
        const std::string text = spec.id == col::type.id || spec.id == col::precision.id ? table.text(spec, row) : "";
        const QColor colour = spec.id == col::type.id ? colours.ofType(text) : Colours::ofPrecision(text);
        return text.empty() || colour == Colours::neutral() ? QVariant() : swatch(colour);
    }
    case BarRole: {
        const Number share = spec.id == col::share.id ? column.number(row) : std::nullopt;
        return share ? QVariant(*share / 100) : QVariant();
    }
    case BarColourRole: {
        const QColor colour = colours.ofType(table.text(col::type, row));
        return colour == Colours::neutral() ? Colours::ofSeries(0) : colour;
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
        return toolTipOf(spec.label, {"In filters and reports: " + std::string(spec.id)});
    case Qt::TextAlignmentRole:
        return alignmentOf(spec);
    case ColumnIdRole:
        return plain(spec.id);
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
