#include "core/readers/common/tracestore.h"

#include "core/io/json/json.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/limits.h"
#include "core/support/text.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

std::string threadTitle(const std::string &name, const std::string &tid)
{
    if (!name.empty())
        return name;
    if (tid.empty() || isDigit(tid[0]))
        return "Thread " + tid;
    return tid;
}

} // namespace

Fields TraceArguments::of(EventId event, const Task &task) const
{
    if (!offsets.has(event))
        return {}; // The reader made this event itself.
    return traceArgumentsAt(file, offsets[event], dialect, task);
}

void TraceArguments::forEach(const std::vector<EventId> &events, std::span<const std::string_view> keys,
                             const Task &task, const Visit &visit) const
{
    // Ids were given out in the file's order.
    std::vector<size_t> order(events.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t place) { return events[place]; });
    std::vector<uint64_t> ascending(order.size());
    std::ranges::transform(order, ascending.begin(), [&](size_t place) { return offsets[events[place]]; });
    forEachAt(ascending, keys, task, [&](size_t place, const TraceEvent &event) { visit(order[place], event); });
}

void TraceArguments::forEachAt(const std::vector<uint64_t> &places, std::span<const std::string_view> keys,
                               const Task &task, const Visit &visit) const
{
    TraceDialect wanted = dialect;
    wanted.arguments = keys;
    rereadEvents(file, places, wanted, task, visit);
}

TraceStore::TraceStore(InputFile file, TraceDialect dialect, Profile &profile)
    : m_file(std::move(file)), m_profile(profile), m_events(profile.timeline.events), m_dialect(std::move(dialect))
{
    profile.timeline.axes.add({.title = "Recorded"});
}

JsonFaults TraceStore::read(const Task &task)
{
    const JsonFaults faults = streamTrace(m_file, m_dialect, *this, m_profile.diagnostics, task);
    if (m_badTimes)
        m_profile.diagnostics.warn(m_file.path(),
                                   fmt::format("Left out {} whose time or length is negative, enormous or no number.",
                                               counted(m_badTimes, "event")));
    return faults;
}

TraceArguments TraceStore::takeArguments()
{
    return {.file = m_file, .dialect = m_dialect, .offsets = std::move(m_offsets)};
}

void TraceStore::take(std::span<const TraceEvent> events, double progress)
{
    for (const TraceEvent &event : events)
        handle(event);
    noteProgress(progress);
}

void TraceStore::noteProgress(double progress)
{
    constexpr size_t enoughToGuess = 20'000;
    constexpr double headroom = 1.25;
    constexpr double mostReserved = 2e7;
    if (!m_reserved && m_events.size() > enoughToGuess && progress > 0) {
        m_reserved = true;
        const double guess = headroom * static_cast<double>(m_events.size()) / progress;
        reserve(static_cast<size_t>(std::min(guess, mostReserved)));
    }
    if (m_reserved && m_events.size() > m_touched) {
        // Storing is the one step that threads cannot share, and most of it would be page faults.
        constexpr size_t eventsAhead = 150'000;
        const double left = static_cast<double>(m_events.size()) * (1 / progress - 1);
        m_touched = m_events.size() + static_cast<size_t>(std::clamp<double>(left, 0, eventsAhead));
        UnusedPages pages;
        addColumnsTo(pages, m_touched);
        pages.touch();
    }
    if (m_events.size() > limits::eventCount)
        throw FileError(m_file.path(), "it holds more than the limit of " + counted(limits::eventCount, "event") + ".");
}

void TraceStore::reserve(size_t count)
{
    m_events.reserve(count);
    m_offsets.reserve(count);
}

void TraceStore::addColumnsTo(UnusedPages &pages, size_t count)
{
    pages.add(m_offsets, count);
    pages.add(m_events.start, count);
    pages.add(m_events.duration, count);
    pages.add(m_events.name, count);
    pages.add(m_events.track, count);
    pages.add(m_events.node, count);
}

TrackId TraceStore::lane(std::string_view pid, std::string_view tid)
{
    for (const TrackId recent : m_recentLanes) {
        if (recent && m_laneNames[recent].second == tid && m_laneNames[recent].first == pid)
            return recent;
    }
    m_laneKey.assign(pid).append(1, '\0').append(tid);
    const StringId key = m_laneKeys.intern(m_laneKey);
    if (key.index() == m_lanes.size()) {
        m_lanes.add(m_profile.timeline.tracks.add({}));
        m_laneNames.emplace_back(pid, tid);
    }
    m_recentLanes = {m_lanes[key], m_recentLanes[0]};
    return m_lanes[key];
}

std::string_view TraceStore::pidOf(TrackId lane) const
{
    return m_laneNames[lane].first;
}

std::string_view TraceStore::tidOf(TrackId lane) const
{
    return m_laneNames[lane].second;
}

bool TraceStore::hasTime(const TraceEvent &event)
{
    if (event.badTime && (event.phase == 'X' || !event.time)) {
        ++m_badTimes;
        return false;
    }
    return event.time.has_value();
}

StringId TraceStore::internName(std::string_view name, uint64_t offset)
{
    if (name.size() > limits::recordBytes)
        throw FileError(m_file.path(),
                        fmt::format("the event at byte {} has a name longer than the limit of 64 MB.", offset));
    return m_profile.strings.intern(name);
}

EventId TraceStore::add(const TraceEvent &event, TrackId track, Role role, std::string_view name)
{
    return add(event.offset, track, role, internName(name, event.offset), event.time.value_or(0),
               event.phase == 'X' ? event.duration : 0);
}

void TraceStore::addDecoration(const TraceEvent &event)
{
    switch (event.phase) {
    case 'M':
        return addMetadata(event);
    case 'C':
        return addCounter(event);
    case 'i':
    case 'I':
    case 'R':
    case 'n':
    case 'T':
    case 'p':
        if (hasTime(event))
            add(event, lane(event.pid, event.tid), Role::Marker, event.name);
        break;
    default:
        break;
    }
}

void TraceStore::addMetadata(const TraceEvent &event)
{
    const Json arguments = Json::parse(event.argumentText).value_or(Json());
    const bool isThread = event.name.starts_with("thread_");
    if (!isThread && !event.name.starts_with("process_"))
        return;
    const std::string_view what = after(event.name, "_");
    const std::string pid(event.pid);
    Title &title = isThread ? m_threads[{pid, std::string(event.tid)}] : m_processes[pid];
    if (what == "name")
        title.name = trimmed(arguments["name"].text());
    else if (what == "labels")
        title.labels = arguments["labels"].text();
    else if (what == "sort_index")
        title.order = arguments["sort_index"].integer();
}

void TraceStore::addCounter(const TraceEvent &event)
{
    if (!hasTime(event))
        return;
    const Json arguments = Json::parse(event.argumentText).value_or(Json());
    for (const auto &[series, value] : arguments.members()) {
        const Number number = value.number();
        if (!number)
            continue;
        std::string name(event.name);
        if (!event.id.empty())
            name += fmt::format(" {}", event.id);
        if (series != event.name && series != "value")
            name += fmt::format(": {}", series);
        const auto [entry, isNew] =
            m_counters.try_emplace({std::string(event.pid), name}, m_profile.timeline.counters.size());
        if (isNew)
            m_profile.timeline.counters.push_back({.name = name, .group = {}});
        m_profile.timeline.counters[entry->second].samples.push_back({.time = *event.time, .value = *number});
    }
}

std::string TraceStore::processTitle(std::string_view pid) const
{
    const Title *title = pointerTo(m_processes, pid);
    if (title && !title->name.empty())
        return fmt::format("{} ({})", joinNonEmpty({title->name, title->labels}, " · "), pid);
    if (parseInteger(pid) || pid.empty())
        return fmt::format("Process {}", pid);
    return std::string(pid);
}

Nanos TraceStore::finishTimeline()
{
    for (const TrackId id : m_laneNames.ids()) {
        const auto &[pid, tid] = m_laneNames[id];
        const Title thread = lookUp(m_threads, m_laneNames[id]).value_or(Title());
        Track &track = m_profile.timeline.tracks[id];
        track.name = threadTitle(thread.name, tid);
        track.order = thread.order.value_or(0);
        track.group = processTitle(pid);
        track.groupOrder = lookUp(m_processes, pid).value_or(Title()).order.value_or(0);
    }
    for (const auto &[key, counter] : m_counters)
        m_profile.timeline.counters[counter].group = processTitle(key.first);
    return m_profile.timeline.startAtZero();
}

} // namespace layerscope
