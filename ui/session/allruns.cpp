#include "ui/session/allruns.h"

#include "core/support/containers.h"
#include "core/support/errors.h"
#include "ui/style/text.h"

namespace layerscope {

AllRuns::AllRuns(const Document &document) : m_document(document)
{
    m_job.onProgress = [this](double part) { publish(nullptr, u"Reading the runs: %1%"_s.arg(qRound(100 * part))); };
    m_job.onFailure = [this](const QString &message) { publish(nullptr, message); };
    connect(&document, &Document::aboutToShow, this, &AllRuns::dropIfOutdated);
}

void AllRuns::dropIfOutdated()
{
    // Choosing another of the same runs keeps the set.
    if (m_document.isOpen() && m_discovery == m_document.state().discovery &&
        m_steps == m_document.analysis()->scope().steps)
        return;
    m_job.cancel();
    m_discovery.reset();
    m_runs.reset();
}

void AllRuns::request()
{
    LAYERSCOPE_ASSERT(m_document.isOpen());
    if (m_discovery)
        return;
    m_discovery = m_document.state().discovery;
    m_steps = m_document.analysis()->scope().steps;
    m_status = u"Reading the runs…"_s;
    m_job.start([discovery = m_discovery,
                 steps = m_steps](const Task &task) { return shared(RunSet(*discovery, steps, task)); },
                [this](RunSetPtr runs) { publish(std::move(runs), {}); });
}

void AllRuns::publish(RunSetPtr runs, const QString &status)
{
    m_runs = std::move(runs);
    m_status = status;
    emit changed();
}

} // namespace layerscope
