#pragma once

#include "core/runs/collectives.h"

namespace layerscope {

namespace col {
inline constexpr ColumnSpec rank{"rank", "Rank", Label, None, Main};
inline constexpr ColumnSpec late{"late_us", "Late", Micros, None, Main};
inline constexpr ColumnSpec waited{"wait_us", "Waiting", Micros, Sum, Main};
} // namespace col

/// The ranks of one distributed job, set side by side. A run on its own is a job of one rank. It points into the
/// digests.
struct RankJob {
    struct Rank {
        const RunDigest *digest;
        /// Among all the runs that were opened.
        size_t run;
        /// How late it came to the blocking matches, less its one worst time; and how long it waited for the last.
        Number late = {};
        Number waited = {};
    };

    /// In order of rank.
    std::vector<Rank> ranks = {};
    MatchedCollectives matched = {};
    size_t blockingMatches = 0;
    /// In `ranks`.
    std::optional<size_t> straggler = {};

    /// With too few matches, the straggler is judged by ownWorkOf() instead.
    bool isJudgedByLateness() const { return blockingMatches >= 4; }
    const CollectivePart &partOf(const Collective::Member &member) const
    {
        return ranks[member.rank].digest->record.parts[member.part];
    }
    /// The one in the middle of all but `other`, by what the straggler is judged by. There must be two ranks or more.
    size_t typicalRankBeside(size_t other) const;
    /// None if no trace says.
    std::optional<int64_t> worldSize() const;
};

/// The ranks of one folder are a job, if they all differ. In order of their first runs; every run is in one.
std::vector<RankJob> jobsOf(const std::vector<RunDigest> &digests, const Task &task);

/// How long a rank works in a step, not counting its wait for the others.
Number ownWorkOf(const RunDigest &digest);

/// Row n is the job's collective n. It points into the job.
Table collectivesTable(const RankJob &job);

} // namespace layerscope
