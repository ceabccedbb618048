#pragma once

#include "core/analysis/formatextension.h"
#include "core/analysis/metric.h"
#include "core/analysis/scope.h"
#include "core/analysis/tablekind.h"
#include "core/model/profile.h"

#include <mutex>

namespace layerscope {

struct BlockMap;
struct DeviceGaps;
class HostIndex;
class Labels;

/// A run that has been read: its data, and how its format extends the analysis of that.
struct Run {
    Run();
    ~Run();

    Profile profile;
    FormatExtensionPtr format;
    /// As the format gave them.
    std::vector<Metric> metrics;
    /// The shared tables and the format's own, in order of place.
    std::vector<TableKind> tables;

    /// Kept by blockMapOf(), so that all scopes with the same groups share one map.
    struct LatestBlocks {
        std::mutex mutex;
        std::vector<UserGroup> groups;
        std::shared_ptr<const BlockMap> map;
    };
    mutable LatestBlocks latestBlocks;

    // The same in every scope, and worked out when first asked for, so ask off the GUI thread. The first two may read
    // the file again, and throw FileError.
    const RunWork &work(const Task &task = {}) const;
    const std::vector<MemoryLog> &memoryLogs(const Task &task = {}) const;
    /// Empty unless the format explains gaps.
    const std::vector<DeviceGaps> &gaps() const;
    const HostIndex &hostIndex() const;
    const Labels &labels() const;

private:
    struct Kept;
    std::unique_ptr<Kept> m_kept;
};

using RunPtr = std::shared_ptr<const Run>;

/// Keeps the whole run alive.
inline ProfilePtr profileOf(const RunPtr &run)
{
    return {run, &run->profile};
}

} // namespace layerscope
