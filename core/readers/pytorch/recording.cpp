#include "core/readers/pytorch/recording.h"

#include "core/analysis/statistics.h"
#include "core/io/json/json.h"
#include "core/readers/common/devices.h"
#include "core/readers/common/nesting.h"
#include "core/readers/common/tracestore.h"
#include "core/readers/pytorch/ascend.h"
#include "core/readers/pytorch/ranks.h"
#include "core/support/containers.h"
#include "core/support/limits.h"
#include "core/support/quantities.h"
#include "core/support/text.h"

#include <fmt/format.h>

#include <set>

namespace layerscope::pytorch {

namespace {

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
constexpr std::array<std::string_view, 14> keyNames = {
    "correlation",      "External id",     "Input Dims",  "Input dims", "Call stack",
    "Python module id", "Bytes",           "Device Type", "Device Id",  "Total Allocated",
    "Total Reserved",   "Sequence number", "kernel",      "Task Type"};

Role roleOfCategory(const std::string &category)
{
    if (isAnyOf(category, {"cpu_op", "operator"}))
        return Role::Operator;
    if (category == "user_annotation")
        return Role::Annotation;
    if (category == "runtime" || endsWithAny(category, {"_runtime", "_driver"}))
        return Role::Call;
    if (category == "kernel")
        return Role::Kernel;
    if (isAnyOf(category, {"gpu_memcpy", "memcpy"}))
        return Role::Memcpy;
    if (isAnyOf(category, {"gpu_memset", "memset"}))
        return Role::Memset;
    if (category == "python_function")
        return Role::Frame;
    return Role::Other;
}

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
    }

    void handle(const TraceEvent &event) override
    {
        if (event.name == "[memory]") { // PyTorch's Python exporter writes these as slices.
            if (hasTime(event))
                addAllocation(event);
        } else if (event.phase == 'X') {
            if (hasTime(event))
                addSlice(event);
        } else if (event.phase == 's' || event.phase == 'f') {
            if ((event.category == "fwdbwd" || event.category == "forward_backward") && hasTime(event)) {
                if (!m_result.sequenceNumbers.empty())
                    release(m_result.sequenceNumbers);
                addLink(event, m_backwardIds, m_result.backwardLinks);
            } else if (event.category == "async_npu" && hasTime(event)) {
                addLink(event, m_launchIds, m_result.launchLinks);
            }
        } else if (event.name != "Record Window End") { // That instant can lie far beyond the work.
            addDecoration(event);
        }
    }

    Role roleOf(const TraceEvent &event)
    {
        if (event.category.empty())
            return event.pid == "CPU functions" ? Role::Operator : Role::Other;
        const StringId category = m_categories.intern(event.category);
        if (category.index() == m_roles.size())
            m_roles.add(roleOfCategory(lowerCase(event.category)));
        return m_roles[category];
    }

    void addSlice(const TraceEvent &event)
    {
        Role role = roleOf(event);
        // Kineto writes this when the device's tracer gave it no timestamps. It would stretch the run back to 1970.
        if (isDeviceItem(role) && *event.time == 0 && event.duration == 0) {
            ++m_untimedItems;
            return;
        }
        const TrackId track = lane(event.pid, event.tid);
        if (role == Role::Frame && event.name.starts_with("nn.Module: "))
            return addModule(event, track);
        if (role == Role::Operator && event.name.starts_with("ProfilerStep#"))
            role = Role::Annotation;
        if (role == Role::Kernel)
            role = roleOfFiledKernel(event.name);
        const EventId id = add(event, track, role, event.name);
        if (role == Role::Other)
            noteOtherSlice(event, id);
        const bool isOperator = role == Role::Operator || role == Role::Annotation;
        if (isDeviceItem(role) || (role == Role::Other && event.category == "gpu_user_annotation")) {
            m_isDevice.resize(m_profile.timeline.tracks.size());
            m_isDevice[track] = true;
        }
        // Markers and modules leave gaps in these columns.
        m_result.key.resize(id.index());
        m_result.shapes.resize(id.index());
        const Key keyArgument = isOperator ? Key::ExternalId : Key::Correlation;
        m_result.key.push_back(Correlator::ofRank(rankOf(track), event.integer(keyArgument).value_or(0)));
        m_result.shapes.push_back(isOperator ? shapesOf(event) : StringId());
        if (const std::string_view stack = event.text(Key::CallStack); !stack.empty())
            m_result.callStacks[id] = m_profile.strings.intern(stack);
        noteClues(event, id, role);
    }

    void noteOtherSlice(const TraceEvent &event, EventId id)
    {
        if (isIdleAscendTask(event.text(Key::TaskType)))
            m_idleTasks.push_back(id);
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

    /// What leads from a slice to a module: its own name, its forward operator, or its kernel in a replay.
    void noteClues(const TraceEvent &event, EventId id, Role role)
    {
        if (role == Role::Annotation) {
            if (std::optional<ModuleKey> module = annotatedModule(event.name)) {
                m_result.moduleCalls.push_back(id);
                m_result.modules.try_emplace(m_events.name[id], std::move(*module));
            }
        } else if (role == Role::Operator && m_result.backwardLinks.empty()) {
            if (const auto number = event.integer(Key::SequenceNumber); number >= 0)
                m_result.sequenceNumbers.emplace_back(id, static_cast<uint32_t>(*number));
        } else if (role == Role::Call) {
            if (const std::string_view kernel = event.text(Key::Kernel); !kernel.empty())
                m_result.launchedKernels.emplace_back(id, m_result.kernelNames.intern(kernel));
        }
    }

    StringId shapesOf(const TraceEvent &event)
    {
        std::string_view dims = event.text(Key::Dims);
        if (dims.empty())
            dims = event.text(Key::OldDims); // As PyTorch 1.8 spells it.
        if (dims.empty())
            return {};
        const StringId spelling = m_spellings.intern(dims);
        if (spelling.index() == m_shapes.size()) {
            std::string compact(dims);
            std::erase_if(compact, isSpace);
            m_shapes.add(m_profile.strings.intern(compact));
        }
        return m_shapes[spelling];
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

    void addAllocation(const TraceEvent &event)
    {
        constexpr int64_t mostBytes = int64_t(1) << 48;
        const bool onDevice = event.integer(Key::DeviceType).value_or(0) != 0;
        const int64_t bytes = std::clamp(event.integer(Key::Bytes).value_or(0), -mostBytes, mostBytes);
        m_result.allocations.push_back(
            {.at = momentOf(event), .bytes = bytes, .onDevice = onDevice, .offset = event.offset});
        const Number allocated = parseNumber(event.text(Key::Allocated));

        std::string place = onDevice ? fmt::format("GPU {}", event.integer(Key::DeviceId).value_or(0)) : "Host";
        if (const std::string_view rank = rankLabelOf(event.pid); !rank.empty())
            place = fmt::format("{} {}", rank, place);
        if (allocated) {
            Counter &totals = counter(place + " allocated");
            totals.allocatedIn = onDevice ? MemoryPlace::Device : MemoryPlace::Host;
            totals.samples.push_back({.time = *event.time, .value = *allocated});
        } else {
            // PyTorch 1.9 writes no totals, so the changes are summed.
            auto &samples = counter(place + " allocated since recording began").samples;
            const double previous = samples.empty() ? 0 : samples.back().value;
            samples.push_back({.time = *event.time, .value = previous + static_cast<double>(bytes)});
        }
        if (const Number reserved = parseNumber(event.text(Key::Reserved)); reserved > 0.0)
            counter(place + " reserved", true).samples.push_back({.time = *event.time, .value = *reserved});
    }

    Counter &counter(const std::string &name, bool isReserve = false)
    {
        const auto [entry, isNew] = m_memoryCounters.try_emplace(name, m_profile.timeline.counters.size());
        if (isNew)
            m_profile.timeline.counters.push_back(
                {.name = name, .group = "Memory", .unit = Unit::Bytes, .isReserve = isReserve});
        return m_profile.timeline.counters[entry->second];
    }

    struct UnknownWork {
        Tally lengths;
        std::set<TrackId> tracks;
    };

    Recording m_result;
    size_t m_untimedItems = 0;
    StringPool m_categories;
    IdVector<StringId, Role> m_roles;
    StringPool m_spellings;
    IdVector<StringId, StringId> m_shapes;
    StringPool m_backwardIds;
    StringPool m_launchIds;
    StringPool m_rankLabels;
    std::vector<EventId> m_idleTasks;
    /// By category.
    std::map<std::string, UnknownWork> m_unknownDeviceWork;
    IdVector<TrackId, bool> m_isDevice;
    std::map<std::string, Json> m_devices;
    std::set<std::string> m_describedDevices;
    std::map<std::string, size_t> m_memoryCounters;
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
