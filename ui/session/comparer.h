#pragma once

#include "ui/session/runlist.h"

namespace layerscope {

/// Compares the runs that the Runs list marks with its baseline. If the open run is one of them, all follow its steps
/// and its metric, but not its time range.
class Comparer : public QObject
{
    Q_OBJECT
public:
    Comparer(const Document &main, RunList &runs);

    /// Adds the runs there to the comparison, whose base stays. Without a baseline, the open run becomes that.
    void add(const QStringList &paths, const std::string &runName = {});
    /// The same; but where the open run is no part of the comparison, it becomes the base of a new one.
    void compareWith(const QStringList &paths, const std::string &runName = {});
    /// Compares just these, with the first as the base.
    void compareOnly(const std::vector<EntryId> &ids);
    /// The run in focus becomes the base.
    void swapSides();
    void stop() { m_runs.compareOnly({}); }
    /// None for the table that suits all runs.
    void setTable(std::optional<TableId> table);
    std::optional<TableId> table() const { return m_table; }
    /// Chooses the run whose pair with the base comparison() gives.
    void setFocus(EntryId id);
    /// The comparison of a project that has just been opened is not read until a view asks.
    void request();
    void rest();
    void cancel();

    bool isComparing() const { return !m_runs.project().compared().empty(); }
    bool isLoading() const { return m_adding.isRunning() || (m_job.isRunning() && m_readsRuns); }

    // Null or empty while there is none; `status` then says why.
    const MultiComparisonPtr &all() const { return m_result.comparison; }
    const std::vector<EntryId> &entries() const { return m_result.entries; }
    /// Those of the base.
    const std::shared_ptr<const Colours> &colours() const { return m_result.colours; }
    /// The base against the run in focus.
    ComparisonPtr comparison() const { return all() ? all()->pairs[focus() - 1] : nullptr; }
    /// Among entries().
    size_t focus() const;
    const QString &status() const { return m_status; }

    struct Result {
        MultiComparisonPtr comparison = {};
        std::vector<EntryId> entries = {};
        std::shared_ptr<const Colours> colours = {};
        /// Why there is none, though runs are marked.
        std::string failure = {};
        std::map<EntryId, FoundRun> runs = {};
    };
    /// Gives the comparison as it will be, on any thread: for an export, which cannot wait for a view.
    std::function<Result(const Task &)> work() const;

signals:
    void changed();
    /// The user has asked for a comparison.
    void started();
    void loadingChanged();
    void progressed(double fraction);
    void failed(const QString &message);

private:
    /// All that the result depends on.
    struct Inputs {
        /// Without what does not concern a comparison.
        Project project;
        std::vector<RunList::Condition> conditions;
        /// Null unless it is one of the runs.
        AnalysisPtr open;
        std::optional<TableId> table;

        bool operator==(const Inputs &) const = default;
    };

    Inputs inputs() const;
    void startAdding(const QStringList &paths, const std::string &runName, bool keepsBase);
    void update();
    void publish(Result result, const QString &status);

    const Document &m_main;
    RunList &m_runs;
    /// Those of the result, or of the job that is at work.
    std::optional<Inputs> m_inputs;
    Result m_result;
    QString m_status;
    std::optional<TableId> m_table;
    EntryId m_focus;
    bool m_isWanted = true;
    bool m_readsRuns = false;
    Job m_adding;
    Job m_job;
};

} // namespace layerscope
