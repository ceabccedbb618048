#pragma once

#include <QObject>

#include <optional>

class QAbstractItemDelegate;
class QAbstractItemView;
class QHeaderView;
class QTableView;
class QTreeView;

namespace layerscope {

/// Draws a cell that has a BarRole as a time with its bar.
QAbstractItemDelegate *makeCostDelegate(QObject *parent);

/// Gives a table or tree its cost bars, its widths, a menu for choosing columns that is remembered, and sorting in
/// three clicks: one way, the other, and back to the table's own order.
class ColumnControl : public QObject
{
    Q_OBJECT
public:
    explicit ColumnControl(QTableView *view);
    explicit ColumnControl(QTreeView *view);

    /// Call after the model has been reset. `key` says under which name the choice of columns is stored.
    void arrange(const QString &key, int nameSection = 0);
    void showMenu(const QPoint &globalPosition);

    /// Empty for the table's own order.
    const QString &sortColumn() const { return m_sortColumn; }
    bool descending() const { return m_descending; }
    void setSort(const QString &column, bool descending);

signals:
    void sortChanged();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    ColumnControl(QAbstractItemView *view, QHeaderView *header);
    void setUpHeader();
    QString idOf(int section) const;
    bool isShare(int section) const;
    bool isOrder(int section) const;
    void cycleSort(int section);
    void showSort();
    void measure();
    void fitNameColumn();

    QAbstractItemView *m_view;
    QHeaderView *m_header;
    QString m_key;
    QString m_sortColumn;
    bool m_descending = false;
    bool m_fitting = false;
    bool m_nameSizedByUser = false;
    /// It takes the spare width.
    int m_nameSection = 0;
    /// What the names would like.
    int m_nameWidth = 0;
    int m_typeWidth = 0;
};

} // namespace layerscope
