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

// The field numbers of the messages in Paddle's `nodetree.proto`.
struct TraceField {
    enum : uint8_t { Version = 1, SpanIndex = 2, Threads = 3, ExtraInfo = 4, Devices = 5 };
};
struct InfoField {
    enum : uint8_t { Key = 1, Text = 2 };
};
struct DeviceField {
    enum : uint8_t { Id = 1, Name = 2 };
};
struct ThreadField {
    enum : uint8_t { Id = 1, Nodes = 2 };
};
struct NodeField {
    enum : uint8_t { Id = 1, Parent = 2, Event = 3, Calls = 4, Memory = 5, Details = 6 };
};
/// Of a host event or a device item.
struct EventField {
    enum : uint8_t { Name = 1, Type = 2, Start = 3 };
};
struct CallNodeField {
    enum : uint8_t { Call = 1, Items = 2 };
};
struct CallField {
    enum : uint8_t { Start = 2 };
};
struct ItemField {
    enum : uint8_t { Device = 5, Stream = 7, Kernel = 9, Copy = 10, Fill = 11 };
};
struct TransferField {
    enum : uint8_t { Bytes = 1 };
};
struct KernelField {
    enum : uint8_t { BlockX = 1, GridX = 4, Registers = 9, BlocksPerSm = 15, Occupancy = 17 };
};
struct MemoryField {
    enum : uint8_t { Time = 1, Type = 2, Address = 3, Increase = 6, Place = 7, Allocated = 8, Reserved = 9 };
};
struct DetailsField {
    enum : uint8_t { Shapes = 5, CallStack = 7 };
};
struct ShapesField {
    enum : uint8_t { Names = 1, Lists = 2 };
};

/// Items, memory events and details each lie in field 1 of a message of their own.
WireMessage unwrapped(const WireField &wrapper)
{
    return WireMessage(WireMessage(wrapper.bytes)[1].bytes);
}

Category hostCategoryOf(uint64_t number)
{
    if (number > static_cast<uint64_t>(Category::StaticKernelLaunch) || !isHost(static_cast<Category>(number)))
        return Category::UserDefined;
    return static_cast<Category>(number);
}

Category itemCategoryOf(uint64_t number)
{
    if (number == static_cast<uint64_t>(Category::Memcpy))
        return Category::Memcpy;
    if (number == static_cast<uint64_t>(Category::Memset))
        return Category::Memset;
    return Category::Kernel;
}

Fields kernelDetails(const WireMessage &kernel)
{
    const auto dimensionsFrom = [&](uint32_t x) {
        return fmt::format("[{}, {}, {}]", kernel[x].value, kernel[x + 1].value, kernel[x + 2].value);
    };
    return {{"grid", dimensionsFrom(KernelField::GridX)},
            {"block", dimensionsFrom(KernelField::BlockX)},
            {"registers per thread", std::to_string(kernel[KernelField::Registers].value)}};
}

Fields transferDetails(const WireField &transfer)
{
    return {{"bytes", std::to_string(WireMessage(transfer.bytes)[TransferField::Bytes].value)}};
}

bool isDamaged(WireMessage message)
{
    while (message.next()) {
    }
    return message.damaged();
}

Nanos timeOf(const WireField &field)
{
    return static_cast<Nanos>(std::min<uint64_t>(field.value, limits::timeNanos));
}

class Parser
{
public:
    Parser(Profile &profile, const Task &task) : m_profile(profile), m_task(task), m_tracks(profile) {}

    Recording parse(const WireMessage &trace)
    {
        m_profile.timeline.axes.add({.title = "Recorded"});
        addFacts(trace);
        for (const WireField &field : trace.all(TraceField::Threads))
            addThread(WireMessage(field.bytes));
        const Nanos shift = m_profile.timeline.startAtZero();
        for (Recording::MemoryEvent &event : m_result.memory)
            event.time -= shift;
        return std::move(m_result);
    }

    bool metDamage() const { return m_metDamage; }

private:
    void addFacts(const WireMessage &trace)
    {
        m_profile.addFact("Trace", "Schema", validUtf8(trace[TraceField::Version].bytes));
        m_profile.addFact("Trace", "Span", std::to_string(trace[TraceField::SpanIndex].value));
        for (const WireField &field : trace.all(TraceField::ExtraInfo)) {
            const WireMessage entry(field.bytes);
            const std::string key = validUtf8(entry[InfoField::Key].bytes);
            const std::string value = validUtf8(entry[InfoField::Text].bytes);
            if (parseInteger(key))
                m_threadNames[key] = " · " + value;
            else
                m_profile.addFact("Trace", key, value);
        }
        for (const WireField &field : trace.all(TraceField::Devices)) {
            const WireMessage device(field.bytes);
            m_profile.addFact("Devices", fmt::format("Device {}", device[DeviceField::Id].value),
                              validUtf8(device[DeviceField::Name].bytes));
        }
    }

    void addThread(WireMessage thread)
    {
        const std::string id = std::to_string(thread[ThreadField::Id].value);
        const TrackId track = m_tracks.of({.name = "Thread " + id + m_threadNames[id], .group = "Host"});
        std::unordered_map<int64_t, EventId> eventsByNodeId;
        while (const auto field = thread.next()) {
            m_task.check();
            if (thread.damaged())
                m_metDamage = true;
            if (field->number == ThreadField::Nodes && !field->isCut)
                addNode(WireMessage(field->bytes), track, eventsByNodeId);
        }
    }

    void addNode(const WireMessage &node, TrackId track, std::unordered_map<int64_t, EventId> &eventsByNodeId)
    {
        // The root of a thread's tree is no event, but may hold calls and memory events.
        constexpr int64_t parentOfRoot = -1;
        const int64_t parentId = node[NodeField::Parent].integer();
        EventId owner;
        if (parentId != parentOfRoot) {
            owner = addHostEvent(node, track, lookUp(eventsByNodeId, parentId).value_or(EventId()));
            eventsByNodeId[node[NodeField::Id].integer()] = owner;
        }
        for (const WireField &entry : node.all(NodeField::Calls))
            addCall(WireMessage(entry.bytes), track, owner);
        for (const WireField &entry : node.all(NodeField::Memory))
            addMemory(unwrapped(entry), owner);
    }

    /// Every kind of event has its name in field 1, and its end in the field after its start.
    EventId add(const WireMessage &event, uint32_t startField, TrackId track, Category category, EventId parent,
                StringId shapes = {})
    {
        const Nanos start = timeOf(event[startField]);
        const Nanos length = std::clamp<Nanos>(timeOf(event[startField + 1]) - start, 0, limits::durationNanos);
        const StringId name = m_profile.strings.intern(validUtf8(event[EventField::Name].bytes));
        m_result.add(category, parent, shapes);
        return m_profile.timeline.events.add(track, name, roleOf(category), start, length);
    }

    EventId addHostEvent(const WireMessage &node, TrackId track, EventId parent)
    {
        const WireMessage event(node[NodeField::Event].bytes);
        const Category category = hostCategoryOf(event[EventField::Type].value);
        const WireMessage details =
            category == Category::Operator ? unwrapped(node[NodeField::Details]) : WireMessage("");
        const StringId shapes = shapesOf(WireMessage(details[DetailsField::Shapes].bytes));
        const EventId id = add(event, EventField::Start, track, category, parent, shapes);
        m_result.hostOrder.push_back(id);
        if (shapes)
            m_result.details[id] = {{"input_shapes", std::string(m_profile.strings[shapes])},
                                    {"callstack", validUtf8(details[DetailsField::CallStack].bytes)}};
        return id;
    }

    StringId shapesOf(const WireMessage &message)
    {
        const std::vector<WireField> names = message.all(ShapesField::Names);
        const std::vector<WireField> lists = message.all(ShapesField::Lists);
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

    void addCall(const WireMessage &node, TrackId track, EventId owner)
    {
        const WireMessage call(node[CallNodeField::Call].bytes);
        const EventId id = add(call, CallField::Start, track, Category::Runtime, owner);
        for (const WireField &entry : node.all(CallNodeField::Items))
            addItem(unwrapped(entry), id);
    }

    void addItem(const WireMessage &item, EventId launch)
    {
        const WireField device = item[ItemField::Device];
        Track stream{.name = fmt::format("Stream {}", item[ItemField::Stream].value)};
        markAsDevice(stream, fmt::format("Device {}", device.value), device.integer());
        const Category category = itemCategoryOf(item[EventField::Type].value);
        const EventId event = add(item, EventField::Start, m_tracks.of(stream), category, launch);

        const WireMessage kernel(item[ItemField::Kernel].bytes);
        const WireField occupancy = kernel[KernelField::Occupancy]; // A fraction, which schema 1.0.0 lacks.
        if (occupancy.number != 0)
            m_result.addLaunch(event, 100.0 * occupancy.real(), kernel[KernelField::BlocksPerSm].real());
        if (category == Category::Memcpy)
            m_result.details[event] = transferDetails(item[ItemField::Copy]);
        else if (category == Category::Memset)
            m_result.details[event] = transferDetails(item[ItemField::Fill]);
        else
            m_result.details[event] = kernelDetails(kernel);
    }

    void addMemory(const WireMessage &event, EventId owner)
    {
        const auto number = [&](uint32_t field) { return static_cast<double>(event[field].integer()); };
        // The types are 0 Allocate, 1 Free, 2 ReservedAllocate and 3 ReservedFree.
        const uint64_t type = event[MemoryField::Type].value;
        m_result.memory.push_back({.time = timeOf(event[MemoryField::Time]),
                                   .owner = owner,
                                   .place = m_profile.strings.intern(validUtf8(event[MemoryField::Place].bytes)),
                                   .isReserved = type >= 2,
                                   .isFree = type % 2 == 1,
                                   .bytes = std::abs(number(MemoryField::Increase)),
                                   .allocated = number(MemoryField::Allocated),
                                   .reserved = number(MemoryField::Reserved),
                                   .address = std::to_string(event[MemoryField::Address].value)});
    }

    Profile &m_profile;
    const Task &m_task;
    TrackIndex m_tracks;
    Recording m_result;
    std::map<std::string, std::string> m_threadNames;
    bool m_metDamage = false;
};

} // namespace

Recording readProtobufForm(const InputFile &file, Profile &profile, const Task &task)
{
    const std::string bytes = file.readAll(profile.diagnostics, task);
    Parser parser(profile, task);
    Recording recording = parser.parse(WireMessage(bytes));
    if (isDamaged(WireMessage(bytes)) || parser.metDamage())
        profile.diagnostics.warn(
            file.path(),
            "The file is cut short or damaged; every whole event before that was read, so totals may be too low.");
    return recording;
}

} // namespace layerscope::paddle
