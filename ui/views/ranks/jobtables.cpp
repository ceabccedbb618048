#include "core/present/ranktext.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"
#include "ui/views/ranks/jobview.h"
#include "ui/widgets/tablepanel.h"

#include <QFileInfo>
#include <QLineEdit>
#include <QToolBar>

namespace layerscope {

namespace {

class JobTableView : public JobView
{
protected:
    JobTableView(Session &session, const QString &csvName) : JobView(session), m_panel(makeTablePanel())
    {
        QToolBar *bar = addToolBar();
        m_panel->filterBox()->setPlaceholderText(u"Filter: words, or wait_us>1ms"_s);
        bar->addWidget(m_panel->filterBox());
        bar->addAction(lineIcon("columns"), u"Columns"_s, this,
                       [this] { m_panel->columns().showMenu(mapToGlobal(QPoint(width() - 160, 30))); });
        bar->addAction(lineIcon("save"), u"Save as CSV…"_s, this,
                       [this, csvName] { exportCsv(this->session(), this, csvName, m_panel->shownSource()); });
        addBareRow(m_panel);
        connect(m_panel, &TablePanel::arranged, this, [this] { showChoice(); });
    }

    TablePanel &panel() const { return *m_panel; }

    /// `contentOf` is asked only if there is a job.
    void show(const RankJob *job, const std::function<TablePanel::Content()> &contentOf)
    {
        m_panel->filterBox()->clear();
        TablePanel::Content content = job ? contentOf() : TablePanel::Content{.whyEmpty = allRuns().status()};
        // One set of runs can hold several jobs.
        if (job)
            content.source.owner = std::shared_ptr<const RankJob>(allRuns().runs(), job);
        m_panel->setContent(std::move(content));
    }

private:
    TablePanel *m_panel;
};

class RankTableView : public JobTableView
{
public:
    explicit RankTableView(Session &session) : JobTableView(session, u"ranks"_s)
    {
        connect(&panel(), &TablePanel::rowsChosen, this,
                [this](const Rows &rows) { allRuns().chooseRanks({rows.begin(), rows.end()}, this); });
        connect(&panel(), &TablePanel::rowActivated, this, [this](size_t row) {
            const RankJob *job = allRuns().job();
            if (!job)
                return;
            const std::string &trace = job->ranks[row].digest->trace;
            if (trace.empty())
                document().chooseRun(job->ranks[row].run);
            else if (QFileInfo::exists(fromPath(trace)))
                document().open({fromPath(trace)});
            else
                emit this->session().failed(plain(traceNoteOf(*job, row) + " Copy it here to look inside."));
        });
    }

private:
    void showJob(const RankJob *job) override
    {
        show(job, [job]() -> TablePanel::Content {
            return {.source = {.table = shownRanks(*job)},
                    .key = u"ranks"_s,
                    .noun = "rank",
                    .caption = u"The timeline shows those selected. Double-click one to open it."_s};
        });
    }

    void showChoice() override
    {
        panel().markRows([ranks = allRuns().choice().ranks](
                             const Table &, size_t row) { return std::ranges::binary_search(ranks, row); },
                         false);
    }
};

class CollectivesView : public JobTableView
{
public:
    explicit CollectivesView(Session &session) : JobTableView(session, u"collectives"_s)
    {
        connect(&panel(), &TablePanel::rowsChosen, this, [this](const Rows &rows) {
            if (rows.size() == 1)
                allRuns().chooseCollective(rows.front(), this);
        });
    }

private:
    void showJob(const RankJob *job) override
    {
        show(job, [job]() -> TablePanel::Content {
            const QString notes = plain(join(notesOnCollectives(*job), " "));
            return {.source = {.table = shownCollectives(*job)},
                    .key = u"collectives"_s,
                    .noun = "collective",
                    .caption = job->matched.collectives.empty() ? QString() : notes,
                    .whyEmpty = notes};
        });
    }

    void showChoice() override
    {
        panel().markRows([chosen = allRuns().choice().collective](const Table &, size_t row) { return row == chosen; },
                         true);
    }
};

} // namespace

ViewKind rankTableView()
{
    return {.id = u"rank-table"_s,
            .title = u"Ranks"_s,
            .workspace = Workspace::Ranks,
            .place = DockPlace::Left,
            .create = createView<RankTableView>,
            .applies = hasOtherRanks};
}

ViewKind collectivesView()
{
    return {.id = u"collectives"_s,
            .title = u"Collectives"_s,
            .workspace = Workspace::Ranks,
            .place = DockPlace::Right,
            .create = createView<CollectivesView>};
}

} // namespace layerscope
