#pragma once

#include "core/readers/common/nesting.h"
#include "core/readers/nsight/recording.h"

#include <map>
#include <set>
#include <unordered_map>

namespace layerscope::nsight {

/// Reads what happened on the host: first the ranges, then the calls.
class HostReader
{
public:
    HostReader(const Database &database, const Texts &texts, Recording &recording, Profile &profile);

    size_t likelyEventCount() const;
    void readRanges();
    void readCalls();
    /// These two come after the device items.
    void endOpenRanges(Nanos end);
    void addMarkers();

    TrackId trackOf(GlobalId thread);
    /// Processes reuse each other's correlation ids, so this keeps them apart.
    int64_t keyOf(GlobalId process, int64_t correlation);
    std::string titleOf(GlobalId process) const;
    /// Gives the tracks their titles, and finds the backward threads.
    void describeThreads();

    std::vector<Correlator::Call> launches;
    size_t badTimes = 0;

private:
    struct Marker {
        GlobalId thread;
        StringId name;
        Nanos time;
    };
    /// Of a process, by its id there.
    using Domain = std::pair<GlobalId, int64_t>;

    TrackId addTrack(GlobalId thread);
    StringId intern(std::string_view text);
    /// Gives the range, and the name of its event.
    std::pair<Range, StringId> rangeOf(std::string_view text);
    void addRange(GlobalId thread, Span span, Range range, StringId name);

    const Database &m_database;
    const Texts &m_texts;
    Recording &m_recording;
    Profile &m_profile;
    Events &m_events;
    /// Each thread's track; and a second, for ranges that need not nest.
    std::map<GlobalId, TrackId> m_tracks;
    std::map<GlobalId, TrackId> m_sideTracks;
    std::map<GlobalId, size_t> m_processes;
    /// Texts as they are in the file, which need not be UTF-8, and the same in the profile.
    StringPool m_rawTexts;
    IdVector<StringId, StringId> m_names;
    /// By the telling part of a text, and whether that was all of it.
    std::unordered_map<uint64_t, Range> m_knownRanges;
    std::vector<EventId> m_openRanges;
    std::vector<Marker> m_markers;
};

/// The texts of the ranges outside the default domain. A TensorRT engine's layers are among them.
std::set<std::string> libraryRangesIn(const Database &database);

} // namespace layerscope::nsight
