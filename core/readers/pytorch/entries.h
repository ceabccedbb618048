#pragma once

#include "core/io/trace/traceevent.h"
#include "core/model/stringpool.h"
#include "core/model/timeline.h"

#include <array>
#include <variant>

namespace layerscope::pytorch {

enum class Key : uint8_t {
    Correlation,
    ExternalId,
    Dims,
    OldDims,
    CallStack,
    ModuleId,
    Bytes,
    DeviceType,
    DeviceId,
    Allocated,
    Reserved,
    SequenceNumber,
    Kernel,
    TaskType
};
inline constexpr std::array<std::string_view, 14> keyNames = {
    "correlation",      "External id",     "Input Dims",  "Input dims", "Call stack",
    "Python module id", "Bytes",           "Device Type", "Device Id",  "Total Allocated",
    "Total Reserved",   "Sequence number", "kernel",      "Task Type"};

/// A text in the lists of one EntryReader.
using LocalId = Id<struct LocalTag>;

/// A slice with a usable time.
struct SliceEntry {
    const TraceEvent *event;
    uint64_t offset;
    Nanos start;
    Nanos length;
    /// An operator's `External id`; a call's or an item's correlation.
    int64_t key = 0;
    LocalId name;
    LocalId lane;
    LocalId shapes = {};
    std::optional<uint32_t> sequenceNumber = {};
    Role role;
    /// The event says more than this holds.
    bool hasMore = false;
};

/// A `[memory]` event with a usable time.
struct AllocationEntry {
    uint64_t offset;
    Nanos time;
    int64_t bytes;
    /// None for the host.
    std::optional<int64_t> device;
    Number allocated;
    Number reserved;
    LocalId lane;
};

/// Any other event is left as it is.
using Entry = std::variant<const TraceEvent *, SliceEntry, AllocationEntry>;

/// Does all that can be done with an event without the profile, so that each thread can have one of these. It numbers
/// names, lanes and shapes by itself; whoever stores the entries gives them the profile's ids, in the file's order.
class EntryReader
{
public:
    /// Leaves out the events that nothing needs. The entries point into the events, and last until the next call.
    const std::vector<Entry> &read(std::span<const TraceEvent> events);

    std::string_view name(LocalId id) const { return m_names[StringId(id.index())]; }
    /// As the file spells them.
    std::string_view shapes(LocalId id) const { return m_shapes[StringId(id.index())]; }
    /// The `pid` and the `tid`.
    const std::pair<std::string, std::string> &lane(LocalId id) const { return m_lanes[id]; }

    size_t nameCount() const { return m_names.size(); }
    size_t shapesCount() const { return m_shapes.size(); }
    size_t laneCount() const { return m_lanes.size(); }

private:
    void addSlice(const TraceEvent &event);
    void addAllocation(const TraceEvent &event);
    Role roleOf(const TraceEvent &event);
    LocalId laneOf(const TraceEvent &event);

    std::vector<Entry> m_entries;
    StringPool m_names;
    StringPool m_shapes;
    StringPool m_categories;
    IdVector<StringId, Role> m_roles;
    StringPool m_laneKeys;
    IdVector<LocalId, std::pair<std::string, std::string>> m_lanes;
    /// Producers alternate between few lanes.
    std::array<LocalId, 2> m_recentLanes;
};

bool isBackwardLink(const TraceEvent &event);
bool isLaunchLink(const TraceEvent &event);

} // namespace layerscope::pytorch
