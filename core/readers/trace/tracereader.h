#pragma once

#include "core/readers/reader.h"

namespace layerscope {

/// A format whose files are JSON traces, each one run.
class TraceReader : public Reader
{
public:
    /// Asks claimsTraceKey() and claimsTraceEvent() about the file's head.
    std::optional<Recognition> recognise(const Probe &probe) const override;
    std::vector<RunSource> formRuns(const std::string &folderName, const RunFiles &files,
                                    Diagnostics &diagnostics) const override;
};

/// The file's name less the endings that traces have.
std::string traceRunName(const InputFile &file);
/// Whether the head is an object with `traceEvents`, or an array of events.
bool startsLikeTrace(const Probe &probe);
/// Host and device time, first the one that bounds the run.
std::vector<Metric> metricsOfTrace(const Profile &profile);

} // namespace layerscope
