#pragma once

#include "core/model/columns.h"
#include "core/model/ids.h"
#include "core/model/value.h"

namespace layerscope {

/// Time from the start of the run. On an axis in cycles, a thousandth of a cycle.
using Nanos = int64_t;

constexpr double toMicros(Nanos time)
{
    return static_cast<double>(time) / 1000;
}
/// Rounds, and keeps absurd values within the limits.
Nanos fromMicros(double micros);

/// Times add up without overflow, however absurd the file.
inline void addTime(Nanos &sum, Nanos part)
{
    sum = part > 0 && sum > INT64_MAX - part ? INT64_MAX : sum + part;
}

struct Span {
    Nanos start = 0;
    Nanos end = 0;

    Nanos length() const { return end - start; }
    bool holds(Nanos time) const { return time >= start && time < end; }
    auto operator<=>(const Span &) const = default;
};

/// Widens the span, or starts it, so that it covers `more`.
void extend(std::optional<Span> &span, Span more);

enum class Role : uint8_t {
    Layer,
    Operator,
    Annotation,
    Step,
    Call,
    Frame,
    Kernel,
    Memcpy,
    Memset,
    NpuNode,
    /// On the timeline only.
    Other,
    /// A moment, without a length.
    Marker,
    /// Work that ran but was not measured; its length is only there to make it visible.
    Unmeasured,
};

std::string_view nameOf(Role role);
constexpr bool isDeviceItem(Role role)
{
    return role >= Role::Kernel && role <= Role::NpuNode;
}

/// A clock with its tracks. A run has several where its parts share no time base, or can be arranged in two ways.
struct Axis {
    std::string title;
    /// Says how the picture was made, where it is no recording.
    std::string caveat = {};
    Unit unit = Unit::Micros;
    /// Its events are real executions, which the `events` table lists and a time range can choose among.
    bool recorded = true;
    /// It shows the events of the first axis in another arrangement.
    bool repeatsFirst = false;
};

struct Track {
    std::string name;
    /// The heading that it stands under: a process or a device.
    std::string group = {};
    AxisId axis = AxisId(0);
    bool folded = false;
    /// Groups, and the tracks within one, are shown by this, then by name.
    int64_t groupOrder = 0;
    int64_t order = 0;
};

/// Everything that the timeline draws, in columns.
struct Events {
    IdVector<EventId, Nanos> start;
    IdVector<EventId, Nanos> duration;
    IdVector<EventId, StringId> name;
    IdVector<EventId, TrackId> track;
    IdVector<EventId, Role> role;
    /// Its place in the merged tree, if it has one.
    IdVector<EventId, NodeId> node;

    EventId add(TrackId onTrack, StringId named, Role inRole, Nanos from, Nanos length, NodeId atNode = {})
    {
        duration.push_back(length);
        name.push_back(named);
        track.push_back(onTrack);
        role.push_back(inRole);
        node.push_back(atNode);
        return start.add(from);
    }

    void reserve(size_t count);
    size_t size() const { return start.size(); }
    IdRange<EventId> ids() const { return start.ids(); }
    Nanos end(EventId event) const { return start[event] + duration[event]; }
    Span span(EventId event) const { return {start[event], end(event)}; }
};

/// An arrow. Launches need none: ItemCall holds them.
struct Flow {
    EventId from;
    EventId to;
};

struct Counter {
    struct Sample {
        Nanos time;
        double value;
    };
    std::string name;
    std::string group;
    /// Counters in bytes make the memory chart.
    Unit unit = Unit::Ratio;
    std::vector<Sample> samples = {};
    bool folded = false;
};

struct Step {
    std::string name;
    Span span;
    EventId event = {};
};

// What the tables count. A reader applies its format's rules of nesting and ownership once, when it writes these;
// analysis then only adds up the ones in scope.

struct LayerCall {
    EventId event;
    LayerId layer;
    NodeId node;
    /// What the format charges to this layer alone.
    Nanos cost = 0;
    Nanos hostSelf = 0;
    Nanos deviceTotal = 0;
    Nanos deviceSelf = 0;
};

struct OperatorCall {
    EventId event;
    /// Its row in `operators`; none for a phase that only the tree shows.
    StringId name;
    NodeId node;
    StringId shapes = {};
    Nanos hostSelf = 0;
    Nanos deviceTotal = 0;
    Nanos deviceSelf = 0;
    Nanos kernelTotal = 0;
};

struct ItemCall {
    EventId event;
    /// The host event that launched it, if known. That decides its step and range.
    EventId launch = {};
};

/// A further measure that a format has for each call of one of the three lists.
struct CallMeasure {
    enum class Combine : uint8_t { Sum, Mean };
    ColumnSpec spec;
    std::function<Number(size_t call)> value;
    Combine combine = Combine::Sum;
};

} // namespace layerscope
