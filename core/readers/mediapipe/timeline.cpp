#include "core/readers/mediapipe/timeline.h"

#include "core/model/builders.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/limits.h"
#include "core/support/quantities.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <set>

namespace layerscope::mediapipe {

namespace {

using Kind = Record::Kind;

Track threadTrackOf(const Record &record)
{
    if (record.kind == Kind::Scheduler)
        return {.name = "Scheduler", .folded = true, .order = 2};
    if (record.kind == Kind::Throttle)
        return {.name = "Throttling", .order = 1};
    return {.name = fmt::format("Thread {}", record.thread)};
}

/// The same call, on the axis by calculator.
EventId twinOf(EventId byThread)
{
    return EventId(byThread.index() + 1);
}

class TimelineBuilder
{
public:
    TimelineBuilder(const Log &log, Profile &profile)
        : m_log(log), m_profile(profile), m_tracks(profile), m_zero(log.extent->start)
    {
        for (const NodeId id : profile.calls.nodes.ids())
            m_nodes[profile.calls.nodes[id].name] = id;
    }

    Frames build()
    {
        for (const std::vector<Record> &file : m_log.files) {
            for (const Record &record : file) {
                if (isCall(record) && record.start && !record.finish)
                    m_unfinished[keyOf(record)] = &record;
            }
        }
        // A call that spans two of the profiler's intervals is two records. The one with the finish draws the whole
        // call, so those go first, and then the starts that are left over.
        for (const std::vector<Record> &file : m_log.files) {
            for (const Record &record : file) {
                if (record.finish)
                    add(record);
            }
        }
        for (const std::vector<Record> &file : m_log.files) {
            for (const Record &record : file) {
                if (record.start && !record.finish && !m_events.contains(&record))
                    add(record);
            }
        }
        addArrows();
        return std::move(m_frames);
    }

private:
    /// A node, a frame, a thread and a type of event.
    using CallKey = std::tuple<int32_t, int64_t, int32_t, std::string_view>;
    static bool isCall(const Record &record) { return record.kind == Kind::Process || record.kind == Kind::Lifecycle; }
    static CallKey keyOf(const Record &record) { return {record.node, record.frame, record.thread, record.typeName}; }
    std::string nameOf(const Record &record) const
    {
        if (!record.calculator)
            return "Graph input";
        return std::string(m_profile.strings[record.calculator]);
    }

    std::string eventNameOf(const Record &record) const
    {
        if (record.kind == Kind::Process)
            return nameOf(record);
        if (record.calculator)
            return fmt::format("{} {}", nameOf(record), record.typeName);
        return std::string(record.typeName);
    }

    /// The record that has the start of a call whose own record lacks it.
    const Record *firstHalfOf(const Record &record) const
    {
        if (!isCall(record) || record.start)
            return nullptr;
        return lookUp(m_unfinished, keyOf(record)).value_or(nullptr);
    }

    void add(const Record &record)
    {
        if (record.kind == Kind::Queued) {
            addQueues(record);
            return;
        }
        const Record *firstHalf = firstHalfOf(record);
        const std::optional<Nanos> start = firstHalf ? firstHalf->start : record.start;
        const Nanos at = start.value_or(record.finish.value_or(0)) - m_zero;
        Nanos length = 0;
        Role role = Role::Marker;
        if (start && record.finish) {
            length = std::clamp<Nanos>(*record.finish - *start, 0, limits::durationNanos);
            role = record.kind == Kind::Process ? Role::Operator : Role::Other;
        }
        const StringId name = m_profile.strings.intern(eventNameOf(record));
        NodeId node;
        if (isCall(record))
            node = lookUp(m_nodes, record.calculator).value_or(NodeId());

        Events &events = m_profile.timeline.events;
        const EventId event = events.add(m_tracks.of(threadTrackOf(record)), name, role, at, length, node);
        if (record.typeName == "THROTTLED")
            m_frames.throttles.push_back(event);
        if (!isCall(record))
            return;

        const TrackId byCalculator = m_tracks.of({.name = nameOf(record), .axis = AxisId(1), .order = record.node});
        const EventId twin = events.add(byCalculator, name, role, at, length, node);
        LAYERSCOPE_ASSERT(twin == twinOf(event));
        m_events[&record] = event;
        if (firstHalf)
            m_events[firstHalf] = event;
        if (record.kind == Kind::Process) {
            addToFrame(event, record.frame);
            addToFrame(twin, record.frame);
        }
    }

    void addToFrame(EventId event, int64_t frame)
    {
        m_frames.ofEvent[event] = frame;
        m_frames.events[frame].push_back(event);
    }

    std::string streamName(int32_t stream) const
    {
        if (stream < 0 || stream >= std::ssize(m_log.streams))
            return fmt::format("stream {}", stream);
        return validUtf8(m_log.streams[stream]);
    }

    void addQueues(const Record &record)
    {
        for (const Record::QueueSample &sample : record.queues) {
            const auto [entry, isNew] =
                m_queues.try_emplace({record.node, sample.stream}, m_profile.timeline.counters.size());
            if (isNew)
                m_profile.timeline.counters.push_back(
                    {.name = fmt::format("{} → {}", streamName(sample.stream), nameOf(record)),
                     .group = "Queued packets",
                     .unit = Unit::Count,
                     .folded = true});
            if (sample.time)
                m_profile.timeline.counters[entry->second].samples.push_back(
                    {.time = *sample.time - m_zero, .value = static_cast<double>(sample.size)});
        }
    }

    void addArrows()
    {
        std::map<PacketId, EventId> producers;
        std::set<std::pair<EventId, EventId>> arrows;
        for (const auto &[record, event] : m_events) {
            for (const PacketId &packet : record->outputs)
                producers[packet] = std::max(event, lookUp(producers, packet).value_or(event));
        }
        for (const auto &[record, event] : m_events) {
            for (const PacketId &packet : record->inputs) {
                if (const auto from = lookUp(producers, packet); from && *from != event)
                    arrows.emplace(*from, event);
            }
        }
        for (const auto &[from, to] : arrows) {
            m_profile.timeline.flows.push_back({.from = from, .to = to});
            m_profile.timeline.flows.push_back({.from = twinOf(from), .to = twinOf(to)});
        }
    }

    const Log &m_log;
    Profile &m_profile;
    TrackIndex m_tracks;
    Nanos m_zero;
    std::unordered_map<StringId, NodeId> m_nodes;
    std::map<CallKey, const Record *> m_unfinished;
    std::unordered_map<const Record *, EventId> m_events;
    std::map<std::pair<int32_t, int32_t>, size_t> m_queues;
    Frames m_frames;
};

} // namespace

Frames addTimeline(const Log &log, Profile &profile)
{
    if (!log.extent)
        return {};
    profile.timeline.clockOrigin = log.extent->start;
    const std::string caveat = "A call that gave or took no packet has no known length, and is a marker.";
    profile.timeline.axes.add({.title = "By thread", .caveat = caveat});
    profile.timeline.axes.add({.title = "By calculator", .caveat = caveat, .repeatsFirst = true});
    return TimelineBuilder(log, profile).build();
}

} // namespace layerscope::mediapipe
