#pragma once

#include "ui/views/viewkind.h"

namespace layerscope {

/// A view of the open run's job. Showing it starts the reading of the ranks.
class JobView : public View
{
public:
    explicit JobView(Session &session);

protected:
    /// Null while the ranks are being read. AllRuns::status() then says how far that is.
    virtual void showJob(const RankJob *job) = 0;
    /// Only with a job, and not for a choice that was made in this view.
    virtual void showChoice() {}

    AllRuns &allRuns() const { return session().allRuns; }
    ChartInput chartInput() const;

private:
    // The digests hold no run, and stay on show while the user goes from one rank to the next.
    void forgetRun() override;
    void showRun(bool isNewRun) override;
    void showEvent(QShowEvent *event) override;
    void follow();

    RunSetPtr m_runs;
    const RankJob *m_job = nullptr;
};

/// For ViewKind::applies.
bool hasRank(const Session &session);
bool hasOtherRanks(const Session &session);

} // namespace layerscope
