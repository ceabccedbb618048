#include "ui/session/allruns.h"

#include "core/present/charts/rankcharts.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "ui/style/text.h"

namespace layerscope {

AllRuns::AllRuns(const Document &document) : m_document(document)
{
    m_job.onProgress = [this](double part) {
        const size_t count = m_discovery->runs.size();
        publish(nullptr, u"Reading the runs: %1 of %2"_s.arg(qRound(part * static_cast<double>(count))).arg(count));
        emit progressed(part);
    };
    m_job.onFailure = [this](const QString &message) { publish(nullptr, message); };
    connect(&document, &Document::aboutToShow, this, &AllRuns::followDocument);
}

void AllRuns::followDocument()
{
    // Choosing another of the same runs keeps the set.
    if (!m_document.isOpen() || m_discovery != m_document.state().discovery ||
        m_steps != m_document.analysis()->scope().steps) {
        m_job.cancel();
        m_discovery.reset();
        m_choice = {};
        releaseInBackground(std::exchange(m_runs, nullptr));
    }
    resetChoice();
}

void AllRuns::request()
{
    LAYERSCOPE_ASSERT(m_document.isOpen());
    if (m_discovery)
        return;
    m_discovery = m_document.state().discovery;
    m_steps = m_document.analysis()->scope().steps;
    m_job.start([discovery = m_discovery,
                 steps = m_steps](const Task &task) { return std::make_shared<const RunSet>(*discovery, steps, task); },
                [this](RunSetPtr runs) { publish(std::move(runs), {}); });
    publish(nullptr, u"Reading the runs…"_s);
}

void AllRuns::cancel()
{
    if (!isReading())
        return;
    m_job.cancel();
    publish(nullptr, u"Reading the runs was cancelled."_s);
}

void AllRuns::restart()
{
    m_discovery.reset();
    request();
}

void AllRuns::chooseRanks(std::vector<size_t> ranks, const QObject *source)
{
    if (ranks.empty() || !job())
        return;
    sortUnique(ranks);
    m_choice.ranks = std::move(ranks);
    emit choiceChanged(source);
}

void AllRuns::chooseCollective(size_t collective, const QObject *source)
{
    if (!job())
        return;
    m_choice.collective = collective;
    std::vector<size_t> ranks = m_choice.ranks;
    ranks.push_back(job()->matched.collectives[collective].last().rank);
    chooseRanks(std::move(ranks), source);
}

void AllRuns::chooseOnceRead(Choice choice)
{
    if (!job())
        m_choice = std::move(choice);
}

void AllRuns::resetChoice()
{
    const RankJob *before = std::exchange(m_chosenIn, job());
    if (before == job())
        return;
    if (before)
        m_choice = {};
    if (!job())
        return;
    sortUnique(m_choice.ranks);
    std::erase_if(m_choice.ranks, [this](size_t rank) { return rank >= job()->ranks.size(); });
    if (m_choice.collective >= job()->matched.collectives.size())
        m_choice.collective.reset();
    if (m_choice.ranks.empty())
        m_choice.ranks = ranksToStartWith(*job());
}

void AllRuns::publish(RunSetPtr runs, const QString &status)
{
    m_runs = std::move(runs);
    m_status = status;
    resetChoice();
    emit changed();
}

} // namespace layerscope
