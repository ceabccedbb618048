#include "core/readers/nsight/host.h"

#include "core/support/containers.h"
#include "core/support/keyindex.h"
#include "core/support/pattern.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

namespace layerscope::nsight {

namespace {

constexpr std::string_view rangeTable = "NVTX_EVENTS";
constexpr std::string_view callTable = "CUPTI_ACTIVITY_KIND_RUNTIME";

/// One row of the NVTX table.
class NvtxRow
{
public:
    enum class Type : uint8_t { Range, Marker, DomainName, Other };

    NvtxRow(const Database &database, const Texts &texts)
        : m_texts(texts), m_rows(database.scan(rangeTable, {"start", "end", "eventType", "text", "globalTid",
                                                            "endGlobalTid", "textId", "domainId"}))
    {}

    bool next() { return m_rows.next(); }

    Type type() const
    {
        static const std::map<int64_t, Type> types = {{59, Type::Range}, {60, Type::Range},  {70, Type::Range},
                                                      {71, Type::Range}, {34, Type::Marker}, {75, Type::DomainName}};
        return lookUp(types, m_rows.integer(EventType).value_or(0)).value_or(Type::Other);
    }
    std::optional<Nanos> start() const { return m_rows.integer(Start); }
    std::optional<Nanos> end() const { return m_rows.integer(End); }
    GlobalId thread() const { return {m_rows.integer(Thread).value_or(0)}; }
    bool endsOnAnotherThread() const { return m_rows.integer(EndThread).value_or(thread().bits) != thread().bits; }
    int64_t domain() const { return m_rows.integer(Domain).value_or(0); }
    std::string_view text() const
    {
        if (const std::optional<std::string_view> registered = m_texts.find(m_rows.integer(TextId)))
            return *registered;
        return m_rows.text(Text).value_or("");
    }

private:
    enum : uint8_t { Start, End, EventType, Text, Thread, EndThread, TextId, Domain };

    const Texts &m_texts;
    Database::Rows m_rows;
};

/// `cudaLaunchKernel` for `cudaLaunchKernel_v7000`.
std::string withoutVersion(std::string_view call)
{
    static const Pattern version(R"(_v\d{4,5}$)");
    return version.removeAll(validUtf8(call));
}

} // namespace

HostReader::HostReader(const Database &database, const Texts &texts, Recording &recording, Profile &profile)
    : m_database(database), m_texts(texts), m_recording(recording), m_profile(profile),
      m_events(profile.timeline.events)
{}

size_t HostReader::likelyEventCount() const
{
    return m_database.likelyRowCount(rangeTable) + m_database.likelyRowCount(callTable);
}

TrackId HostReader::trackOf(GlobalId thread)
{
    TrackId &track = m_tracks[thread];
    if (!track)
        track = addTrack(thread);
    return track;
}

TrackId HostReader::addTrack(GlobalId thread)
{
    keyOf(thread.process(), 0);
    m_recording.threads.push_back(thread);
    return m_profile.timeline.tracks.add({});
}

int64_t HostReader::keyOf(GlobalId process, int64_t correlation)
{
    const size_t index = m_processes.try_emplace(process, m_processes.size()).first->second;
    return Correlator::ofRank(index, correlation & UINT32_MAX);
}

StringId HostReader::intern(std::string_view text)
{
    const StringId raw = m_rawTexts.intern(text);
    if (!m_names.has(raw))
        m_names.push_back(m_profile.strings.intern(validUtf8(text)));
    return m_names[raw];
}

std::pair<Range, StringId> HostReader::rangeOf(std::string_view text)
{
    const std::string_view part = tellingPartOf(text);
    const bool isCut = part.size() < text.size();
    const StringId shown = intern(part);
    const auto [known, isNew] = m_knownRanges.try_emplace(uint64_t(shown.index()) * 2 + (isCut ? 1 : 0));
    if (isNew) {
        const RangeText read = readRangeText(m_profile.strings[shown], isCut);
        known->second = {.kind = read.kind, .name = m_profile.strings.intern(read.name)};
        if (!read.type.empty())
            known->second.detail = m_profile.strings.intern(read.type);
    }
    Range range = known->second;
    if (range.kind == RangeKind::Operator && isCut) {
        if (const std::string shapes = inputShapesIn(text); !shapes.empty())
            range.detail = intern(shapes);
    }
    // A step keeps its number on the timeline.
    return {range, range.kind == RangeKind::Step ? shown : range.name};
}

void HostReader::addRange(GlobalId thread, Span span, Range range, StringId name)
{
    const bool nests = range.kind != RangeKind::TimelineOnly;
    TrackId &track = nests ? m_tracks[thread] : m_sideTracks[thread];
    if (!track)
        track = addTrack(thread);
    m_events.add(track, name, Role::Other, span.start, span.length());
    m_recording.ranges.push_back(range);
}

void HostReader::readRanges()
{
    std::map<Domain, std::vector<EventId>> inDomains;
    std::map<Domain, StringId> domainNames;
    for (NvtxRow row(m_database, m_texts); row.next();) {
        const NvtxRow::Type type = row.type();
        const Domain domain(row.thread().process(), row.domain());
        if (type == NvtxRow::Type::DomainName)
            domainNames[domain] = intern(row.text());
        if (type != NvtxRow::Type::Range && type != NvtxRow::Type::Marker)
            continue;
        const std::optional<Nanos> end = type == NvtxRow::Type::Range ? row.end() : std::nullopt;
        const std::optional<Span> span = spanBetween(row.start(), end ? end : row.start());
        if (!span) {
            ++badTimes;
            continue;
        }
        if (type == NvtxRow::Type::Marker) {
            m_markers.push_back({.thread = row.thread(), .name = intern(row.text()), .time = span->start});
            continue;
        }
        const EventId event(m_events.size());
        if (!end)
            m_openRanges.push_back(event);
        if (const bool nests = !row.endsOnAnotherThread(); nests && domain.second == 0) {
            const auto [range, name] = rangeOf(row.text());
            addRange(row.thread(), *span, range, name);
        } else {
            const StringId name = intern(row.text());
            addRange(row.thread(), *span, {.kind = nests ? RangeKind::Library : RangeKind::TimelineOnly, .name = name},
                     name);
            inDomains[domain].push_back(event);
        }
    }
    for (const auto &[domain, name] : domainNames) {
        for (const EventId event : inDomains[domain])
            m_recording.ranges[event].detail = name;
    }
}

void HostReader::readCalls()
{
    enum : uint8_t { Start, End, Thread, Correlation, Name };
    KeyIndex nameIds;
    std::vector<StringId> names;
    launches.reserve(m_database.likelyRowCount(callTable));
    for (Database::Rows rows = m_database.scan(callTable, {"start", "end", "globalTid", "correlationId", "nameId"});
         rows.next();) {
        const std::optional<Span> span = spanBetween(rows.integer(Start), rows.integer(End));
        if (!span) {
            ++badTimes;
            continue;
        }
        const int64_t nameId = rows.integer(Name).value_or(-1);
        const size_t name = nameIds.indexOf(static_cast<uint64_t>(nameId));
        if (name == names.size())
            names.push_back(m_profile.strings.intern(withoutVersion(m_texts.find(nameId).value_or("(unnamed call)"))));
        const GlobalId thread{rows.integer(Thread).value_or(0)};
        const EventId event = m_events.add(trackOf(thread), names[name], Role::Call, span->start, span->length());
        ++m_recording.callCount;
        if (const int64_t key = keyOf(thread.process(), rows.integer(Correlation).value_or(0)); key != 0)
            launches.push_back({.correlation = key, .event = event});
    }
}

void HostReader::endOpenRanges(Nanos end)
{
    for (const EventId range : m_openRanges)
        m_events.duration[range] = std::min(end - m_events.start[range], limits::durationNanos);
    if (!m_openRanges.empty())
        m_profile.diagnostics.warn(
            m_profile.info.files.front(),
            fmt::format("{} never ended, and so last until the recording's last moment. The first is “{}”.",
                        counted(m_openRanges.size(), "range"),
                        elideMiddle(m_profile.strings[m_events.name[m_openRanges.front()]], 60)));
}

void HostReader::addMarkers()
{
    for (const Marker &marker : m_markers)
        m_events.add(trackOf(marker.thread), marker.name, Role::Marker, marker.time, 0);
}

std::string HostReader::titleOf(GlobalId process) const
{
    const auto machineOf = [](GlobalId id) { return id.bits >> 2 * GlobalId::fieldBits; };
    if (machineOf(m_processes.begin()->first) == machineOf(m_processes.rbegin()->first))
        return fmt::format("Process {}", process.pid());
    return fmt::format("Process {} on machine {}", process.pid(), machineOf(process));
}

void HostReader::describeThreads()
{
    std::map<GlobalId, std::string> names;
    for (Database::Rows rows = m_database.scan("ThreadNames", {"globalTid", "nameId"}); rows.next();)
        names[{rows.integer(0).value_or(0)}] = validUtf8(m_texts.find(rows.integer(1)).value_or(""));
    for (const auto *tracks : {&m_tracks, &m_sideTracks}) {
        for (const auto &[thread, id] : *tracks) {
            Track &track = m_profile.timeline.tracks[id];
            track.name = names[thread].empty() ? fmt::format("Thread {}", thread.tid())
                                               : fmt::format("{} ({})", names[thread], thread.tid());
            track.group = titleOf(thread.process());
            track.order = thread == thread.mainThread() ? -1 : 0;
            track.isAccountedFor = true;
        }
    }
    for (const auto &[thread, id] : m_sideTracks)
        m_profile.timeline.tracks[id].name += " · other ranges";
    for (const auto &[thread, id] : m_tracks) {
        if (names[thread].starts_with("pt_autograd") && thread != thread.mainThread())
            m_recording.mainThreads[id] = lookUp(m_tracks, thread.mainThread()).value_or(TrackId());
    }
}

std::set<std::string> libraryRangesIn(const Database &database)
{
    const Texts texts(database);
    std::set<std::string> found;
    for (NvtxRow row(database, texts); row.next();) {
        if (row.type() == NvtxRow::Type::Range && row.domain() != 0)
            found.emplace(row.text());
    }
    return found;
}

} // namespace layerscope::nsight
