#pragma once

#include "core/io/trace/reread.h"
#include "core/model/profile.h"
#include "core/support/parts.h"

#include <map>

namespace layerscope {

/// The arguments of a trace's events. They stay in the file, which is read again for one event when it is asked about.
struct TraceArguments {
    InputFile file;
    TraceDialect dialect;
    IdVector<EventId, uint64_t> offsets;

    /// Throws FileError.
    Fields of(EventId event, const Task &task) const;

    using Visit = std::function<void(size_t place, const TraceEvent &)>;
    /// Visits these events in the file's order, each with its place in the list and with the arguments of these keys.
    /// Throws FileError.
    void forEach(const std::vector<EventId> &events, std::span<const std::string_view> keys, const Task &task,
                 const Visit &visit) const;
    /// The same for ascending offsets, where the profile has no event.
    void forEachAt(const std::vector<uint64_t> &places, std::span<const std::string_view> keys, const Task &task,
                   const Visit &visit) const;
};

/// What every trace reader does alike: lanes and their titles, markers, counters, the clock, and event details.
class TraceStore : public TraceSink
{
public:
    TraceStore(InputFile file, TraceDialect dialect, Profile &profile);

    /// Streams the file through handle(), and says what was wrong with its JSON.
    JsonFaults read(const Task &task);
    /// Call it once, after read().
    TraceArguments takeArguments();
    void take(std::span<const TraceEvent> events, double progress) final;

protected:
    virtual void handle(const TraceEvent &event) = 0;
    /// Called once the number of events can be guessed, so that columns need not be copied as they grow.
    virtual void reserve(size_t count);
    /// Those that will soon be filled up to `count` events.
    virtual void addColumnsTo(UnusedPages &pages, size_t count);

    /// What take() does after it has handled its events. A TraceBatch calls it likewise.
    void noteProgress(double progress);

    TrackId lane(std::string_view pid, std::string_view tid);
    std::string_view pidOf(TrackId lane) const;
    std::string_view tidOf(TrackId lane) const;
    /// Whether the event can be placed; those with a bad time are counted for a warning.
    bool hasTime(const TraceEvent &event);
    EventId add(const TraceEvent &event, TrackId track, Role role, std::string_view name);
    /// `offset` is the event's, in the file.
    EventId add(uint64_t offset, TrackId track, Role role, StringId name, Nanos start, Nanos length)
    {
        m_offsets.push_back(offset);
        return m_events.add(track, name, role, start, length);
    }
    StringId internName(std::string_view name, uint64_t offset);
    /// Takes metadata, instants and counters; ignores other phases.
    void addDecoration(const TraceEvent &event);
    /// Gives tracks their titles and order, and moves time 0 to the first event. Gives the time taken off.
    Nanos finishTimeline();

    const InputFile m_file;
    Profile &m_profile;
    Events &m_events;

private:
    struct Title {
        std::string name;
        std::string labels;
        std::optional<int64_t> order;
    };

    void addMetadata(const TraceEvent &event);
    void addCounter(const TraceEvent &event);
    std::string processTitle(std::string_view pid) const;

    TraceDialect m_dialect;
    StringPool m_laneKeys;
    std::string m_laneKey;
    IdVector<StringId, TrackId> m_lanes;
    IdVector<TrackId, std::pair<std::string, std::string>> m_laneNames;
    /// Producers alternate between few lanes.
    std::array<TrackId, 2> m_recentLanes;
    std::map<std::string, Title, std::less<>> m_processes;
    std::map<std::pair<std::string, std::string>, Title> m_threads;
    std::map<std::pair<std::string, std::string>, size_t> m_counters;
    IdVector<EventId, uint64_t> m_offsets;
    size_t m_badTimes = 0;
    bool m_reserved = false;
    /// The columns have their memory up to this many events.
    size_t m_touched = 0;
};

} // namespace layerscope
