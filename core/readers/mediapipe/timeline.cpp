#include "core/readers/mediapipe/timeline.h"

#include "core/model/builders.h"
#include "core/support/containers.h"
#include "core/support/limits.h"
#include "core/support/quantities.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <set>

namespace layerscope::mediapipe {

namespace {

using Kind = Record::Kind;

class TimelineBuilder
{
public:
    TimelineBuilder(const Log &log, Profile &profile)
        : m_log(log), m_profile(profile), m_tracks(profile), m_zero(log.extent->start)
    {
        for (const NodeId id : profile.calls.nodes.ids())
            m_nodes[profile.calls.nodes[id].name] = id;
    }

    void run()
    {
        for (const std::vector<Record> &file : m_log.files) {
            for (const Record &record : file) {
                if (isCall(record) && record.start && !record.finish)
                    m_open[keyOf(record)] = &record;
            }
        }
        // Second halves go first, so that the first halves that they take in are not drawn again.
        for (const bool finishes : {true, false}) {
            for (const std::vector<Record> &file : m_log.files) {
                for (const Record &record : file) {
                    if (record.finish.has_value() == finishes && (record.start || record.finish) &&
                        !m_events.contains(&record))
                        add(record);
                }
            }
        }
        addArrows();
    }

    Frames frames;

private:
    using CallKey = std::tuple<int32_t, int64_t, int32_t, std::string_view>;
    static bool isCall(const Record &record) { return record.kind == Kind::Process || record.kind == Kind::Lifecycle; }
    static CallKey keyOf(const Record &record) { return {record.node, record.frame, record.thread, record.typeName}; }
    std::string nameOf(const Record &record) const
    {
        return record.calculator ? std::string(m_profile.strings[record.calculator]) : "Graph input";
    }

    void add(const Record &record)
    {
        if (record.kind == Kind::Queued)
            return addQueues(record);
        const Record *firstHalf =
            isCall(record) && !record.start ? lookUp(m_open, keyOf(record)).value_or(nullptr) : nullptr;
        const auto start = firstHalf ? firstHalf->start : record.start;
        const bool isTimed = start && record.finish;
        const Nanos at = start.value_or(record.finish.value_or(0)) - m_zero;
        const Nanos length = isTimed ? std::clamp<Nanos>(*record.finish - *start, 0, limits::durationNanos) : 0;
        const StringId name =
            m_profile.strings.intern(record.kind == Kind::Process ? nameOf(record)
                                     : record.calculator ? fmt::format("{} {}", nameOf(record), record.typeName)
                                                         : std::string(record.typeName));
        const Role role = !isTimed ? Role::Marker : record.kind == Kind::Process ? Role::Operator : Role::Other;
        const NodeId node = isCall(record) ? lookUp(m_nodes, record.calculator).value_or(NodeId()) : NodeId();
        const Track byThread = record.kind == Kind::Scheduler  ? Track{.name = "Scheduler", .folded = true, .order = 2}
                               : record.kind == Kind::Throttle ? Track{.name = "Throttling", .order = 1}
                                                               : Track{fmt::format("Thread {}", record.thread)};
        const EventId event = m_profile.timeline.events.add(m_tracks.of(byThread), name, role, at, length, node);
        if (record.typeName == "THROTTLED")
            frames.throttles.push_back(event);
        if (!isCall(record))
            return;
        const EventId twin = m_profile.timeline.events.add(
            m_tracks.of({.name = nameOf(record), .axis = AxisId(1), .order = record.node}), name, role, at, length,
            node);
        m_events[&record] = event;
        if (firstHalf)
            m_events[firstHalf] = event;
        for (const EventId id : record.kind == Kind::Process ? std::vector{event, twin} : std::vector<EventId>()) {
            frames.ofEvent[id] = record.frame;
            frames.events[record.frame].push_back(id);
        }
    }

    void addQueues(const Record &record)
    {
        for (const Record::QueueSample &sample : record.queues) {
            const auto [entry, isNew] =
                m_queues.try_emplace({record.node, sample.stream}, m_profile.timeline.counters.size());
            const std::string stream = sample.stream >= 0 && sample.stream < std::ssize(m_log.streams)
                                           ? validUtf8(m_log.streams[sample.stream])
                                           : fmt::format("stream {}", sample.stream);
            if (isNew)
                m_profile.timeline.counters.push_back({.name = fmt::format("{} → {}", stream, nameOf(record)),
                                                       .group = "Queued packets",
                                                       .unit = Unit::Count,
                                                       .folded = true});
            if (sample.time)
                m_profile.timeline.counters[entry->second].samples.push_back(
                    {*sample.time - m_zero, static_cast<double>(sample.size)});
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
        for (const auto &[from, to] : arrows)
            appendAll(m_profile.timeline.flows,
                      std::array{Flow{from, to}, Flow{EventId(from.index() + 1), EventId(to.index() + 1)}});
    }

    const Log &m_log;
    Profile &m_profile;
    TrackIndex m_tracks;
    Nanos m_zero;
    std::unordered_map<StringId, NodeId> m_nodes;
    std::map<CallKey, const Record *> m_open;
    std::unordered_map<const Record *, EventId> m_events;
    std::map<std::pair<int32_t, int32_t>, size_t> m_queues;
};

} // namespace

Frames addTimeline(const Log &log, Profile &profile)
{
    if (!log.extent)
        return {};
    profile.timeline.clockOrigin = log.extent->start;
    const std::string caveat = "A call that gave or took no packet has no known length, and is a marker.";
    profile.timeline.axes.add({"By thread", caveat});
    profile.timeline.axes.add({.title = "By calculator", .caveat = caveat, .repeatsFirst = true});
    TimelineBuilder builder(log, profile);
    builder.run();
    return std::move(builder.frames);
}

} // namespace layerscope::mediapipe
