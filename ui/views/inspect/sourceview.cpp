#include "core/analysis/tables/builders.h"
#include "core/present/captions.h"
#include "core/support/errors.h"
#include "core/support/text.h"
#include "core/table/query.h"
#include "ui/models/listingmodel.h"
#include "ui/paint/labels.h"
#include "ui/session/settings.h"
#include "ui/style/text.h"
#include "ui/views/view.h"
#include "ui/views/viewkind.h"
#include "ui/widgets/itemviews.h"

#include <QComboBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QListWidget>
#include <QScopedValueRollback>
#include <QSplitter>
#include <QTableView>
#include <QToolBar>
#include <fmt/format.h>

namespace layerscope {

namespace {

class SourceView : public View
{
public:
    explicit SourceView(Session &session)
        : View(session), m_model(new ListingModel(this)), m_text(new WithEmptyState<QTableView>),
          m_costliest(new QListWidget), m_note(new Caption), m_filter(new QLineEdit)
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
    ColumnId costColumn() const { return m_costs.empty() ? ColumnId() : m_costs[m_cost->currentIndex()]; }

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

        if (isNewRun)
            m_filter->clear();
        try {
            m_lines = filteredSourceLines(*analysis(), [this](const Table &table) {
                return filterRows(table, parseFilter(table, m_filter->text().toStdString()));
            });
        } catch (const UsageError &failure) {
            return m_note->setCaption(u"Filter: "_s + plain(failure.what()));
        }
        m_text->setEmptyText(
            analysis()->offers(tables::sourceLines) ? QString() : plain(whyEmpty(*analysis(), tables::sourceLines)));
        m_note->setCaption({});
        if (isNewRun)
            offerChoices();
        listCostliest();
        showFile();
        showSelection(true);
    }

    void offerChoices()
    {
        m_costs.clear();
        m_cost->clear();
        for (const ColumnId id : {col::opTotal.id, col::execTotal.id, col::deviceTotal.id}) {
            if (!lines().hasNumbers(id))
                continue;
            m_costs.push_back(id);
            m_cost->addItem(plain(lines().at(id).spec.label));
            if (id == lines().rankedBy)
                m_cost->setCurrentIndex(m_cost->count() - 1);
        }
        m_files = sourceFiles(lines(), costColumn());
        m_file->clear();
        for (const std::string &file : m_files)
            m_file->addItem(plain(afterLast(file, "/")));
    }

    void listCostliest()
    {
        constexpr size_t mostListed = 30;
        const QSignalBlocker blocker(m_costliest);
        m_costliest->clear();
        const Column *cost = lines().find(costColumn());
        if (!cost)
            return;
        m_ranked = lines().allRows();
        sortRows(m_ranked, cost->value, true);
        m_ranked.resize(std::min(m_ranked.size(), mostListed));
        for (const uint32_t row : m_ranked) {
            const QString place =
                plain(fmt::format("{}:{:.0f}({})", afterLast(lines().text(col::file, row), "/"),
                                  lines().number(col::line, row).value_or(0), lines().text(col::function, row)));
            m_costliest->addItem(quantity(cost->number(row), Unit::Micros) + u'\t' + place);
        }
    }

    void showFile()
    {
        if (m_files.empty())
            return;
        m_model->setListing(annotate(document().profile(), lines(), m_files[m_file->currentIndex()], costColumn(),
                                     Settings().relocations()));
        const Listing &listing = m_model->listing();
        const auto hasModules = [](const auto &line) { return !line.second.modules.empty(); };
        m_text->setColumnHidden(ListingModel::Modules, std::ranges::none_of(listing.lines, hasModules));
        m_text->resizeColumnToContents(ListingModel::Modules);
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
        // Backwards, so that the first line is the one that stays in view.
        for (int row = m_model->rowCount() - 1; row >= 0 && !highlight().isEmpty(); --row) {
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
        Settings().addRelocation(relocationOf(recorded, toPath(found)));
        showFile();
    }

    ListingModel *m_model;
    WithEmptyState<QTableView> *m_text;
    QListWidget *m_costliest;
    Caption *m_note;
    QLineEdit *m_filter;
    Table m_lines;
    QComboBox *m_file;
    QComboBox *m_cost;
    /// The columns that it offers.
    std::vector<ColumnId> m_costs;
    Names m_files;
    Rows m_ranked;
    bool m_marking = false;
};

} // namespace

ViewKind sourceView()
{
    return {.id = u"source"_s,
            .title = u"Source"_s,
            .workspace = Workspace::Inspect,
            .place = DockPlace::Centre,
            .create = createView<SourceView>,
            .applies = [](const Session &session) { return session.document.analysis()->offers(tables::sourceLines); }};
}

} // namespace layerscope
