#pragma once

#include "core/analysis/formatextension.h"
#include "core/readers/netrans/npd.h"
#include "core/readers/netrans/origins.h"

namespace layerscope::netrans {

/// Hardware counters, a node trace, or both.
FormatExtensionPtr readCounterForm(const std::optional<Counters> &counters,
                                   const std::optional<std::vector<NodeTraceEntry>> &nodeTrace,
                                   const Companions &companions, Profile &profile);
/// The toolkit's `.profile.json`.
FormatExtensionPtr readReportForm(const InputFile &file, Profile &profile, const Task &task);
/// The driver's console output.
FormatExtensionPtr readLogForm(const InputFile &file, const Companions &companions, Profile &profile, const Task &task);

} // namespace layerscope::netrans
