#include "core/io/json/json.h"
#include "core/readers/common/devices.h"
#include "core/readers/common/tracestore.h"
#include "core/readers/paddle/recording.h"
#include "core/support/containers.h"
#include "core/support/limits.h"
#include "core/support/text.h"

#include <fmt/format.h>

#include <cmath>

namespace layerscope::paddle {

namespace {

enum class Key : uint8_t {
    Start,
    Correlation,
    Shapes,
    Occupancy,
    BlocksPerSm,
    Place,
    Increase,
    Allocated,
    Reserved,
    Address
};
constexpr std::array<std::string_view, 10> keyNames = {"start_time",       "correlation id",
                                                       "input_shapes",     "theoretical achieved occupancy %",
                                                       "blocks per SM",    "place",
                                                       "increase_bytes",   "current_allocated",
                                                       "current_reserved", "addr"};
constexpr std::array<std::string_view, 17> categoryNames = {"Operator",
                                                            "Dataloader",
                                                            "ProfileStep",
                                                            "CudaRuntime",
                                                            "Kernel",
                                                            "Memcpy",
                                                            "Memset",
                                                            "UserDefined",
                                                            "OperatorInner",
                                                            "Forward",
                                                            "Backward",
                                                            "Optimization",
                                                            "Communication",
                                                            "PythonOp",
                                                            "PythonUserDefined",
                                                            "DygraphKernelLaunch",
                                                            "StaticKernelLaunch"};

Category categoryNamed(std::string_view name)
{
    const auto known = std::ranges::find(categoryNames, name);
    if (known == categoryNames.end())
        return Category::UserDefined;
    return static_cast<Category>(known - categoryNames.begin());
}

/// Paddle appends an event's duration to its name, as in `conv2d[1.5 ms]`.
std::string_view withoutDuration(std::string_view name)
{
    if (!endsWithAny(name, {" us]", " ms]"}))
        return name;
    constexpr size_t unitLength = std::string_view(" us]").size();
    const std::string_view withoutUnit = name.substr(0, name.size() - unitLength);
    const size_t bracket = withoutUnit.rfind('[');
    if (bracket == std::string_view::npos || !parseNumber(withoutUnit.substr(bracket + 1)))
        return name;
    return name.substr(0, bracket);
}

class Trace : public TraceStore
{
public:
    Trace(const InputFile &file, Profile &profile)
        : TraceStore(file, {keyNames, "name", {{"name", "pid", true}, {"callstack", "", true}}}, profile)
    {}

    void takeMember(std::string_view key, std::string_view text) override
    {
        const Json value = Json::parse(text).value_or(Json());
        if (key == "ExtraInfo") {
            for (const Field &field : value.fields()) {
                if (parseInteger(field.name))
                    m_threadNames[field.name] = field.value;
                else
                    m_profile.addFact("Trace", field.name, field.value);
            }
        } else if (key == "deviceProperties") {
            for (const Json &device : value.elements())
                m_profile.addFact("Devices", "Device " + device["id"].text(), device["name"].string());
        } else if (isAnyOf(key, {"schemaVersion", "span_indx"})) {
            m_profile.addFact("Trace", key == "span_indx" ? "Span" : "Schema", value.text());
        }
    }

    Recording finish(bool isValidJson)
    {
        // Paddle escapes nothing in names, so where that has broken the JSON they are taken as they stand.
        if (!isValidJson) {
            for (const auto &[event, name] : m_literalNames)
                m_events.name[event] = name;
        }
        const Nanos origin = m_origin.value_or(m_leastTime);
        const auto sinceOrigin = [origin](Nanos ts) {
            return std::clamp(ts - origin, -limits::timeNanos / 2, limits::timeNanos / 2);
        };
        for (const EventId event : m_goByTs)
            m_events.start[event] = sinceOrigin(m_events.start[event]);
        const Nanos shift = finishTimeline();
        for (Recording::MemoryEvent &event : m_result.memory)
            event.time = sinceOrigin(event.time) - shift;
        if (m_profile.timeline.clockOrigin) // It has been counted from `origin`, and not from the zero of `ts`.
            m_profile.timeline.clockOrigin = std::clamp(origin + shift, -limits::timeNanos, limits::timeNanos);
        nameTracks();
        link();
        m_result.arguments = takeArguments();
        return std::move(m_result);
    }

private:
    void handle(const TraceEvent &event) override
    {
        if ((event.phase != 'X' && event.name != "[memory]") || !hasTime(event))
            return;
        m_leastTime = std::min(m_leastTime, *event.time);
        const TrackId track = lane(event.pid, before(event.tid, "("));
        m_latestHost.resize(m_profile.timeline.tracks.size());
        if (event.phase == 'X')
            addSlice(event, track);
        else
            addMemory(event, track);
    }

    void addSlice(const TraceEvent &event, TrackId track)
    {
        Category category = categoryNamed(event.category);
        const auto correlation = event.integer(Key::Correlation);
        if (correlation && !isItem(category))
            category = Category::Runtime;
        const EventId id = add(event, track, roleOf(category), withoutDuration(event.name));
        if (!event.literalName.empty())
            m_literalNames.emplace_back(id, m_profile.strings.intern(withoutDuration(event.literalName)));
        takeStart(event, id);

        // The file lists a runtime call after the host event that made it.
        const EventId owner = category == Category::Runtime ? m_latestHost[track] : EventId();
        const StringId shapes = category == Category::Operator ? shapesOf(event) : StringId();
        m_result.add(category, owner, shapes);
        if (isHost(category))
            m_latestHost[track] = id;
        else if (correlation && category == Category::Runtime)
            m_launches.push_back({.correlation = *correlation, .event = id});
        else if (correlation)
            m_items.emplace_back(id, *correlation);
        if (category == Category::Kernel)
            m_result.addLaunch(id, parseNumber(event.text(Key::Occupancy)), parseNumber(event.text(Key::BlocksPerSm)));
    }

    /// `start_time` is finer than `ts`, but has passed through a 32-bit float. Late events therefore go by `ts`, which
    /// counts from another origin.
    void takeStart(const TraceEvent &event, EventId id)
    {
        constexpr Nanos preciseUntil = 4'000'000'000;
        const auto start = parseMicros(before(event.text(Key::Start), " "));
        if (start == 0 && !m_origin)
            m_origin = event.time;
        if (start && *start < preciseUntil)
            m_events.start[id] = *start;
        else
            m_goByTs.push_back(id);
    }

    StringId shapesOf(const TraceEvent &event)
    {
        const StringId spelling = m_spellings.intern(event.text(Key::Shapes));
        if (spelling.index() == m_shapes.size()) {
            std::map<std::string, std::string> byArgument;
            const Json arguments = Json::parse(event.text(Key::Shapes)).value_or(Json());
            for (const auto &[argument, list] : arguments.members()) {
                std::string &text = byArgument[std::string(argument)];
                for (const Json &shape : list.elements())
                    text += shape.text();
            }
            m_shapes.add(internShapes(byArgument, m_profile));
        }
        return m_shapes[spelling];
    }

    void addMemory(const TraceEvent &event, TrackId track)
    {
        const auto number = [&](Key key) { return parseNumber(event.text(key)).value_or(0); };

        m_result.memory.push_back({.time = *event.time,
                                   .owner = m_latestHost[track],
                                   .place = m_profile.strings.intern(event.text(Key::Place)),
                                   .isReserved = event.category.starts_with("Reserved"),
                                   .isFree = event.category.ends_with("Free"),
                                   .bytes = std::abs(number(Key::Increase)),
                                   .allocated = number(Key::Allocated),
                                   .reserved = number(Key::Reserved),
                                   .address = std::string(event.text(Key::Address))});
    }

    void nameTracks()
    {
        IdVector<TrackId, bool> isDevice(m_profile.timeline.tracks.size());
        for (const EventId event : m_events.ids()) {
            if (isItem(m_result.category[event]))
                isDevice[m_events.track[event]] = true;
        }
        for (const TrackId id : m_profile.timeline.tracks.ids()) {
            Track &track = m_profile.timeline.tracks[id];
            if (isDevice[id]) {
                markAsDevice(track, fmt::format("Device {}", pidOf(id)), parseInteger(pidOf(id)).value_or(0));
                track.name = fmt::format("Stream {}", tidOf(id));
            } else if (const auto name = lookUp(m_threadNames, std::string(tidOf(id)))) {
                track.name += " · " + *name;
            }
        }
    }

    void link()
    {
        std::vector<EventId> hosts;
        for (const EventId event : m_events.ids()) {
            if (isHost(m_result.category[event]))
                hosts.push_back(event);
        }
        Nesting nesting(m_events, hosts, m_result.parent, Nesting::Rule::Midpoint);
        m_result.hostOrder = nesting.order();
        // The file's order tells the owner exactly, unless a tool has sorted the events anew.
        const auto liesIn = [&](Span call, EventId owner) {
            constexpr Nanos slack = 2000;
            return call.start >= m_events.start[owner] - slack && call.end <= m_events.end(owner) + slack;
        };
        for (const EventId event : m_events.ids()) {
            if (m_result.category[event] != Category::Runtime)
                continue;
            const EventId owner = m_result.parent[event];
            const Span span = m_events.span(event);
            if (owner && !liesIn(span, owner))
                m_result.parent[event] = nesting.innermostAt(m_events.track[event], span.start + span.length() / 2);
        }
        const Correlator correlator(std::move(m_launches));
        size_t hint = 0;
        for (const auto &[item, correlation] : m_items)
            m_result.parent[item] = correlator.callOf(correlation, hint);
    }

    Recording m_result;
    std::vector<Correlator::Call> m_launches;
    std::vector<std::pair<EventId, int64_t>> m_items;
    std::vector<std::pair<EventId, StringId>> m_literalNames;
    std::vector<EventId> m_goByTs;
    IdVector<TrackId, EventId> m_latestHost;
    std::optional<Nanos> m_origin;
    Nanos m_leastTime = INT64_MAX;
    StringPool m_spellings;
    IdVector<StringId, StringId> m_shapes;
    std::map<std::string, std::string> m_threadNames;
};

} // namespace

Recording readJsonForm(const InputFile &file, Profile &profile, const Task &task)
{
    Trace trace(file, profile);
    const JsonFaults faults = trace.read(task);
    if (faults.has(JsonFault::CutShort))
        profile.diagnostics.warn(
            file.path(),
            "Device times are incomplete: Paddle writes the deepest levels, which launch the kernels, last.");
    return trace.finish(!faults.any());
}

} // namespace layerscope::paddle
