#pragma once

#include "core/analysis/analysis.h"
#include "core/readers/paddle/recording.h"

namespace layerscope::paddle {

inline constexpr TableKind modulesKind{.id = TableId("modules"),
                                       .title = "Modules",
                                       .noun = "module",
                                       .place = 360,
                                       .isOrdered = true,
                                       .exceedsRunCost = true,
                                       .isInHtmlReport = true};
inline constexpr TableKind memoryKind{
    .id = TableId("memory"), .title = "Memory", .noun = "row", .place = 850, .isInHtmlReport = true};

Table moduleTable(const Analysis &analysis, const Recording &recording);
Table memoryTable(const Analysis &analysis, const Recording &recording);

/// A device time as a cell: null in a run without device items.
Value onDevice(const Profile &profile, Nanos time);

} // namespace layerscope::paddle
