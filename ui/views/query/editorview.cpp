#include "core/present/captions.h"
#include "core/readers/digesthead.h"
#include "ui/paint/labels.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"
#include "ui/views/query/sqleditor.h"
#include "ui/views/viewkind.h"

#include <QComboBox>
#include <QToolBar>
#include <fmt/format.h>

namespace layerscope {

namespace {

/// "12 rows in 0.31 s", and all that the reader of them must know.
QString statusOf(const Queries::Result &result)
{
    Names parts = {fmt::format("{} in {:.2f} s.", counted(result.linked.table.rowCount, "row"), result.seconds)};
    if (result.isCut)
        parts.emplace_back("⚠\u00A0The query has more rows, which are left out. `layerscope sql` gives them all.");
    if (const std::string warnings = warningsOf(result.diagnostics); !warnings.empty())
        parts.push_back("⚠\u00A0" + warnings);
    return plain(join(parts, " "));
}

class EditorView : public View
{
public:
    explicit EditorView(Session &session)
        : View(session), m_queries(session.queries), m_editor(new SqlEditor), m_status(new Caption(3)),
          m_error(makeNote())
    {
        QToolBar *bar = addToolBar();
        bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        m_run = bar->addAction(lineIcon("run"), u"Run"_s, this, &EditorView::run);
        m_run->setToolTip(u"Run the query (Ctrl+Enter)"_s);
        m_stop = bar->addAction(lineIcon("stop"), u"Stop"_s, &m_queries, &Queries::cancel);
        m_stop->setToolTip(u"Stop the query (Esc)"_s);
        m_stop->setShortcut(Qt::Key_Escape);
        m_reach = addChooser(bar, u"Which runs the tables hold"_s, {},
                             [this] { m_queries.setOverAllRuns(m_reach->currentIndex() == 1); });
        addRow(m_editor, 1);
        m_status->setObjectName(u"queryStatus"_s);
        m_error->setObjectName(u"queryError"_s);
        m_error->setTextInteractionFlags(Qt::TextSelectableByMouse);
        m_error->setContentsMargins(6, 3, 6, 3);
        addRow(m_status);
        addRow(m_error);

        connect(m_editor, &SqlEditor::runWanted, this, &EditorView::run);
        connect(m_editor, &SqlEditor::stopWanted, &m_queries, &Queries::cancel);
        connect(&m_queries, &Queries::stateChanged, this, &EditorView::showState);
        connect(&m_queries, &Queries::helpChanged, this, &EditorView::takeHelp);
        connect(&m_queries, &Queries::progressed, this, [this](double part) {
            m_status->setCaption(part > 0 && part < 1 ? u"Reading the runs: %1%"_s.arg(qRound(100 * part))
                                                      : u"Running…"_s);
        });
        connect(&m_queries, &Queries::queryChosen, m_editor, &SqlEditor::replaceText);
        connect(&m_queries, &Queries::wordChosen, this, [this](const QString &word) {
            m_editor->insertWord(word);
            m_editor->setFocus();
        });
        showState();
    }

    std::optional<int> wantedHeight() const override { return fontMetrics().height() * 15; }

private:
    Fields controls() const override
    {
        if (isUntouched())
            return {};
        return {{.name = "runs", .value = m_queries.isOverAllRuns() ? "all" : "open"},
                {.name = "query", .value = m_editor->toPlainText().toStdString()}};
    }

    /// A project's query is shown, but not run: it may be somebody else's, and endless.
    void setControl(const Field &control) override
    {
        if (control.name == "query") {
            m_editor->replaceText(QString::fromStdString(control.value));
        } else if (control.name == "runs") {
            m_queries.setOverAllRuns(control.value == "all");
            offerRuns();
        }
    }

    void forgetRun() override
    {
        // The example may not suit the next run.
        if (isUntouched()) {
            m_editor->clear();
            m_queries.forgetQuery();
        }
    }

    void showRun(bool) override
    {
        offerRuns();
        m_queries.request();
        takeHelp();
    }

    bool isUntouched() const { return m_editor->toPlainText().isEmpty() || m_editor->toPlainText() == m_firstExample; }

    void offerRuns()
    {
        const size_t count = document().state().discovery->runs.size();
        m_reach->clear();
        m_reach->addItems({u"This run"_s, u"All %1"_s.arg(plain(counted(count, "run")))});
        m_reach->setCurrentIndex(m_queries.isOverAllRuns() ? 1 : 0);
        m_reach->actions().constFirst()->setVisible(count > 1 && !isDigest(document().profile()));
    }

    /// An empty workspace would say nothing, so it starts with an example.
    void takeHelp()
    {
        const auto &help = m_queries.help();
        m_editor->setSchema(help ? help->schema : std::vector<TableSchema>());
        if (!help || help->examples.empty() || !m_editor->toPlainText().isEmpty())
            return;
        m_firstExample = QString::fromStdString(help->examples.front().sql);
        m_editor->setPlainText(m_firstExample);
        m_queries.start(m_firstExample);
    }

    void run() { m_queries.run(m_editor->toPlainText()); }

    void showState()
    {
        const std::optional<Queries::Failure> &failure = m_queries.failure();
        m_stop->setEnabled(m_queries.isRunning());
        m_error->setVisible(failure.has_value());
        m_status->setVisible(!failure);
        if (failure) {
            m_error->setStyleSheet(u"color: %1"_s.arg(Theme::current().worse.name()));
            m_error->setText(failure->message);
            if (failure->place && failure->query == m_editor->toPlainText())
                m_editor->markError(*failure->place);
        } else if (m_queries.isRunning()) {
            m_status->setCaption(u"Running…"_s);
        } else {
            m_status->setCaption(m_queries.result() ? statusOf(*m_queries.result())
                                                    : u"Ctrl+Enter runs the query, and Ctrl+Space completes a word."_s);
        }
    }

    Queries &m_queries;
    SqlEditor *m_editor;
    Caption *m_status;
    QLabel *m_error;
    QAction *m_run = nullptr;
    QAction *m_stop = nullptr;
    QComboBox *m_reach = nullptr;
    QString m_firstExample;
};

} // namespace

ViewKind queryEditorView()
{
    return {.id = u"query"_s,
            .title = u"Query"_s,
            .workspace = Workspace::Query,
            .place = DockPlace::Centre,
            .create = createView<EditorView>};
}

} // namespace layerscope
