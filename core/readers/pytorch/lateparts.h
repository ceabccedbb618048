#pragma once

#include "core/analysis/host/allocations.h"
#include "core/analysis/host/hostindex.h"
#include "core/analysis/work/work.h"
#include "core/readers/pytorch/recording.h"

// What is taken from a trace only when an analysis asks why it is slow. The first two read the file again.

namespace layerscope::pytorch {

/// Whether any operator that can be counted has shapes.
bool hasCountableCalls(const Profile &profile);
RunWork countWork(const Profile &profile, const TraceArguments &arguments, const Task &task);

/// Empty where the events have no addresses, as in PyTorch 1.9.
std::vector<MemoryLog> readMemoryLogs(std::vector<Recording::Allocation> allocations, const TraceArguments &arguments,
                                      const Task &task);

/// Finds the Python frames of the user's own files.
class UserFrames
{
public:
    /// `threads` gives, for each track of frames, the thread that they ran on.
    UserFrames(const Profile &profile, const std::map<TrackId, TrackId> &threads);

    std::optional<SourcePosition> covering(TrackId thread, Span span) const;

private:
    SliceFinder m_frames;
    std::vector<SourcePosition> m_positions;
};

} // namespace layerscope::pytorch
