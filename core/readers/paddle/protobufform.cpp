#include "core/io/protobuf/wiremessage.h"
#include "core/model/builders.h"
#include "core/readers/common/devices.h"
#include "core/readers/paddle/recording.h"
#include "core/support/containers.h"
#include "core/support/limits.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace layerscope::paddle {

namespace {

using WireField = WireMessage::Field;

Nanos timeOf(const WireField &field)
{
    return static_cast<Nanos>(std::min<uint64_t>(field.value, limits::timeNanos));
}

/// The numbers in brackets are fields of Paddle's `nodetree.proto`.
class Parser
{
public:
    Parser(Profile &profile, const Task &task) : m_profile(profile), m_task(task), m_tracks(profile) {}

    Recording parse(const WireMessage &trace)
    {
        m_profile.timeline.axes.add({"Recorded"});
        m_profile.addFact("Trace", "Schema", validUtf8(trace[1].bytes));
        m_profile.addFact("Trace", "Span", std::to_string(trace[2].value));
        for (const WireField &entry : trace.all(4)) {
            const std::string key = validUtf8(WireMessage(entry.bytes)[1].bytes);
            const std::string value = validUtf8(WireMessage(entry.bytes)[2].bytes);
            if (parseInteger(key))
                m_threadNames[key] = " · " + value;
            else
                m_profile.addFact("Trace", key, value);
        }
        for (const WireField &device : trace.all(5))
            m_profile.addFact("Devices", fmt::format("Device {}", WireMessage(device.bytes)[1].value),
                              validUtf8(WireMessage(device.bytes)[2].bytes));
        for (const WireField &field : trace.all(3))
            thread(WireMessage(field.bytes));
        const Nanos shift = m_profile.timeline.startAtZero();
        for (Recording::MemoryEvent &event : m_result.memory)
            event.time -= shift;

        return std::move(m_result);
    }

    bool damaged = false;

private:
    void thread(const WireMessage &message)
    {
        const std::string id = std::to_string(message[1].value);
        const TrackId track = m_tracks.of({"Thread " + id + m_threadNames[id], "Host"});
        std::unordered_map<int64_t, EventId> byId;
        for (WireMessage nodes = message; const auto field = nodes.next(); damaged |= nodes.damaged()) {
            m_task.check();
            if (field->number != 2 || field->isCut)
                continue;
            const WireMessage node(field->bytes);
            EventId owner;
            if (node[2].integer() != -1) {
                owner = host(node, track, lookUp(byId, node[2].integer()).value_or(EventId()));
                byId[node[1].integer()] = owner;
            }
            for (const WireField &entry : node.all(4))
                call(WireMessage(entry.bytes), track, owner);
            for (const WireField &entry : node.all(5))
                memory(WireMessage(WireMessage(entry.bytes)[1].bytes), owner);
        }
    }

    EventId add(const WireMessage &event, uint32_t startField, TrackId track, Category category, EventId parent,
                StringId shapes = {})
    {
        const Nanos start = timeOf(event[startField]);
        m_result.add(category, parent, shapes);
        return m_profile.timeline.events.add(
            track, m_profile.strings.intern(validUtf8(event[1].bytes)), roleOf(category), start,
            std::clamp<Nanos>(timeOf(event[startField + 1]) - start, 0, limits::durationNanos));
    }

    EventId host(const WireMessage &node, TrackId track, EventId parent)
    {
        const WireMessage event(node[3].bytes);
        const auto named = static_cast<Category>(std::min<uint64_t>(event[2].value, UINT8_MAX));
        const Category category =
            named <= Category::StaticKernelLaunch && isHost(named) ? named : Category::UserDefined;
        const WireMessage details(category == Category::Operator ? WireMessage(node[6].bytes)[1].bytes : "");
        const StringId shapes = shapesOf(WireMessage(details[5].bytes));
        const EventId id = m_result.hostOrder.emplace_back(add(event, 3, track, category, parent, shapes));
        if (shapes)
            m_result.details[id] = {{"input_shapes", std::string(m_profile.strings[shapes])},
                                    {"callstack", validUtf8(details[7].bytes)}};
        return id;
    }

    StringId shapesOf(const WireMessage &message)
    {
        const std::vector<WireField> names = message.all(1);
        const std::vector<WireField> lists = message.all(2);
        std::map<std::string, std::string> byArgument;
        for (size_t i = 0; i < std::min(names.size(), lists.size()); ++i) {
            std::string &text = byArgument[std::string(names[i].bytes)];
            for (const WireField &shape : WireMessage(lists[i].bytes).all(1)) {
                std::vector<int64_t> sizes;
                for (const WireField &size : WireMessage(shape.bytes).all(1))
                    appendAll(sizes, size.integers());
                text += fmt::format("[{}]", fmt::join(sizes, ","));
            }
        }
        return internShapes(byArgument, m_profile);
    }

    void call(const WireMessage &message, TrackId track, EventId owner)
    {
        const EventId id = add(WireMessage(message[1].bytes), 2, track, Category::Runtime, owner);
        for (const WireField &entry : message.all(2)) {
            const WireMessage item(WireMessage(entry.bytes)[1].bytes);
            Track stream{fmt::format("Stream {}", item[7].value)};
            markAsDevice(stream, fmt::format("Device {}", item[5].value), item[5].integer());
            const Category category = item[2].value == 5   ? Category::Memcpy
                                      : item[2].value == 6 ? Category::Memset
                                                           : Category::Kernel;
            const EventId event = add(item, 3, m_tracks.of(stream), category, id);
            const WireMessage kernel(item[9].bytes);
            if (kernel[17].number)
                m_result.addLaunch(event, 100.0 * kernel[17].real(), kernel[15].real());
            if (category != Category::Kernel)
                m_result.details[event] = {
                    {"bytes",
                     std::to_string(WireMessage(item[category == Category::Memcpy ? 10 : 11].bytes)[1].value)}};
            else
                m_result.details[event] = {
                    {"grid", fmt::format("[{}, {}, {}]", kernel[4].value, kernel[5].value, kernel[6].value)},
                    {"block", fmt::format("[{}, {}, {}]", kernel[1].value, kernel[2].value, kernel[3].value)},
                    {"registers per thread", std::to_string(kernel[9].value)}};
        }
    }

    void memory(const WireMessage &event, EventId owner)
    {
        const auto number = [&](uint32_t field) { return static_cast<double>(event[field].integer()); };
        m_result.memory.push_back({timeOf(event[1]), owner, m_profile.strings.intern(validUtf8(event[7].bytes)),
                                   event[2].value >= 2, event[2].value % 2 == 1, std::abs(number(6)), number(8),
                                   number(9), std::to_string(event[3].value)});
    }

    Profile &m_profile;
    const Task &m_task;
    TrackIndex m_tracks;
    Recording m_result;
    std::map<std::string, std::string> m_threadNames;
};

} // namespace

Recording readProtobufForm(const InputFile &file, Profile &profile, const Task &task)
{
    const std::string bytes = file.readAll(profile.diagnostics, task);
    Parser parser(profile, task);
    Recording recording = parser.parse(WireMessage(bytes));
    WireMessage trace(bytes);
    while (trace.next()) {
    }
    if (trace.damaged() || parser.damaged)
        profile.diagnostics.warn(
            file.path(),
            "The file is cut short or damaged; every whole event before that was read, so totals may be too low.");
    return recording;
}

} // namespace layerscope::paddle
