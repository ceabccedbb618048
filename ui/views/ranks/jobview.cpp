#include "ui/views/ranks/jobview.h"

namespace layerscope {

JobView::JobView(Session &session) : View(session)
{
    connect(&session.allRuns, &AllRuns::changed, this, &JobView::follow);
    connect(&session.allRuns, &AllRuns::choiceChanged, this, [this](const QObject *source) {
        if (source != this && isVisible() && m_job && m_job == allRuns().job())
            showChoice();
    });
}

ChartInput JobView::chartInput() const
{
    return {.runs = allRuns().runs(),
            .runOfJob = document().state().run,
            .ranks = allRuns().choice().ranks,
            .collective = allRuns().choice().collective};
}

void JobView::forgetRun()
{
    if (allRuns().runs() == m_runs)
        return;
    m_job = nullptr;
    showJob(nullptr);
    m_runs.reset();
}

void JobView::showRun(bool)
{
    allRuns().request();
    follow();
}

void JobView::showEvent(QShowEvent *event)
{
    View::showEvent(event);
    follow();
    if (m_job)
        showChoice();
}

void JobView::follow()
{
    if (!isVisible() || !document().isOpen() || (m_job && m_job == allRuns().job()))
        return;
    // The old ones stay alive until the view has let go of them.
    const RunSetPtr old = std::exchange(m_runs, allRuns().runs());
    m_job = allRuns().job();
    showJob(m_job);
    if (m_job)
        showChoice();
}

bool hasRank(const Session &session)
{
    return session.document.isOpen() && session.document.profile().info.rank.has_value();
}

bool hasOtherRanks(const Session &session)
{
    const Document::State &state = session.document.state();
    return hasRank(session) &&
           std::ranges::count(state.discovery->runs, state.discovery->runs[state.run].folder, &RunSource::folder) > 1;
}

} // namespace layerscope
