#include "core/readers/pytorch/recording.h"

#include "core/analysis/statistics.h"
#include "core/io/json/json.h"
#include "core/readers/common/devices.h"
#include "core/readers/common/nesting.h"
#include "core/readers/common/tracestore.h"
#include "core/readers/pytorch/ascend.h"
#include "core/readers/pytorch/entries.h"
#include "core/readers/pytorch/ranks.h"
#include "core/support/containers.h"
#include "core/support/limits.h"
#include "core/support/quantities.h"
#include "core/support/text.h"

#include <fmt/format.h>

#include <set>

namespace layerscope::pytorch {

namespace {

RecordedGpu gpuIn(const Json &properties)
{
    return {.name = properties["name"].string(),
            .multiprocessors = properties["numSms"].integer(),
            .memoryBytes = properties["totalGlobalMem"].number()};
}

class Trace : public TraceStore
{
public:
    Trace(const InputFile &file, Profile &profile) : TraceStore(file, {.arguments = keyNames}, profile) {}

    std::unique_ptr<TraceBatch> newBatch() override { return std::make_unique<Batch>(*this); }

    void takeMember(std::string_view key, std::string_view text) override
    {
        constexpr size_t longestParsed = 100'000;
        constexpr size_t longestFact = 300;
        Json value;
        if (text.size() < longestParsed)
            value = Json::parse(text).value_or(Json());
        if (key == "host_name")
            m_result.rank.hostName = value.string();
        if (key == "baseTimeNanoseconds")
            m_result.rank.baseTime = std::clamp<Nanos>(value.integer().value_or(0), 0, limits::timeNanos);
        if (isAnyOf(key, {"deviceProperties", "computeProperties"})) {
            for (const Json &device : value.elements()) {
                m_devices[device["id"].text()] = device;
                if (!m_result.gpu)
                    m_result.gpu = gpuIn(device);
            }
        } else if (key == "distributedInfo") {
            m_profile.info.rank = value["rank"].integer();
            m_result.rank.worldSize = value["world_size"].integer();
            for (const char *fact : {"backend", "rank", "world_size"})
                m_profile.addFact("Distributed", fact, value[fact].text());
        } else if (!value.isNull() && text.size() < longestFact) {
            m_profile.addFact("Trace", std::string(key), value.text());
        }
    }

    Recording finish()
    {
        if (m_untimedItems > 0)
            m_profile.diagnostics.warn(
                m_file.path(),
                fmt::format("Left out: {} with the time 0 and no length, which the device's tracer failed to time.",
                            counted(m_untimedItems, "device item")));
        const Nanos shift = finishTimeline();
        shiftMoments(shift);
        for (const TrackId track : m_profile.timeline.tracks.ids()) {
            // The profiler's own tracks go last.
            if (isAnyOf(trimmed(pidOf(track).substr(rankLabelOf(pidOf(track)).size())), {"Spans", "Traces"})) {
                m_profile.timeline.tracks[track].groupOrder = INT64_MAX;
                m_profile.timeline.tracks[track].isAccountedFor = true;
            }
            if (track.index() < m_isDevice.size() && m_isDevice[track])
                describeStream(track);
        }
        findAscendItems(m_idleTasks, m_profile.timeline, m_profile.strings);
        warnOfUnknownDeviceWork();
        findGpuOfFirstItem();
        m_result.rankCount = m_rankLabels.size();
        if (m_result.rankCount > 1)
            m_profile.diagnostics.note(m_file.path(), fmt::format("The file holds {}, whose times are added up.",
                                                                  counted(m_result.rankCount, "rank")));
        if (!hasNameWith(m_profile, evaluationMark))
            release(m_result.sequenceNumbers);
        m_result.key.resize(m_events.size());
        m_result.shapes.resize(m_events.size());
        m_result.arguments = takeArguments();
        return std::move(m_result);
    }

private:
    /// An EntryReader, with the profile's ids for those of its own that have been stored so far.
    class Batch : public TraceBatch
    {
    public:
        explicit Batch(Trace &trace) : m_trace(trace) {}

        void prepare(std::span<const TraceEvent> events) override
        {
            // Where every name is new, each thread would otherwise keep them all.
            constexpr size_t mostTexts = 20'000;
            if (m_reader.nameCount() + m_reader.shapesCount() > mostTexts) {
                m_reader = {};
                m_names.clear();
                m_shapes.clear();
                m_tracks.clear();
            }
            m_entries = &m_reader.read(events);
            m_names.resize(m_reader.nameCount());
            m_shapes.resize(m_reader.shapesCount());
            m_tracks.resize(m_reader.laneCount());
        }

        void store(double progress) override
        {
            storeEntries();
            m_trace.noteProgress(progress);
        }

        void storeEntries()
        {
            for (const Entry &entry : *m_entries) {
                if (const auto *slice = std::get_if<SliceEntry>(&entry))
                    m_trace.addSlice(*slice, *this);
                else if (const auto *allocation = std::get_if<AllocationEntry>(&entry))
                    m_trace.addAllocation(*allocation, trackOf(allocation->lane));
                else
                    m_trace.addOtherEvent(*std::get<const TraceEvent *>(entry));
            }
        }

        TrackId trackOf(LocalId lane)
        {
            if (!m_tracks[lane])
                m_tracks[lane] = m_trace.addLane(m_reader.lane(lane).first, m_reader.lane(lane).second);
            return m_tracks[lane];
        }

        StringId nameOf(const SliceEntry &slice)
        {
            if (!m_names[slice.name])
                m_names[slice.name] = m_trace.internName(m_reader.name(slice.name), slice.offset);
            return m_names[slice.name];
        }

        StringId shapesOf(const SliceEntry &slice)
        {
            if (!slice.shapes)
                return {};
            if (!m_shapes[slice.shapes]) {
                std::string compact(m_reader.shapes(slice.shapes));
                std::erase_if(compact, isSpace);
                m_shapes[slice.shapes] = m_trace.m_profile.strings.intern(compact);
            }
            return m_shapes[slice.shapes];
        }

    private:
        Trace &m_trace;
        EntryReader m_reader;
        const std::vector<Entry> *m_entries = nullptr;
        IdVector<LocalId, StringId> m_names;
        IdVector<LocalId, StringId> m_shapes;
        IdVector<LocalId, TrackId> m_tracks;
    };

    void shiftMoments(Nanos shift)
    {
        for (Recording::Allocation &allocation : m_result.allocations)
            allocation.at.time -= shift;
        for (auto *links : {&m_result.backwardLinks, &m_result.launchLinks}) {
            for (Recording::Link &link : *links) {
                if (link.from)
                    link.from->time -= shift;
                if (link.to)
                    link.to->time -= shift;
            }
        }
    }

    void findGpuOfFirstItem()
    {
        const auto first = std::ranges::find_if(m_events.role, isDeviceItem);
        if (first == m_events.role.end())
            return;
        const TrackId track = m_events.track[EventId(first - m_events.role.begin())];
        if (const Json *device = pointerTo(m_devices, std::string(pidOf(track))))
            m_result.gpu = gpuIn(*device);
    }

    void warnOfUnknownDeviceWork()
    {
        for (const auto &[category, work] : m_unknownDeviceWork) {
            m_profile.diagnostics.warn(m_file.path(), fmt::format("Device work of the unknown category “{}” ({}, {}) "
                                                                  "is left out of the tables. The timeline shows it.",
                                                                  category, counted(work.lengths.count, "event"),
                                                                  formatQuantity(work.lengths.total(), Unit::Micros)));
            for (const TrackId track : work.tracks)
                m_profile.timeline.tracks[track].isAccountedFor = true;
        }
    }

    /// As lane(), for one that gets slices.
    TrackId addLane(std::string_view pid, std::string_view tid)
    {
        const TrackId track = lane(pid, tid);
        m_isDevice.resize(m_profile.timeline.tracks.size());
        return track;
    }

    size_t rankOf(TrackId track)
    {
        while (m_result.ranks.size() <= track.index()) {
            const std::string_view label = rankLabelOf(pidOf(TrackId(m_result.ranks.size())));
            m_result.ranks.push_back(label.empty() ? 0 : m_rankLabels.intern(label).index());
        }
        return m_result.ranks[track];
    }

    /// Gives a device's track its titles, and the device a fact if it has none yet.
    void describeStream(TrackId id)
    {
        const std::string pid(pidOf(id));
        const Json device = lookUp(m_devices, pid).value_or(Json());
        const std::string model = device["name"].string();
        const std::string label = "GPU " + pid;
        Track &track = m_profile.timeline.tracks[id];
        markAsDevice(track, joinNonEmpty({label, model}, " · "), parseInteger(pid).value_or(0));
        track.isAccountedFor = true; // A stream without items holds only ranges and waits.
        track.name = fmt::format("Stream {}", afterLast(tidOf(id), " "));

        const Number memory = device["totalGlobalMem"].number();
        if (!memory || m_describedDevices.contains(pid))
            return;
        m_describedDevices.insert(pid);
        m_profile.addFact("Devices", label, fmt::format("{} {}", model, formatQuantity(memory, Unit::Bytes)));
    }

    Recording::Moment momentOf(const TraceEvent &event)
    {
        return {.track = lane(event.pid, event.tid), .time = *event.time};
    }

    void reserve(size_t count) override
    {
        TraceStore::reserve(count);
        m_result.key.reserve(count);
        m_result.shapes.reserve(count);
        m_result.allocations.reserve(m_result.allocations.size() * count / m_events.size());
    }

    void addColumnsTo(UnusedPages &pages, size_t count) override
    {
        TraceStore::addColumnsTo(pages, count);
        pages.add(m_result.key, count);
        pages.add(m_result.shapes, count);
    }

    /// Only for events that had to be repaired, and those near them.
    void handle(const TraceEvent &event) override
    {
        m_repaired.prepare({&event, 1});
        m_repaired.storeEntries();
    }

    void addOtherEvent(const TraceEvent &event)
    {
        if (event.name == "[memory]" || event.phase == 'X') {
            hasTime(event); // It has none, and this counts it.
        } else if (isBackwardLink(event)) {
            if (!hasTime(event))
                return;
            if (!m_result.sequenceNumbers.empty())
                release(m_result.sequenceNumbers);
            addLink(event, m_backwardIds, m_result.backwardLinks);
        } else if (isLaunchLink(event)) {
            if (hasTime(event))
                addLink(event, m_launchIds, m_result.launchLinks);
        } else if (event.name != "Record Window End") { // That instant can lie far beyond the work.
            addDecoration(event);
        }
    }

    void addSlice(const SliceEntry &slice, Batch &batch)
    {
        // Kineto writes this when the device's tracer gave it no timestamps. It would stretch the run back to 1970.
        if (isDeviceItem(slice.role) && slice.start == 0 && slice.length == 0) {
            ++m_untimedItems;
            return;
        }
        const TrackId track = batch.trackOf(slice.lane);
        if (slice.role == Role::Layer)
            return addModule(*slice.event, track);
        const EventId id = add(slice.offset, track, slice.role, batch.nameOf(slice), slice.start, slice.length);
        if (isDeviceItem(slice.role))
            m_isDevice[track] = true;
        // Markers and modules leave gaps in these columns.
        if (m_result.key.size() < id.index()) {
            m_result.key.resize(id.index());
            m_result.shapes.resize(id.index());
        }
        m_result.key.push_back(Correlator::ofRank(rankOf(track), slice.key));
        m_result.shapes.push_back(batch.shapesOf(slice));
        if (slice.sequenceNumber && m_result.backwardLinks.empty())
            m_result.sequenceNumbers.emplace_back(id, *slice.sequenceNumber);
        if (slice.hasMore)
            noteRestOfSlice(*slice.event, id, slice.role);
    }

    void noteOtherSlice(const TraceEvent &event, EventId id)
    {
        if (isIdleAscendTask(event.text(Key::TaskType)))
            m_idleTasks.push_back(id);
        if (event.category == "gpu_user_annotation")
            m_isDevice[m_events.track[id]] = true;
        if (event.category == "cuda_profiler_range") {
            m_result.hasOnlyCounters = true;
        } else if (event.category == "cuda_sync" || event.category == "overhead") {
            m_profile.timeline.tracks[m_events.track[id]].isAccountedFor = true;
        } else if (!event.text(Key::Correlation).empty()) {
            UnknownWork &work = m_unknownDeviceWork[std::string(event.category)];
            work.lengths.add(event.duration);
            work.tracks.insert(m_events.track[id]);
        }
    }

    /// Mostly what leads from a slice to a module: its stack, its own name, or its kernel in a replay.
    void noteRestOfSlice(const TraceEvent &event, EventId id, Role role)
    {
        if (const std::string_view stack = event.text(Key::CallStack); !stack.empty())
            m_result.callStacks[id] = m_profile.strings.intern(stack);
        if (role == Role::Other) {
            noteOtherSlice(event, id);
        } else if (role == Role::Annotation) {
            if (std::optional<ModuleKey> module = annotatedModule(event.name)) {
                m_result.moduleCalls.push_back(id);
                m_result.modules.try_emplace(m_events.name[id], std::move(*module));
            }
        } else if (role == Role::Call) {
            if (const std::string_view kernel = event.text(Key::Kernel); !kernel.empty())
                m_result.launchedKernels.emplace_back(id, m_result.kernelNames.intern(kernel));
        }
    }

    void addModule(const TraceEvent &event, TrackId track)
    {
        // A module is named by its class and number, as in `Conv2d_3`. PyTorch 1.11 writes only the class there.
        std::string_view name = after(event.name, ": ");
        std::string_view type = name;
        std::string completed;
        if (const std::optional<int64_t> number = event.integer(Key::ModuleId)) {
            if (contains(name, "_") && parseInteger(afterLast(name, "_")) == number) {
                type = name.substr(0, name.rfind('_'));
            } else {
                completed = fmt::format("{}_{}", type, *number);
                name = completed;
            }
        }
        const EventId id = add(event, track, Role::Layer, name);
        m_result.moduleCalls.push_back(id);
        if (!m_result.modules.contains(m_events.name[id]))
            m_result.modules[m_events.name[id]] = {.name = std::string(name), .type = std::string(type)};
    }

    void addLink(const TraceEvent &event, StringPool &ids, std::vector<Recording::Link> &links)
    {
        const std::string_view rank = rankLabelOf(event.pid);
        const size_t link =
            (rank.empty() ? ids.intern(event.id) : ids.intern(fmt::format("{}{}", rank, event.id))).index();
        links.resize(ids.size());
        if (event.phase == 's')
            links[link].from = momentOf(event);
        else
            links[link].to = momentOf(event);
    }

    void addAllocation(const AllocationEntry &entry, TrackId track)
    {
        m_result.allocations.push_back({.at = {.track = track, .time = entry.time},
                                        .bytes = entry.bytes,
                                        .offset = entry.offset & (UINT64_MAX >> 1),
                                        .onDevice = entry.device.has_value()});
        if (entry.allocated) {
            samplesOf(Level::Allocated, entry, track).push_back({.time = entry.time, .value = *entry.allocated});
        } else {
            // PyTorch 1.9 writes no totals, so the changes are summed.
            std::vector<Counter::Sample> &samples = samplesOf(Level::Summed, entry, track);
            const double previous = samples.empty() ? 0 : samples.back().value;
            samples.push_back({.time = entry.time, .value = previous + static_cast<double>(entry.bytes)});
        }
        if (entry.reserved > 0.0)
            samplesOf(Level::Reserved, entry, track).push_back({.time = entry.time, .value = *entry.reserved});
    }

    enum class Level : uint8_t { Allocated, Summed, Reserved };

    /// Those of the counter for this memory, which is added if it is new.
    std::vector<Counter::Sample> &samplesOf(Level level, const AllocationEntry &entry, TrackId track)
    {
        std::vector<Counter> &counters = m_profile.timeline.counters;
        const auto [known, isNew] = m_countersOfTracks.try_emplace({track, entry.device, level});
        if (!isNew)
            return counters[known->second].samples;
        constexpr std::array levels = {"allocated", "allocated since recording began", "reserved"};
        const std::string name = joinNonEmpty({std::string(rankLabelOf(pidOf(track))),
                                               entry.device ? fmt::format("GPU {}", *entry.device) : "Host",
                                               levels[static_cast<size_t>(level)]},
                                              " ");
        known->second = m_memoryCounters.try_emplace(name, counters.size()).first->second;
        if (known->second == counters.size()) {
            counters.push_back(
                {.name = name, .group = "Memory", .unit = Unit::Bytes, .isReserve = level == Level::Reserved});
            if (level == Level::Allocated)
                counters.back().allocatedIn = entry.device ? MemoryPlace::Device : MemoryPlace::Host;
        }
        return counters[known->second].samples;
    }

    struct UnknownWork {
        Tally lengths;
        std::set<TrackId> tracks;
    };

    Recording m_result;
    size_t m_untimedItems = 0;
    Batch m_repaired{*this};
    StringPool m_backwardIds;
    StringPool m_launchIds;
    StringPool m_rankLabels;
    std::vector<EventId> m_idleTasks;
    /// By category.
    std::map<std::string, UnknownWork> m_unknownDeviceWork;
    IdVector<TrackId, bool> m_isDevice;
    std::map<std::string, Json> m_devices;
    std::set<std::string> m_describedDevices;
    /// Places in the timeline's counters: by name, and by what a name is made of.
    std::map<std::string, size_t> m_memoryCounters;
    std::map<std::tuple<TrackId, std::optional<int64_t>, Level>, size_t> m_countersOfTracks;
};

} // namespace

std::string_view Recording::kernelOf(EventId launch) const
{
    const auto found = std::ranges::lower_bound(launchedKernels, launch, {}, &std::pair<EventId, StringId>::first);
    if (found == launchedKernels.end() || found->first != launch)
        return {};
    return kernelNames[found->second];
}

Recording readRecording(const InputFile &file, Profile &profile, const Task &task)
{
    Trace trace(file, profile);
    trace.read(task);
    return trace.finish();
}

} // namespace layerscope::pytorch
