#pragma once

#include "core/model/ids.h"
#include "core/model/network.h"
#include "core/model/time.h"
#include "core/support/quantities.h"

namespace layerscope {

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
    /// A call that the host did not make by itself, as in a replayed graph. It has device time, but no host time.
    Replayed,
};

std::string_view nameOf(Role role);
constexpr bool isDeviceItem(Role role)
{
    return role >= Role::Kernel && role <= Role::NpuNode;
}

/// Whether an event in this role is an execution that the tables can count.
constexpr bool isExecution(Role role)
{
    return role < Role::Other;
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
    /// The stretches that only make unmeasured work visible, in order. The ruler stands still in them.
    std::vector<Span> placeholders = {};

    /// What the ruler reads at a position.
    Nanos readingAt(Nanos position) const;
    /// The first position at which the ruler reads this.
    Nanos positionOf(Nanos reading) const;
};

struct Track {
    std::string name;
    /// The heading that it stands under: a process or a device.
    std::string group = {};
    AxisId axis = AxisId(0);
    bool folded = false;
    /// That no table counts its time needs no warning: it only repeats or frames other tracks, or one has been given.
    bool isAccountedFor = false;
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

enum class MemoryPlace : uint8_t { Host, Device };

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
    /// Memory that an allocator holds in reserve. Its peak says little about what the model needs.
    bool isReserve = false;
    /// Set where the samples are all the memory that is allocated there.
    std::optional<MemoryPlace> allocatedIn = {};
};

struct Step {
    std::string name;
    Span span;
    EventId event = {};
};

/// What happened when. All times count from the run's first event.
struct Timeline {
    IdVector<AxisId, Axis> axes;
    IdVector<TrackId, Track> tracks;
    Events events;
    std::vector<Flow> flows;
    /// Each with its samples in order of time.
    std::vector<Counter> counters;
    /// In order of start.
    std::vector<Step> steps;
    /// The model was loaded during the recording, so step 0 is its very first.
    bool startsCold = false;
    /// What the file's own clock read at time 0; none where the file has no timestamps.
    std::optional<Nanos> clockOrigin;

    /// For a reader that has added the times of the file's clock: moves time 0 to the first event or sample, and keeps
    /// that moment as `clockOrigin`. Gives the time taken off.
    Nanos startAtZero();

    const Axis &axisOf(EventId event) const { return axes[tracks[events.track[event]].axis]; }
};

} // namespace layerscope
