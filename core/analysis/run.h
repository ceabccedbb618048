#pragma once

#include "core/analysis/formatextension.h"
#include "core/analysis/metric.h"
#include "core/analysis/tablekind.h"
#include "core/model/profile.h"

namespace layerscope {

/// A run that has been read: its data, and how its format extends the analysis of that.
struct Run {
    Profile profile;
    FormatExtensionPtr format;
    /// As the format gave them.
    std::vector<Metric> metrics;
    /// The shared tables and the format's own, in order of place.
    std::vector<TableKind> tables;
};

using RunPtr = std::shared_ptr<const Run>;

/// Keeps the whole run alive.
inline ProfilePtr profileOf(const RunPtr &run)
{
    return {run, &run->profile};
}

} // namespace layerscope
