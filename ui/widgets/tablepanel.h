#pragma once

#include "core/present/captions.h"
#include "ui/models/tablemodel.h"
#include "ui/paint/labels.h"
#include "ui/session/job.h"
#include "ui/widgets/itemviews.h"

#include <QTableView>
#include <QTimer>

class QLineEdit;

namespace layerscope {

/// Any core table, with sorting, a filter, a choice of columns, totals, copying and saving.
class TablePanel : public QWidget
{
    Q_OBJECT
public:
    struct Content {
        TableSource source = {};
        /// Names the remembered choice of columns.
        QString key = {};
        std::string noun = "row";
        /// The column whose total the footer gives.
        ColumnId totalOf = {};
        QString caption = {};
        QString whyEmpty = {};
        /// The one that takes the spare width.
        size_t nameColumn = 0;
    };

    TablePanel();

    /// The caller puts it into its own toolbar.
    QLineEdit *filterBox() const { return m_filter; }
    ColumnControl &columns() const { return *m_columns; }
    /// What row numbers in signals refer to.
    const Table &table() const { return m_model->source().table; }

    void setContent(Content content);
    /// Selects the rows that pass, without a signal.
    void markRows(std::function<bool(const Table &, size_t row)> test, bool reveal);
    /// Asks for the selected rows to be copied, or for all on show.
    void copy();
    /// The rows and columns on show.
    TableSource shownSource() const;

signals:
    /// The user chose these rows of the table.
    void rowsChosen(const layerscope::Rows &rows);
    void rowActivated(size_t row);
    void copyWanted(const layerscope::TableSource &source);
    /// The rows have changed, and need marking again.
    void arranged();

private:
    void arrange();
    Rows selectedRows() const;
    Table shown(Rows rows) const;
    void showTotals();

    Content m_content;
    TableModel *m_model;
    WithEmptyState<QTableView> *m_view;
    ColumnControl *m_columns;
    QLineEdit *m_filter;
    Caption *m_footer;
    QTimer m_typingPause;
    Job m_arranging;
    Job m_marking;
    Job m_summing;
    bool m_markingRows = false;
};

} // namespace layerscope
