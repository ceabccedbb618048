#pragma once

#include "core/readers/nsight/items.h"
#include "core/readers/nsight/ranges.h"

#include <map>

namespace layerscope::nsight {

struct Range {
    RangeKind kind;
    /// That of its row in a table.
    StringId name;
    /// An operator's input shapes; an ONNX node's type; or for a library's range, the name of its domain.
    StringId detail = {};
};

/// What an export holds beside the profile's events. Those are the ranges, then the calls, the items and the markers,
/// each in the order of their rows.
struct Recording {
    struct Moment {
        TrackId thread;
        Nanos time = 0;
        auto operator<=>(const Moment &) const = default;
    };

    /// What a library's range is depends on what lies around it, so link() settles that.
    IdVector<EventId, Range> ranges;
    size_t callCount = 0;
    /// In the order of CallTree::items, which have their launches but no owners yet.
    std::vector<ItemSource> itemSources;
    /// For the items of graphs that were traced by node: the place among the items, and when its node was created.
    std::vector<std::pair<uint32_t, Moment>> creations;
    /// How many more there are whose creation was not recorded.
    size_t itemsWithoutCreation = 0;
    /// When any node of a graph was created, in order.
    std::vector<Moment> captures;
    /// For each track, its thread; for a stream, its process.
    IdVector<TrackId, GlobalId> threads;
    /// For each thread on which PyTorch runs the backward pass, its process's main thread, if that has events.
    std::map<TrackId, TrackId> mainThreads;
    /// What Nsight Systems itself said. It matters less than any advice of ours, so it comes last.
    Diagnostics reported;

    bool isRange(EventId event) const { return ranges.has(event); }
    size_t hostEventCount() const { return ranges.size() + callCount; }
    ItemSource sourceOf(EventId item) const { return itemSources[item.index() - hostEventCount()]; }
};

/// Reads the events and tracks into the profile, and ties each device item to its launch. Throws FileError.
Recording readRecording(const LocalFile &file, Profile &profile, const Task &task);

} // namespace layerscope::nsight
