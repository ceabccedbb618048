#pragma once

#include "core/runs/runset.h"
#include "ui/session/document.h"

namespace layerscope {

/// The digests of all the runs that were opened with the open one, in its steps. That means reading every file, so it
/// starts only when a view asks.
class AllRuns : public QObject
{
    Q_OBJECT

public:
    explicit AllRuns(const Document &document);

    /// Starts reading, unless that is done or under way. A run must be open.
    void request();

    /// Null until they have been read; `status` then says how far that is.
    const RunSetPtr &runs() const { return m_runs; }
    const QString &status() const { return m_status; }

signals:
    void changed();

private:
    void dropIfOutdated();
    void publish(RunSetPtr runs, const QString &status);

    const Document &m_document;
    /// What was requested; null if nothing was.
    std::shared_ptr<const Discovery> m_discovery;
    std::optional<StepRange> m_steps;
    RunSetPtr m_runs;
    QString m_status;
    Job m_job;
};

} // namespace layerscope
