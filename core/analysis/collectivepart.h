#pragma once

#include "core/model/time.h"

#include <optional>
#include <string>
#include <vector>

namespace layerscope {

enum class CollectiveKind : uint8_t { AllReduce, AllGather, ReduceScatter, AllToAll, Broadcast, Barrier, Other };
std::string_view nameOf(CollectiveKind kind);
/// By what the name contains, in any case and with any underscores.
CollectiveKind collectiveKindIn(std::string_view name);

/// Whether no rank can end it before all have begun.
constexpr bool isBlocking(CollectiveKind kind)
{
    return kind != CollectiveKind::Broadcast && kind != CollectiveKind::Other;
}

/// Two groups are the same only if their names and their ranks are. Both are empty where the trace names none.
struct ProcessGroup {
    std::string name;
    std::string ranks;

    auto operator<=>(const ProcessGroup &) const = default;
};

/// One rank's share in a collective.
struct CollectivePart {
    CollectiveKind kind = CollectiveKind::Other;
    /// In RankRecord::groups.
    uint32_t group = 0;
    Span span = {};
    std::optional<int64_t> groupSize = {};
    Number bytes = {};
    /// The N of the `ProfilerStep#N` in which it was called.
    std::optional<int64_t> profilerStep = {};
    /// Its place among the run's steps.
    std::optional<size_t> step = {};
};

/// What it takes to set one rank beside the others of its job.
struct RankRecord {
    std::optional<int64_t> worldSize;
    /// Ranks on one host share a clock. Empty if it was not recorded.
    std::string hostName;
    /// What the file's timestamps count from.
    Nanos baseTime = 0;
    std::vector<ProcessGroup> groups;
    /// Those in scope, in order of start.
    std::vector<CollectivePart> parts;
};

} // namespace layerscope
