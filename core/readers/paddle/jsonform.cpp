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

std::string_view withoutDuration(std::string_view name)
{
    std::string_view rest = name;
    if (!stripSuffix(rest, " us]") && !stripSuffix(rest, " ms]"))
        return name;
    const size_t bracket = rest.rfind('[');
    return bracket != std::string_view::npos && parseNumber(rest.substr(bracket + 1)) ? name.substr(0, bracket) : name;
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
        for (const auto &[event, name] : isValidJson ? decltype(m_literalNames)() : m_literalNames)
            m_events.name[event] = name;
        // `start_time` passed through a 32-bit float, so later events go by `ts`, which counts from another origin.
        const Nanos origin = m_origin.value_or(m_leastTime);
        for (const EventId event : m_goByTs)
            m_events.start[event] =
                std::clamp(m_events.start[event] - origin, -limits::timeNanos / 2, limits::timeNanos / 2);
        const Nanos shift = finishTimeline();
        for (Recording::MemoryEvent &event : m_result.memory)
            event.time = std::clamp(event.time - origin, -limits::timeNanos / 2, limits::timeNanos / 2) - shift;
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
        if (event.phase != 'X')
            return addMemory(event, track);

        const auto known = std::ranges::find(categoryNames, event.category);
        Category category =
            known == categoryNames.end() ? Category::UserDefined : static_cast<Category>(known - categoryNames.begin());
        const auto correlation = parseInteger(event.text(Key::Correlation));
        if (correlation && !isItem(category))
            category = Category::Runtime;
        const EventId id = add(event, track, roleOf(category), withoutDuration(event.name));
        if (!event.literalName.empty())
            m_literalNames.emplace_back(id, m_profile.strings.intern(withoutDuration(event.literalName)));
        const auto start = parseMicros(before(event.text(Key::Start), " "));
        if (start == 0 && !m_origin)
            m_origin = event.time;
        if (start && *start < 4'000'000'000)
            m_events.start[id] = *start;
        else
            m_goByTs.push_back(id);

        m_result.add(category, category == Category::Runtime ? m_latestHost[track] : EventId(),
                     category == Category::Operator ? shapesOf(event) : StringId());
        if (isHost(category))
            m_latestHost[track] = id;
        else if (correlation && category == Category::Runtime)
            m_correlator.addCall(*correlation, id);
        else if (correlation)
            m_items.emplace_back(id, *correlation);
        if (category == Category::Kernel)
            m_result.addLaunch(id, parseNumber(event.text(Key::Occupancy)), parseNumber(event.text(Key::BlocksPerSm)));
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

        m_result.memory.push_back({*event.time, m_latestHost[track], m_profile.strings.intern(event.text(Key::Place)),
                                   event.category.starts_with("Reserved"), event.category.ends_with("Free"),
                                   std::abs(number(Key::Increase)), number(Key::Allocated), number(Key::Reserved),
                                   std::string(event.text(Key::Address))});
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
        const auto checked = [&](EventId owner, TrackId track, Span span) {
            constexpr Nanos slack = 2000;
            const bool fits =
                !owner || (span.start >= m_events.start[owner] - slack && span.end <= m_events.end(owner) + slack);
            return fits ? owner : nesting.innermostAt(track, span.start + span.length() / 2);
        };
        for (const EventId event : m_events.ids()) {
            if (m_result.category[event] == Category::Runtime)
                m_result.parent[event] = checked(m_result.parent[event], m_events.track[event], m_events.span(event));
        }
        for (const auto &[item, correlation] : m_items)
            m_result.parent[item] = m_correlator.callOf(correlation);
    }

    Recording m_result;
    Correlator m_correlator;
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
