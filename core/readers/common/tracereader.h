#pragma once

#include "core/io/trace/traceevent.h"
#include "core/readers/reader.h"

namespace layerscope {

/// A format whose files are JSON traces, each one run.
class TraceReader : public Reader
{
public:
    /// The signs of the format. The first may come late in a file, so the generic reader asks about each top-level key
    /// and each event that it meets.
    virtual bool claimsTraceKey(std::string_view) const { return false; }
    virtual bool claimsTraceEvent(const TraceEvent &) const { return false; }

    /// Asks claimsTraceKey() and claimsTraceEvent() about the file's head.
    std::optional<Recognition> recognise(const Probe &probe) const override;
    std::vector<RunSource> formRuns(const std::string &folderName, const RunFiles &files,
                                    Diagnostics &diagnostics) const override;
};

/// The file's name less the endings that traces have.
std::string traceRunName(const InputFile &file);
/// Whether the head is an object with `traceEvents`, or an array of events.
bool startsLikeTrace(const Probe &probe);
/// Those of allReaders(), in its order.
const std::vector<const TraceReader *> &allTraceReaders();

} // namespace layerscope
