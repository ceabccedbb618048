#include "core/readers/pytorch/recording.h"

#include "core/io/json/json.h"
#include "core/readers/common/devices.h"
#include "core/readers/common/tracestore.h"
#include "core/support/containers.h"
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
    Reserved
};
constexpr std::array<std::string_view, 11> keyNames = {
    "correlation", "External id", "Input Dims", "Input dims",      "Call stack",    "Python module id",
    "Bytes",       "Device Type", "Device Id",  "Total Allocated", "Total Reserved"};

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
    return category == "python_function" ? Role::Frame : Role::Other;
}

class Trace : public TraceStore
{
public:
    Trace(const InputFile &file, Profile &profile) : TraceStore(file, {.arguments = keyNames}, profile) {}

    void takeMember(std::string_view key, std::string_view text) override
    {
        const Json value = text.size() < 100'000 ? Json::parse(text).value_or(Json()) : Json();
        if (isAnyOf(key, {"deviceProperties", "computeProperties"})) {
            for (const Json &device : value.elements())
                m_devices[device["id"].text()] = device;
        } else if (key == "distributedInfo") {
            m_profile.info.rank = value["rank"].integer();
            for (const char *fact : {"backend", "rank", "world_size"})
                m_profile.addFact("Distributed", fact, value[fact].text());
        } else if (!value.isNull() && text.size() < 300) {
            m_profile.addFact("Trace", std::string(key), value.text());
        }
    }

    Recording finish()
    {
        const Nanos shift = finishTimeline();
        for (Recording::Allocation &allocation : m_result.allocations)
            allocation.at.time -= shift;
        for (Recording::BackwardLink &link : m_result.backwardLinks) {
            for (auto *moment : {&link.forward, &link.backward}) {
                if (*moment)
                    (*moment)->time -= shift;
            }
        }
        std::set<std::string> described;
        for (const TrackId id : m_profile.timeline.tracks.ids()) {
            if (isAnyOf(pidOf(id), {"Spans", "Traces"}))
                m_profile.timeline.tracks[id].groupOrder = INT64_MAX; // The profiler's own.
            if (id.index() >= m_isDevice.size() || !m_isDevice[id])
                continue;
            const std::string pid(pidOf(id));
            const Json device = lookUp(m_devices, pid).value_or(Json());
            const std::string name = device["name"].string();
            markAsDevice(m_profile.timeline.tracks[id], fmt::format("GPU {}{}{}", pid, name.empty() ? "" : " · ", name),
                         parseInteger(pid).value_or(0));
            m_profile.timeline.tracks[id].name = fmt::format("Stream {}", afterLast(tidOf(id), " "));
            if (const Number memory = device["totalGlobalMem"].number(); memory && described.insert(pid).second)
                m_profile.addFact("Devices", "GPU " + pid,
                                  fmt::format("{} {}", name, formatQuantity(*memory, Unit::Bytes)));
        }
        m_result.key.resize(m_events.size());
        m_result.shapes.resize(m_events.size());
        m_result.arguments = takeArguments();
        return std::move(m_result);
    }

private:
    void reserve(size_t count) override
    {
        TraceStore::reserve(count);
        m_result.key.reserve(count);
        m_result.shapes.reserve(count);
    }

    void handle(const TraceEvent &event) override
    {
        if (event.phase == 'X') {
            if (hasTime(event))
                addSlice(event);
        } else if (event.phase == 's' || event.phase == 'f') {
            if ((event.category == "fwdbwd" || event.category == "forward_backward") && hasTime(event))
                addBackwardLink(event);
        } else if (event.name == "[memory]") {
            if (hasTime(event))
                addAllocation(event);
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
        const TrackId track = lane(event.pid, event.tid);
        if (role == Role::Frame && event.name.starts_with("nn.Module: "))
            return addModule(event, track);
        if (role == Role::Operator && event.name.starts_with("ProfilerStep#"))
            role = Role::Annotation;
        const EventId id = add(event, track, role, event.name);
        const bool isOperator = role == Role::Operator || role == Role::Annotation;
        if (isDeviceItem(role) || (role == Role::Other && event.category == "gpu_user_annotation")) {
            m_isDevice.resize(m_profile.timeline.tracks.size());
            m_isDevice[track] = true;
        }
        // Markers and modules leave gaps in these columns.
        m_result.key.resize(id.index());
        m_result.shapes.resize(id.index());
        m_result.key.push_back(parseInteger(event.text(isOperator ? Key::ExternalId : Key::Correlation)).value_or(0));
        m_result.shapes.push_back(isOperator ? shapesOf(event) : StringId());
        if (const std::string_view stack = event.text(Key::CallStack); !stack.empty())
            m_result.callStacks[id] = m_profile.strings.intern(stack);
    }

    StringId shapesOf(const TraceEvent &event)
    {
        const std::string_view dims = event.text(Key::Dims).empty() ? event.text(Key::OldDims) : event.text(Key::Dims);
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
        std::string_view type = after(event.name, ": ");
        const std::string_view number = event.text(Key::ModuleId);
        const std::string ending = number.empty() ? "" : fmt::format("_{}", number);
        stripSuffix(type, ending);
        const EventId id = add(event, track, Role::Layer, std::string(type) + ending);
        m_result.moduleTypes.try_emplace(m_events.name[id], type);
    }

    void addBackwardLink(const TraceEvent &event)
    {
        const size_t link = m_linkIds.intern(event.id).index();
        m_result.backwardLinks.resize(m_linkIds.size());
        (event.phase == 's' ? m_result.backwardLinks[link].forward : m_result.backwardLinks[link].backward) =
            Recording::Moment{lane(event.pid, event.tid), *event.time};
    }

    void addAllocation(const TraceEvent &event)
    {
        constexpr int64_t mostBytes = int64_t(1) << 48;
        const bool onDevice = parseInteger(event.text(Key::DeviceType)).value_or(0) != 0;
        const int64_t bytes = std::clamp(parseInteger(event.text(Key::Bytes)).value_or(0), -mostBytes, mostBytes);
        m_result.allocations.push_back({{lane(event.pid, event.tid), *event.time}, bytes, onDevice});
        const Number allocated = parseNumber(event.text(Key::Allocated));
        Number &peak = onDevice ? m_result.peakDeviceBytes : m_result.peakHostBytes;
        peak = std::max(peak, allocated);
        const std::string place = onDevice ? fmt::format("GPU {}", event.text(Key::DeviceId)) : "Host";
        if (allocated) {
            counter(place + " allocated").push_back({*event.time, *allocated});
        } else {
            auto &samples = counter(place + " allocated since recording began");
            samples.push_back({*event.time, (samples.empty() ? 0 : samples.back().value) + static_cast<double>(bytes)});
        }
        if (const Number reserved = parseNumber(event.text(Key::Reserved)); reserved > 0.0)
            counter(place + " reserved", true).push_back({*event.time, *reserved});
    }

    std::vector<Counter::Sample> &counter(const std::string &name, bool isReserve = false)
    {
        const auto [entry, isNew] = m_memoryCounters.try_emplace(name, m_profile.timeline.counters.size());
        if (isNew)
            m_profile.timeline.counters.push_back(
                {.name = name, .group = "Memory", .unit = Unit::Bytes, .isReserve = isReserve});
        return m_profile.timeline.counters[entry->second].samples;
    }

    Recording m_result;
    StringPool m_categories;
    IdVector<StringId, Role> m_roles;
    StringPool m_spellings;
    IdVector<StringId, StringId> m_shapes;
    StringPool m_linkIds;
    IdVector<TrackId, bool> m_isDevice;
    std::map<std::string, Json> m_devices;
    std::map<std::string, size_t> m_memoryCounters;
};

} // namespace

Recording readRecording(const InputFile &file, Profile &profile, const Task &task)
{
    Trace trace(file, profile);
    trace.read(task);
    return trace.finish();
}

} // namespace layerscope::pytorch
