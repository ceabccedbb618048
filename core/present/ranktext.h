#pragma once

#include "core/runs/runset.h"

namespace layerscope {

/// "Rank 2", or for a run without a rank its name.
std::string labelOfRank(const RankJob &job, size_t rank);
/// The name of its folder.
std::string labelOfJob(const RankJob &job);

/// Who holds the job up, or that nobody does; and the evidence, as a sentence.
struct JobVerdict {
    std::string title;
    std::string evidence;
};
JobVerdict verdictOn(const RankJob &job);

/// Which ranks are missing. Empty if none is, or if the traces do not say how many there were.
std::string missingRanksNote(const RankJob &job);
/// Where a rank's trace lay, if only its digest is here. Otherwise empty.
std::string traceNoteOf(const RankJob &job, std::optional<size_t> rank);
/// For the `runs` table: each job's straggler and missing ranks.
Names notesOnJobs(const RunSet &runs);
/// For the `collectives` table: where its figures are only bounds or estimates, or why it has no rows.
Names notesOnCollectives(const RankJob &job);

/// "allreduce of 76.8 kB in step 1: rank 2 came last, 30.8 ms after the first. The transfer took 39.1 ms."
std::string describeCollective(const RankJob &job, size_t collective);

// As the window shows them. They point into the job.
/// Row n is the job's rank n.
Table shownRanks(const RankJob &job);
/// With what tells most first, and bandwidths by the second.
Table shownCollectives(const RankJob &job);

} // namespace layerscope
