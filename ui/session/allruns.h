#pragma once

#include "core/runs/runset.h"
#include "ui/session/document.h"

namespace layerscope {

/// The digests of all the runs that were opened with the open one, in its steps, and what is chosen among the ranks of
/// its job. That means reading every file, so it starts only when a view asks.
class AllRuns : public QObject
{
    Q_OBJECT

public:
    explicit AllRuns(const Document &document);

    /// Starts reading, unless that is done, under way or cancelled. A run must be open.
    void request();
    void cancel();
    void restart();
    bool isReading() const { return m_job.isRunning(); }
    bool isCancelled() const { return m_discovery && !m_runs && !isReading(); }

    /// Null until they have been read; `status` then says how far that is.
    const RunSetPtr &runs() const { return m_runs; }
    const QString &status() const { return m_status; }
    /// That of the open run; null until the runs have been read.
    const RankJob *job() const { return m_runs ? &m_runs->jobOf(m_document.state().run) : nullptr; }

    /// In the job's ranks and collectives.
    struct Choice {
        std::vector<size_t> ranks = {};
        std::optional<size_t> collective = {};
    };
    const Choice &choice() const { return m_choice; }
    /// `source` is the view that the user acted in.
    void chooseRanks(std::vector<size_t> ranks, const QObject *source);
    /// Also brings the rank that came last among the chosen ones.
    void chooseCollective(size_t collective, const QObject *source);
    /// While the runs are being read: what to choose then, as far as the job has it.
    void chooseOnceRead(Choice choice);

signals:
    /// The runs, or how far they have been read.
    void changed();
    void progressed(double fraction);
    void choiceChanged(const QObject *source);

private:
    void followDocument();
    void publish(RunSetPtr runs, const QString &status);
    void resetChoice();

    const Document &m_document;
    /// What was requested; null if nothing was.
    std::shared_ptr<const Discovery> m_discovery;
    std::optional<StepRange> m_steps;
    RunSetPtr m_runs;
    QString m_status;
    /// The job that the choice is of.
    const RankJob *m_chosenIn = nullptr;
    Choice m_choice;
    Job m_job;
};

} // namespace layerscope
