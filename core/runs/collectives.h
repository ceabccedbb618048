#pragma once

#include "core/runs/digest.h"

namespace layerscope {

/// The parts of several ranks that are one collective, or a part that matches no other.
struct Collective {
    struct Member {
        /// In the job's ranks, and in that rank's parts.
        uint32_t rank;
        uint32_t part;
        /// On the clock that the ranks of its process group share.
        Span span;
    };

    /// In order of rank.
    std::vector<Member> members;
    bool isBlockingMatch = false;

    Nanos firstStart() const;
    /// The member that starts last; of several, the lowest rank.
    const Member &last() const;
    /// For each member, its start less the median of the others', but at least 0. Only for a match.
    std::vector<Nanos> lateness() const;
};

struct MatchedCollectives {
    /// In order of start.
    std::vector<Collective> collectives;
    /// For each rank: what to add to its own times to put them on the job's clock.
    std::vector<Nanos> shifts;
    /// The greatest offset between two clocks that was estimated and taken off.
    Nanos greatestOffset = 0;
    /// For each rank: whether it shares a host or a blocking match with the others, so that its shift is founded.
    std::vector<bool> isAligned;
};

/// Matches the parts of a job's ranks, which must be in order of rank, and aligns their clocks. docs/ranks.md has the
/// rules.
MatchedCollectives matchCollectives(const std::vector<const RunDigest *> &ranks, const Task &task);

} // namespace layerscope
