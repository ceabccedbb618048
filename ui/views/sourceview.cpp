#include "core/report/query.h"
#include "core/support/text.h"
#include "ui/models/listingmodel.h"
#include "ui/text.h"
#include "ui/views/view.h"
#include "ui/widgets/itemviews.h"
#include "ui/widgets/labels.h"

#include <QComboBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QListWidget>
#include <QScopedValueRollback>
#include <QSettings>
#include <QSplitter>
#include <QTableView>
#include <QToolBar>

namespace layerscope {

namespace {

std::vector<Relocation> storedRelocations()
{
    const QStringList stored = QSettings().value(u"source/moves"_s).toStringList();
    std::vector<Relocation> moves;
    for (qsizetype i = 0; i + 1 < stored.size(); i += 2)
        moves.emplace_back(toPath(stored[i]), toPath(stored[i + 1]));
    return moves;
}

class SourceView : public View
{
public:
    explicit SourceView(Session &session)
        : View(session), m_model(new ListingModel(this)), m_text(new QTableView), m_costliest(new QListWidget),
          m_note(new Caption), m_filter(new QLineEdit)
    {
        QToolBar *bar = addToolBar();
        m_file = addChooser(bar, u"File"_s, {}, [this] { showFile(); });
        m_file->setMaximumWidth(220);
        m_cost = addChooser(bar, u"Cost"_s, {}, [this] { showRun(false); });
        m_filter->setPlaceholderText(u"Filter: words, or type~Conv"_s);
        m_filter->setAccessibleName(u"Count only these layers"_s);
        bar->addWidget(m_filter);
        connect(m_filter, &QLineEdit::textEdited, this, [this] { showRun(false); });
        bar->addAction(u"Locate…"_s, this, &SourceView::locate)
            ->setToolTip(u"Say where this file is now; its neighbours are then found too"_s);
        setUpListing();
        m_costliest->setAccessibleName(u"Costliest lines"_s);
        m_costliest->setFrameShape(QFrame::NoFrame);
        m_costliest->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        auto *splitter = new QSplitter(Qt::Vertical);
        splitter->addWidget(m_text);
        splitter->addWidget(m_costliest);
        splitter->setSizes({400, 110});
        addRow(splitter, 1);
        addRow(m_note);
        connect(m_costliest, &QListWidget::currentRowChanged, this, [this](int row) {
            if (row < 0)
                return;
            select(lines().subjectsOf(m_ranked[row]));
            showSelection(true);
        });
    }

private:
    const Table &lines() const { return m_lines; }
    std::string costColumn() const { return m_cost->currentData().toString().toStdString(); }

    void setUpListing()
    {
        m_text->setModel(m_model);
        m_text->setItemDelegate(makeCostDelegate(m_text));
        m_text->setAccessibleName(u"Source"_s);
        m_text->setFrameShape(QFrame::NoFrame);
        m_text->setShowGrid(false);
        m_text->setWordWrap(false);
        m_text->setTabKeyNavigation(false);
        m_text->setSelectionBehavior(QAbstractItemView::SelectRows);
        m_text->verticalHeader()->hide();
        m_text->verticalHeader()->setMinimumSectionSize(1);
        m_text->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
        m_text->horizontalHeader()->setStretchLastSection(true);
        m_text->horizontalHeader()->setHighlightSections(false);
        for (const auto &[column, digits] :
             {std::pair(ListingModel::Cost, 16), {ListingModel::Counts, 12}, {ListingModel::LineNumber, 6}})
            m_text->setColumnWidth(column, digits * fontMetrics().horizontalAdvance(u'0'));
        connect(m_text->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
                [this](const QModelIndex &index) {
                    if (index.isValid() && !m_marking && !m_model->lineAt(index.row()).subjects.empty())
                        select(m_model->lineAt(index.row()).subjects);
                });
    }

    void forgetRun() override
    {
        const QSignalBlocker blocker(m_costliest);
        m_costliest->clear();
        m_model->setListing({});
        m_lines = {};
    }

    void showRun(bool isNewRun) override
    {
        constexpr size_t mostListed = 30;
        if (isNewRun)
            m_filter->clear();
        try {
            m_lines = filteredSourceLines(*analysis(), [this](const Table &table) {
                return filterRows(table, parseFilter(table, m_filter->text().toStdString()));
            });
        } catch (const UsageError &failure) {
            return m_note->setCaption(u"Filter: "_s + plain(failure.what()));
        }
        if (isNewRun) {
            m_cost->clear();
            for (const ColumnSpec &spec : {col::opTotal, col::execTotal, col::deviceTotal}) {
                if (lines().sum(spec.id))
                    m_cost->addItem(plain(lines().find(spec.id)->spec.label), plain(spec.id));
            }
            m_cost->setCurrentIndex(m_cost->findData(plain(lines().rankedBy)));
            m_files = sourceFiles(lines(), costColumn());
            m_file->clear();
            for (const std::string &file : m_files)
                m_file->addItem(plain(afterLast(file, "/")));
        }
        const QSignalBlocker blocker(m_costliest);
        const Column *cost = lines().find(costColumn());
        m_ranked = cost ? lines().allRows() : Rows();
        if (cost)
            sortRows(m_ranked, cost->value, true);
        m_ranked.resize(std::min(m_ranked.size(), mostListed));
        m_costliest->clear();
        for (const uint32_t row : m_ranked)
            m_costliest->addItem(quantity(cost->number(row), Unit::Micros) + u'\t' +
                                 plain(afterLast(lines().text(col::file, row), "/")) +
                                 u":%1("_s.arg(lines().number(col::line, row).value_or(0), 0, 'f', 0) +
                                 plain(lines().text(col::function, row)) + u')');
        showFile();
        showSelection(true);
    }

    void showFile()
    {
        if (m_files.empty())
            return;
        m_model->setListing(annotate(document().profile(), lines(), m_files[m_file->currentIndex()], costColumn(),
                                     storedRelocations()));
        const Listing &listing = m_model->listing();
        m_note->setCaption(plain(listing.problem.empty() ? listing.path : listing.problem));
        for (int row = 0; row < m_model->rowCount(); ++row) {
            if (m_model->lineAt(row).cost == listing.greatest)
                return m_text->scrollTo(m_model->index(row, 0), QAbstractItemView::PositionAtCenter);
        }
    }

    void showSelection(bool reveal) override
    {
        if (!reveal)
            return;
        for (size_t row = 0; row < lines().rowCount && !highlight().isEmpty(); ++row) {
            const auto file = std::ranges::find(m_files, lines().text(col::file, row));
            if (file == m_files.end() || !highlight().coversAny(lines().subjectsOf(row)))
                continue;
            if (*file != m_model->listing().recordedPath) {
                m_file->setCurrentIndex(static_cast<int>(file - m_files.begin()));
                showFile();
            }
            break;
        }
        const QScopedValueRollback marking(m_marking, true);
        m_text->clearSelection();
        for (int row = m_model->rowCount(); row-- > 0 && !highlight().isEmpty();) {
            if (!highlight().coversAny(m_model->lineAt(row).subjects))
                continue;
            m_text->selectionModel()->setCurrentIndex(m_model->index(row, 0),
                                                      QItemSelectionModel::Select | QItemSelectionModel::Rows);
            m_text->scrollTo(m_model->index(row, 0), QAbstractItemView::PositionAtCenter);
        }
    }

    void locate()
    {
        const std::string recorded = m_model->listing().recordedPath;
        const QString found = QFileDialog::getOpenFileName(this, u"Locate "_s + m_file->currentText());
        if (found.isEmpty() || !document().isOpen())
            return;
        const auto [from, to] = relocationOf(recorded, toPath(found));
        QSettings().setValue(u"source/moves"_s, QSettings().value(u"source/moves"_s).toStringList()
                                                    << QFile::decodeName(from.c_str())
                                                    << QFile::decodeName(to.c_str()));
        showFile();
    }

    ListingModel *m_model;
    QTableView *m_text;
    QListWidget *m_costliest;
    Caption *m_note;
    QLineEdit *m_filter;
    Table m_lines;
    QComboBox *m_file;
    QComboBox *m_cost;
    Names m_files;
    Rows m_ranked;
    bool m_marking = false;
};

} // namespace

ViewKind sourceView()
{
    return {u"source"_s,
            u"Source"_s,
            Workspace::Inspect,
            ViewKind::Place::Centre,
            [](Session &session) { return new SourceView(session); },
            [](const Session &session) { return session.document.analysis()->offers(TableId::SourceLines); }};
}

} // namespace layerscope
