#include "ui/widgets/itemviews.h"

#include "core/table/columns.h"
#include "ui/models/cells.h"
#include "ui/session/settings.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

#include <QAbstractItemView>
#include <QEvent>
#include <QHeaderView>
#include <QMenu>
#include <QPainter>
#include <QPainterPath>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>
#include <QTableView>
#include <QTreeView>

namespace layerscope {
namespace {

void paintParts(QPainter &painter, const QRectF &bar, const BarParts &parts)
{
    QRectF box(bar.topLeft(), QSizeF(0, bar.height()));
    for (const BarPart &part : parts) {
        if (part.share <= 0)
            continue;
        box.moveLeft(box.right());
        box.setWidth(std::max(1.0, bar.width() * part.share));
        painter.fillRect(box & bar, QBrush(part.colour, part.isHatched ? Qt::BDiagPattern : Qt::SolidPattern));
    }
}

class BarDelegate : public QStyledItemDelegate
{
public:
    explicit BarDelegate(QObject *parent, QString widest = u"100.0%"_s)
        : QStyledItemDelegate(parent), m_widest(std::move(widest))
    {}

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        QStyleOptionViewItem cell = option;
        cell.state &= ~QStyle::State_HasFocus;
        // Of a fused layer's name or type, the first part is the main one.
        if (index.data().toString().contains(u" + "_s))
            cell.textElideMode = Qt::ElideRight;
        const QVariant share = index.data(BarRole);
        if (!share.isValid())
            return QStyledItemDelegate::paint(painter, cell, index);
        if (option.state & QStyle::State_Selected)
            painter->fillRect(option.rect, option.palette.highlight());
        const int textWidth = option.fontMetrics.horizontalAdvance(m_widest) + 4;
        // In a narrow column the bar lies under the figure, which leaves the room to the names.
        const bool isBeside = option.rect.width() > textWidth + 32;
        QRect text(option.rect.topLeft(), QSize(textWidth, option.rect.height()));
        QRectF bar = QRectF(option.rect).adjusted(textWidth + 5, 5, -4, -5);
        if (!isBeside) {
            text = option.rect.adjusted(0, 0, -4, -4);
            bar = QRectF(option.rect).adjusted(4, option.rect.height() - 5, -4, -1);
        }
        painter->setPen(option.palette.text().color());
        painter->drawText(text, Qt::AlignRight | Qt::AlignVCenter, index.data().toString());
        painter->fillRect(bar, QColor(128, 138, 150, 34));
        auto parts = index.data(BarPartsRole).value<BarParts>();
        if (parts.empty())
            parts = {{.share = share.toDouble(), .colour = index.data(BarColourRole).value<QColor>()}};
        paintParts(*painter, bar, parts);
    }

    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        return {QStyledItemDelegate::sizeHint(option, index).width() + 8, option.fontMetrics.height() + 7};
    }

private:
    QString m_widest;
};

/// Marks the sorted column above its heading. The style's own mark would cover right-aligned text.
class Heading : public QHeaderView
{
public:
    Heading() : QHeaderView(Qt::Horizontal) {}

    /// With the view's, each repaint would ask all the rows whether a whole column is selected.
    void setSelectionModel(QItemSelectionModel *) override
    {
        QHeaderView::setSelectionModel(new QItemSelectionModel(model(), this));
    }

protected:
    void paintSection(QPainter *painter, const QRect &rect, int section) const override
    {
        painter->save();
        QHeaderView::paintSection(painter, rect, section);
        painter->restore();
        if (section != sortIndicatorSection())
            return;
        const bool down = sortIndicatorOrder() == Qt::DescendingOrder;
        const QPointF tip(rect.center().x(), rect.top() + (down ? 5 : 1));
        const double side = down ? -4 : 4;
        QPainterPath mark(tip);
        mark.addPolygon(QPolygonF({tip, tip + QPointF(-4, side), tip + QPointF(4, side)}));
        painter->setRenderHint(QPainter::Antialiasing);
        painter->fillPath(mark, Theme::current().accent);
    }
};

} // namespace

QAbstractItemDelegate *makeCostDelegate(QObject *parent)
{
    return new BarDelegate(parent, u"88.8 ms"_s);
}

ColumnControl::ColumnControl(QTableView *view) : ColumnControl(view, new Heading)
{
    view->setHorizontalHeader(m_header);
    setUpHeader();
}

ColumnControl::ColumnControl(QTreeView *view) : ColumnControl(view, new Heading)
{
    view->setHeader(m_header);
    setUpHeader();
}

ColumnControl::ColumnControl(QAbstractItemView *view, QHeaderView *header)
    : QObject(view), m_view(view), m_header(header)
{
    view->setItemDelegate(new BarDelegate(view));
    view->setTextElideMode(Qt::ElideMiddle);
    view->setAlternatingRowColors(true);
    view->setSelectionBehavior(QAbstractItemView::SelectRows);
    view->setSelectionMode(QAbstractItemView::ExtendedSelection);
    view->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    view->setTabKeyNavigation(false);
    view->viewport()->installEventFilter(this);
}

void ColumnControl::setUpHeader()
{
    QHeaderView *header = m_header;
    header->setStretchLastSection(false);
    header->setSectionsClickable(true);
    header->setHighlightSections(false);
    header->setResizeContentsPrecision(60);
    header->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(header, &QHeaderView::customContextMenuRequested, this,
            [this](const QPoint &at) { showMenu(m_header->mapToGlobal(at)); });
    connect(header, &QHeaderView::sectionClicked, this, &ColumnControl::cycleSort);
    connect(header, &QHeaderView::sectionResized, this, [this](int section) {
        if (section == m_nameSection && !m_fitting && m_header->underMouse())
            m_nameSizedByUser = true;
    });
}

QString ColumnControl::idOf(int section) const
{
    return m_view->model()->headerData(section, Qt::Horizontal, ColumnIdRole).toString();
}

bool ColumnControl::isShare(int section) const
{
    return idOf(section) == plain(col::share.id.key());
}

bool ColumnControl::isOrder(int section) const
{
    return idOf(section) == plain(col::order.id.key());
}

void ColumnControl::arrange(const QString &key, int nameSection)
{
    m_nameSection = nameSection;
    m_key = key;
    const Settings settings;
    for (int section = 0; section < m_header->count(); ++section) {
        const bool atFirst = m_view->model()->headerData(section, Qt::Horizontal, ShownAtFirstRole).toBool();
        const bool isShown = section == 0 || settings.isColumnShown(key, idOf(section)).value_or(atFirst);
        m_header->setSectionHidden(section, !isShown);
        m_header->moveSection(m_header->visualIndex(section), section);
    }
    // The name is a table's first column, but the number stands ahead of it.
    if (m_header->count() > 1 && isOrder(1))
        m_header->moveSection(1, 0);
    showSort();
    measure();
}

void ColumnControl::measure()
{
    const QScopedValueRollback fitting(m_fitting, true);
    const int em = m_view->fontMetrics().horizontalAdvance(u'0');
    m_nameWidth = 44 * em;
    // A tree's names are not measured: they grow as it is expanded.
    if (!qobject_cast<QTreeView *>(m_view) && m_header->count() > 0)
        m_nameWidth = std::min(m_view->sizeHintForColumn(m_nameSection) + 3 * em, m_nameWidth);
    for (int section = 0; section < m_header->count(); ++section) {
        if (section == m_nameSection || m_header->isSectionHidden(section))
            continue;
        const QString heading = m_view->model()->headerData(section, Qt::Horizontal).toString();
        const int forHeading = m_view->fontMetrics().horizontalAdvance(heading) + 16;

        int content = std::clamp(m_view->sizeHintForColumn(section), 7 * em, 24 * em);
        if (idOf(section) == plain(col::type.id.key()))
            m_typeWidth = std::max(forHeading, content);
        if (isOrder(section))
            content = static_cast<int>(QString::number(m_view->model()->rowCount()).size() + 2) * em;
        m_header->resizeSection(section, std::max(forHeading, content));
    }
    fitNameColumn();
}

void ColumnControl::fitNameColumn()
{
    if (m_header->count() == 0 || m_nameSizedByUser)
        return;
    const QScopedValueRollback fitting(m_fitting, true);
    const int em = m_view->fontMetrics().horizontalAdvance(u'0');
    const int room = m_view->viewport()->width();
    const bool isTree = qobject_cast<QTreeView *>(m_view);
    const bool hasRoomForBar = room > (isTree ? 70 : 150) * em;
    int others = 0;
    std::optional<int> upToBar;
    std::optional<int> upToOrigins;
    for (int section = 0; section < m_header->count(); ++section) {
        if (section == m_nameSection)
            continue;
        if (isShare(section) && !m_header->isSectionHidden(section))
            m_header->resizeSection(section, (hasRoomForBar ? 14 : 8) * em);
        // In a narrow table the type, which has its swatch, gives way to the name.
        if (idOf(section) == plain(col::type.id.key()) && !m_header->isSectionHidden(section))
            m_header->resizeSection(section, room > 100 * em ? m_typeWidth : std::min(m_typeWidth, 14 * em));
        others += m_header->sectionSize(section);
        if (isShare(section))
            upToBar = others;
        if (idOf(section) == plain(col::origins.id.key()) && !m_header->isSectionHidden(section))
            upToOrigins = others;
    }
    // The name gets what all other columns leave; failing that, what those up to the origins do, or up to the bar.
    int left = room - upToBar.value_or(room - others >= 18 * em ? others : room / 2);
    if (upToOrigins && room - *upToOrigins >= std::min(m_nameWidth, 26 * em))
        left = std::min(left, room - *upToOrigins);
    const int wanted = isTree ? left : std::min(left, m_nameWidth);
    const bool fitsAll = room - others >= m_nameWidth;
    m_header->resizeSection(m_nameSection, std::max(fitsAll ? room - others : wanted, 18 * em));
}

bool ColumnControl::eventFilter(QObject *, QEvent *event)
{
    if (event->type() == QEvent::Resize)
        fitNameColumn();
    return false;
}

void ColumnControl::showMenu(const QPoint &globalPosition)
{
    auto *menu = new QMenu(m_view);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (int section = 1; section < m_header->count(); ++section) {
        QAction *action = menu->addAction(menuText(m_view->model()->headerData(section, Qt::Horizontal).toString()));
        action->setCheckable(true);
        action->setChecked(!m_header->isSectionHidden(section));
        connect(action, &QAction::toggled, this, [this, section](bool shown) {
            Settings().setColumnShown(m_key, idOf(section), shown);
            m_header->setSectionHidden(section, !shown);
            measure();
        });
    }
    // For the keyboard, which cannot click a heading.
    menu->addSeparator();
    QMenu *sorts = menu->addMenu(u"Sort By"_s);
    for (int section = 0; section < m_header->count(); ++section) {
        if (!m_header->isSectionHidden(section))
            sorts->addAction(menuText(m_view->model()->headerData(section, Qt::Horizontal).toString()), this,
                             [this, section] { cycleSort(section); });
    }
    menu->popup(globalPosition);
}

void ColumnControl::setSort(const QString &column, bool descending)
{
    m_sortColumn = column;
    m_descending = descending;
}

void ColumnControl::cycleSort(int section)
{
    const auto alignment =
        m_view->model()->headerData(section, Qt::Horizontal, Qt::TextAlignmentRole).value<Qt::Alignment>();
    const bool greatestFirst = (alignment.testFlag(Qt::AlignRight) && !isOrder(section)) || isShare(section);
    if (idOf(section) != m_sortColumn)
        setSort(idOf(section), greatestFirst);
    else if (m_descending == greatestFirst)
        setSort(m_sortColumn, !m_descending);
    else
        setSort({}, greatestFirst);
    emit sortChanged();
}

void ColumnControl::showSort()
{
    int sorted = -1;
    for (int section = 0; section < m_header->count(); ++section) {
        if (idOf(section) == m_sortColumn)
            sorted = section;
    }

    m_header->setSortIndicator(sorted, m_descending ? Qt::DescendingOrder : Qt::AscendingOrder);
    m_header->viewport()->update();
}

} // namespace layerscope
