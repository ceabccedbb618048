#pragma once

#include "core/analysis/collectivepart.h"
#include "core/analysis/work/work.h"
#include "core/io/inputfile.h"
#include "core/model/profile.h"
#include "core/readers/common/tracestore.h"
#include "core/readers/pytorch/names.h"

#include <deque>
#include <unordered_map>

namespace layerscope::pytorch {

using SequenceNumbers = std::deque<std::pair<EventId, uint32_t>>;

/// What a trace holds beside the profile's events, before any of it is linked.
struct Recording {
    struct Moment {
        TrackId track;
        Nanos time = 0;
        auto operator<=>(const Moment &) const = default;
    };
    struct Allocation {
        Moment at;
        int64_t bytes;
        /// Of its event, in the file.
        uint64_t offset : 63;
        bool onDevice : 1;
    };
    /// The two ends of a flow.
    struct Link {
        std::optional<Moment> from;
        std::optional<Moment> to;
    };

    /// An operator's `External id`; a call's or an item's correlation. HostCalls frees both once it has used them.
    IdVector<EventId, int64_t> key;
    IdVector<EventId, StringId> shapes;
    std::unordered_map<EventId, StringId> callStacks;
    std::vector<Allocation> allocations;
    /// From the forward pass to the backward pass; and on Ascend, from an operator to the start of its device item.
    std::vector<Link> backwardLinks;
    std::vector<Link> launchLinks;
    /// Where several ranks were merged into the file: each lane's, counted as they occur.
    IdVector<TrackId, size_t> ranks;
    size_t rankCount = 0;
    /// Without its groups and parts, which are read only when they are asked for.
    RankRecord rank;
    /// The profiler collected hardware counters, which it does in place of kernel times.
    bool hasOnlyCounters = false;
    /// Of operators; empty if there are links, which say the same for certain.
    SequenceNumbers sequenceNumbers;
    /// The frames and annotations that are calls of modules, and those modules by the name of their events.
    std::vector<EventId> moduleCalls;
    std::unordered_map<StringId, ModuleKey> modules;
    /// For the launches that name their kernel, in order of id.
    std::vector<std::pair<EventId, StringId>> launchedKernels;
    StringPool kernelNames;

    /// That of the first device item; without any, the first that the trace lists.
    std::optional<RecordedGpu> gpu;
    /// For each track that holds Python frames, once those have been moved aside: the thread that they ran on.
    std::map<TrackId, TrackId> threadsOfFrames;

    std::optional<TraceArguments> arguments;

    /// Empty unless the launch names it.
    std::string_view kernelOf(EventId launch) const;
};

/// Reads the events, tracks, counters and facts into the profile.
Recording readRecording(const InputFile &file, Profile &profile, const Task &task);

} // namespace layerscope::pytorch
