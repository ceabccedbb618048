#pragma once

#include "core/analysis/analysis.h"

// The rules that hold for every format. Each keeps its sentences beside its thresholds, which docs/findings.md lists.
// An absent Number compares below every threshold, so a rule whose figure the run lacks stays quiet. Those that take
// `advice` are for a format to call, with the words of its own tools.

namespace layerscope {

inline constexpr std::string_view coldRunRule = "cold-run";
inline constexpr std::string_view warmUpRule = "warm-up-step";
inline constexpr std::string_view launchTimesRule = "launch-times-only";
inline constexpr std::string_view fakeQuantisationRule = "quantization-not-applied";
inline constexpr std::string_view deviceIdleRule = "device-idle";
inline constexpr std::string_view launchBoundRule = "launch-bound";
inline constexpr std::string_view dataMovementRule = "data-movement";
inline constexpr std::string_view precisionRule = "precision-not-enabled";

inline std::string percentText(Number share)
{
    return formatQuantity(share, Unit::Percent);
}

inline std::string timeText(Number micros)
{
    return formatQuantity(micros, Unit::Micros);
}

/// What clicking the table's greatest row would select.
Refs subjectsOfGreatest(const Table &table, ColumnId column);

// About layers.
void findFakeQuantisation(const Analysis &analysis, Findings &findings);
void findDataMovement(const Analysis &analysis, Findings &findings);
void findCpuFallback(const Analysis &analysis, Findings &findings);
void findLaunchTimes(const Analysis &analysis, Findings &findings);
void findOpaqueLayers(const Analysis &analysis, std::string_view advice, Findings &findings);
/// One layer, operator or kernel that outweighs the rest, or else one kind of them, unless the findings so far
/// already advise on it. Where a single call causes that, the finding is about the call.
void findDominantCost(const Analysis &analysis, Findings &findings);

// About work, set against the device's peaks.
void findInefficientWork(const Analysis &analysis, Findings &findings);
void findFp32Products(const Analysis &analysis, std::string_view advice, Findings &findings);

// About how the device and the steps spend their time.
void findDeviceCopies(const Analysis &analysis, Findings &findings);
/// Who waits for whom: the device for the host, the host for the device or for data, or both for other ranks.
void findWaiting(const Analysis &analysis, Findings &findings);
void findRecompute(const Analysis &analysis, Findings &findings);
/// Whether the only step in scope is the first after loading the model.
bool isColdRun(const Analysis &analysis);
void findColdRun(const Analysis &analysis, Findings &findings);
void findWarmUp(const Analysis &analysis, Findings &findings);

} // namespace layerscope
