#pragma once

#include "core/analysis/formatextension.h"
#include "core/analysis/metric.h"
#include "core/analysis/scope.h"
#include "core/analysis/tablekind.h"
#include "core/model/profile.h"

#include <mutex>

namespace layerscope {

struct BlockMap;

/// A run that has been read: its data, and how its format extends the analysis of that.
struct Run {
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
};

using RunPtr = std::shared_ptr<const Run>;

/// Keeps the whole run alive.
inline ProfilePtr profileOf(const RunPtr &run)
{
    return {run, &run->profile};
}

} // namespace layerscope
