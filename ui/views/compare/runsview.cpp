#include "core/present/ranktext.h"
#include "ui/paint/labels.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"
#include "ui/views/chartpanel.h"
#include "ui/views/viewkind.h"
#include "ui/widgets/tablepanel.h"

#include <QLineEdit>
#include <QSplitter>

namespace layerscope {
namespace {

QString captionOf(const RunSet &runs)
{
    Names notes = notesOnJobs(runs);
    if (const size_t warnings = runs.warnings().warningCount())
        notes.push_back(counted(warnings, "warning") + "; open a run to see its own.");
    return plain(joinNonEmpty(notes, " "));
}

class RunsView : public View
{
public:
    explicit RunsView(Session &session) : View(session), m_panel(makeTablePanel())
    {
        QToolBar *bar = addToolBar();
        QAction *open = bar->addAction(u"Open"_s, this, [this] { document().chooseRun(m_chosen); });
        open->setToolTip(u"Open the selected run"_s);
        QAction *compare = bar->addAction(u"Compare"_s, this, &RunsView::compareWithChosen);
        compare->setToolTip(u"Compare the open run with the selected one"_s);
        bar->addWidget(m_panel->filterBox());
        QAction *save = bar->addAction(lineIcon("save"), u"Save as CSV…"_s, this,
                                       [this] { exportCsv(this->session(), this, u"runs"_s, m_panel->shownSource()); });
        m_chart = new ChartPanel(chartCalled("runs", ChartSubject::AllRuns), bar, save);

        auto *splitter = new QSplitter;
        splitter->addWidget(m_panel);
        splitter->addWidget(bordered(m_chart));
        splitter->setSizes({600, 400});
        addBareRow(splitter);
        setFocusProxy(m_panel);

        connect(m_panel, &TablePanel::rowsChosen, this, [this](const Rows &rows) {
            if (!rows.empty())
                m_chosen = rows.front();
        });
        connect(m_panel, &TablePanel::rowActivated, &session.document, &Document::chooseRun);
        connect(&session.allRuns, &AllRuns::changed, this, &RunsView::showRuns);
    }

    bool hasPicture() const override { return true; }
    PictureMaker pictureMaker() const override { return m_chart->pictureMaker(64); }

private:
    void compareWithChosen()
    {
        const Document::State &state = document().state();
        RunList &runs = session().runs;
        const EntryId chosen = runs.add({.discovery = state.discovery, .index = m_chosen}, toPaths(state.paths));
        if (chosen == runs.shown())
            emit session().announced(u"Select another run than the open one"_s);
        else
            session().comparer.compareOnly({runs.shown(), chosen});
    }

    // The digests hold no run, and stay on show while the user goes from one of the runs to the next.
    void forgetRun() override {}

    void showRun(bool) override
    {
        if (session().allRuns.isCancelled())
            session().allRuns.restart();
        session().allRuns.request();
        showRuns();
    }

    void showRuns()
    {
        const RunSetPtr &runs = session().allRuns.runs();
        if (runs && runs == m_shown)
            return;
        m_shown = runs;
        m_chosen = 0;
        m_panel->filterBox()->clear();
        if (!runs) {
            m_panel->setContent({.whyEmpty = session().allRuns.status()});
            m_chart->clear(session().allRuns.status());
            return;
        }
        Table table = runs->table();
        table.dropEmptyColumns();
        m_panel->setContent({.source = {.owner = runs, .table = std::move(table)},
                             .key = u"runs"_s,
                             .noun = "run",
                             .caption = captionOf(*runs)});
        m_chart->offerControls({.runs = runs});
        m_chart->showChart({.runs = runs}, shared(Colours()));
    }

    TablePanel *m_panel;
    ChartPanel *m_chart = nullptr;
    RunSetPtr m_shown;
    size_t m_chosen = 0;
};

} // namespace

ViewKind runsView()
{
    return {.id = u"runs"_s,
            .title = u"All runs in the folder"_s,
            .workspace = Workspace::Compare,
            .place = DockPlace::Bottom,
            .create = createView<RunsView>,
            .applies = [](const Session &session) {
                return session.document.state().discovery->runs.size() > 1 && !isComparing(session);
            }};
}

} // namespace layerscope
