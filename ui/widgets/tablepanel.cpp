#include "ui/widgets/tablepanel.h"

#include "core/support/text.h"
#include "core/table/query.h"

#include "ui/models/cells.h"
#include "ui/style/text.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QShortcut>
#include <QVBoxLayout>

namespace layerscope {
namespace {

/// "3 of 40 layers selected: 1.2 ms, 31%".
QString totalsText(const TablePanel::Content &content, const Table &table, const Rows &rows, bool areSelected)
{
    if (table.columns.empty())
        return {};
    const bool isPart = rows.size() < table.rowCount;
    QString text = plain(counted(table.rowCount, content.noun));
    if (areSelected || isPart)
        text = u"%1 of %2 %3"_s.arg(plain(withThousands(std::ssize(rows))), text,
                                    areSelected ? u"selected"_s : u"shown"_s);
    const Column *total = table.find(content.totalOf);
    if (total && total->spec.aggregation != Aggregation::None)
        text += u": "_s + plain(formatAmount(aggregate(*total, rows).number(), total->spec.unit));
    const Column *share = table.find(col::share);
    if (isPart && share && share->spec.aggregation != Aggregation::None)
        text += u", "_s + quantity(aggregate(*share, rows).number(), Unit::Percent);
    if (!content.caption.isEmpty())
        text += u"  ·  "_s + content.caption;
    return text;
}

} // namespace

TablePanel::TablePanel()
    : m_model(new TableModel(this)), m_view(new WithEmptyState<QTableView>), m_columns(new ColumnControl(m_view)),
      m_filter(new QLineEdit(this)), m_footer(new Caption(1))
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
    layout->addWidget(bordered(m_view));
    layout->addWidget(m_footer);

    m_typingPause.setSingleShot(true);
    m_typingPause.setInterval(200);
    m_arranging.onFailure = [this](const QString &message) {
        // Other data has no rows yet that could stay on show.
        if (m_model->source().owner != m_content.source.owner)
            m_model->setTable(m_content.source, shared(Rows()));
        m_view->setEmptyText(u"Correct the filter to see the rows."_s);
        m_footer->setCaption(u"Filter: "_s + message);
    };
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
    letGoOf(std::exchange(m_content, std::move(content)).source);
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
            if (const Column *column = table.findByKey(sortBy))
                sortRows(rows, sortKey(*column), descending, task);
            return shared(std::move(rows));
        },
        [this, source](std::shared_ptr<const Rows> rows) {
            m_marking.cancel();
            m_model->setTable(source, std::move(rows));
            m_view->setEmptyText(source.table.rowCount ? u"Nothing passes the filter."_s : m_content.whyEmpty);
            m_columns->arrange(m_content.key, static_cast<int>(m_content.nameColumn));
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
            if (reveal && !ranges.empty()) {
                const QModelIndex first = m_model->index(ranges.front().first, 0);
                m_view->selectionModel()->setCurrentIndex(first, QItemSelectionModel::NoUpdate);
                m_view->scrollTo(first);
            }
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
    m_summing.start([content = m_content, source = m_model->source(), rows, isSelection = rows == selected](
                        const Task &) { return totalsText(content, source.table, *rows, isSelection); },
                    [this](const QString &text) { m_footer->setCaption(text); }, Job::forRows(rows->size()));
}

Table TablePanel::shown(Rows rows) const
{
    Table table = m_model->source().table.select(std::move(rows));
    for (int section = m_model->columnCount() - 1; section >= 0; --section) {
        if (m_view->isColumnHidden(section))
            table.columns.erase(table.columns.begin() + section);
    }
    return table;
}

void TablePanel::copy()
{
    const Rows selected = selectedRows();
    TableSource source = m_model->source();
    source.table = shown(selected.empty() ? *m_model->rows() : selected);
    emit copyWanted(source);
}

TableSource TablePanel::shownSource() const
{
    TableSource source = m_model->source();
    source.table = shown(*m_model->rows());
    return source;
}

} // namespace layerscope
