#include "ui/widgets/tablepanel.h"

#include "core/report/query.h"
#include "core/report/writers.h"
#include "core/support/text.h"
#include "ui/text.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QShortcut>
#include <QVBoxLayout>

#include <sstream>

namespace layerscope {
namespace {

QByteArray toCsv(const Table &table, char separator)
{
    std::ostringstream out;
    writeCsv(out, table, separator);
    return QByteArray::fromStdString(out.str());
}

} // namespace

TablePanel::TablePanel()
    : m_model(new TableModel(this)), m_view(new WithEmptyState<QTableView>), m_columns(new ColumnControl(m_view)),
      m_filter(new QLineEdit(this)), m_footer(new Caption)
{
    m_view->setModel(m_model);
    m_view->setShowGrid(false);
    m_view->setWordWrap(false);
    m_view->verticalHeader()->hide();
    m_view->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    m_view->verticalHeader()->setMinimumSectionSize(1);
    m_view->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
    m_view->setAccessibleName(u"Table"_s);
    m_filter->setPlaceholderText(u"Filter: words, or avg_us>100"_s);
    m_filter->setAccessibleName(u"Filter the table"_s);
    m_filter->setClearButtonEnabled(true);
    m_footer->setObjectName(u"totals"_s);
    setFocusProxy(m_view);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_view);
    layout->addWidget(m_footer);

    m_typingPause.setSingleShot(true);
    m_typingPause.setInterval(200);
    m_arranging.onFailure = [this](const QString &message) { m_footer->setCaption(u"Filter: "_s + message); };
    connect(m_filter, &QLineEdit::textChanged, &m_typingPause, qOverload<>(&QTimer::start));
    connect(&m_typingPause, &QTimer::timeout, this, &TablePanel::arrange);
    connect(m_columns, &ColumnControl::sortChanged, this, &TablePanel::arrange);
    connect(m_view, &QTableView::activated, this,
            [this](const QModelIndex &index) { emit rowActivated((*m_model->rows())[index.row()]); });
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        showTotals();
        if (!m_markingRows) {
            m_marking.cancel();
            emit rowsChosen(selectedRows());
        }
    });
    new QShortcut(QKeySequence::Copy, m_view, this, &TablePanel::copy, Qt::WidgetShortcut);
}

void TablePanel::setContent(Content content)
{
    const bool isOtherData = content.source.owner != m_content.source.owner || content.key != m_content.key;
    m_content = std::move(content);
    if (isOtherData) // Or a click during a slow sort would select in the old table.
        m_model->setTable({}, shared(Rows()));
    arrange();
}

void TablePanel::arrange()
{
    const TableSource source = m_content.source;
    m_view->setEmptyText(u"Working…"_s);
    m_arranging.start(
        [source, filter = m_filter->text().toStdString(), sortBy = m_columns->sortColumn().toStdString(),
         descending = m_columns->descending()](const Task &task) {
            const Table &table = source.table;
            Rows rows = filter.empty() || table.columns.empty() ? table.allRows()
                                                                : filterRows(table, parseFilter(table, filter), task);
            if (const Column *column = table.find(sortBy))
                sortRows(rows, sortKey(*column), descending, task);
            return shared(std::move(rows));
        },
        [this, source](std::shared_ptr<const Rows> rows) {
            m_marking.cancel();
            m_model->setTable(source, std::move(rows));
            m_view->setEmptyText(source.table.rowCount ? u"Nothing passes the filter."_s : m_content.whyEmpty);
            m_columns->arrange(m_content.key);
            showTotals();
            emit arranged();
        },
        Job::forRows(source.table.rowCount));
}

void TablePanel::markRows(std::function<bool(const Table &, size_t)> test, bool reveal)
{
    using Ranges = std::vector<std::pair<int, int>>;
    m_marking.start(
        [source = m_model->source(), rows = m_model->rows(), test = std::move(test)](const Task &task) {
            constexpr size_t mostRanges = 3000; // Qt searches them all for every cell that it paints.
            Ranges ranges;
            for (int i = 0; i < std::ssize(*rows) && ranges.size() < mostRanges; ++i) {
                task.check();
                if (!test(source.table, (*rows)[i]))
                    continue;
                if (ranges.empty() || ranges.back().second != i - 1)
                    ranges.emplace_back(i, i);
                ranges.back().second = i;
            }
            return ranges;
        },
        [this, reveal](const Ranges &ranges) {
            const QScopedValueRollback marking(m_markingRows, true);
            QItemSelection selection;
            for (const auto &[first, last] : ranges)
                selection.select(m_model->index(first, 0), m_model->index(last, m_model->columnCount() - 1));
            m_view->selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
            if (reveal && !ranges.empty())
                m_view->selectionModel()->setCurrentIndex(m_model->index(ranges.front().first, 0),
                                                          QItemSelectionModel::NoUpdate);
            if (reveal && !ranges.empty())
                m_view->scrollTo(m_model->index(ranges.front().first, 0));
        },
        Job::forRows(m_model->rows()->size()));
}

Rows TablePanel::selectedRows() const
{
    std::vector<bool> selected(m_model->rows()->size());
    for (const QItemSelectionRange &range : m_view->selectionModel()->selection())
        std::fill(selected.begin() + range.top(), selected.begin() + range.bottom() + 1, true);
    Rows rows;
    for (size_t i = 0; i < selected.size(); ++i) {
        if (selected[i])
            rows.push_back((*m_model->rows())[i]);
    }
    return rows;
}

void TablePanel::showTotals()
{
    const auto selected = shared(selectedRows());
    const auto rows = selected->size() > 1 ? selected : m_model->rows();
    m_summing.start(
        [content = m_content, source = m_model->source(), rows, isSelection = rows == selected](const Task &) {
            const Table &table = source.table;
            if (table.columns.empty())
                return QString();
            QString text = plain(counted(table.rowCount, content.noun));
            if (isSelection || rows->size() < table.rowCount)
                text = plain(withThousands(std::ssize(*rows))) + u" of "_s + text +
                       (isSelection ? u" selected"_s : u" shown"_s);
            const Column *total = table.find(content.totalOf);
            if (total && total->spec.sums != Sums::No)
                text += u": "_s + quantity(sumOf(*total, *rows).number(), total->spec.unit);
            if (const Column *share = table.find(col::share.id);
                share && share->spec.sums != Sums::No && rows->size() < table.rowCount)
                text += u", "_s + quantity(sumOf(*share, *rows).number(), Unit::Percent);
            return content.caption.isEmpty() ? text : text + u"  ·  "_s + content.caption;
        },
        [this](const QString &text) { m_footer->setCaption(text); }, Job::forRows(rows->size()));
}

Table TablePanel::shown(Rows rows) const
{
    Table table = m_model->source().table.select(std::move(rows));
    for (int section = m_model->columnCount(); section-- > 0;) {
        if (m_view->isColumnHidden(section))
            table.columns.erase(table.columns.begin() + section);
    }
    return table;
}

void TablePanel::copy() const
{
    const Rows selected = selectedRows();
    QApplication::clipboard()->setText(
        QString::fromUtf8(toCsv(shown(selected.empty() ? *m_model->rows() : selected), '\t')));
}

QByteArray TablePanel::csv() const
{
    return toCsv(shown(*m_model->rows()), ',');
}

} // namespace layerscope
