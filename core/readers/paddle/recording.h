#pragma once

#include "core/io/inputfile.h"
#include "core/model/profile.h"
#include "core/readers/common/nesting.h"
#include "core/readers/common/tracestore.h"

#include <map>
#include <unordered_map>

namespace layerscope::paddle {

/// The numbers are those of Paddle's protobuf form.
enum class Category : uint8_t {
    Operator,
    Dataloader,
    ProfileStep,
    Runtime,
    Kernel,
    Memcpy,
    Memset,
    UserDefined,
    OperatorInner,
    Forward,
    Backward,
    Optimization,
    Communication,
    PythonOp,
    PythonUserDefined,
    DygraphKernelLaunch,
    StaticKernelLaunch,
};

constexpr bool isItem(Category category)
{
    return category >= Category::Kernel && category <= Category::Memset;
}
constexpr bool isHost(Category category)
{
    return category != Category::Runtime && !isItem(category);
}
Role roleOf(Category category);

/// What both forms of the file hold, beside the profile's events.
struct Recording {
    struct Launch {
        float occupancyPercent;
        float blocksPerSm;
    };
    struct MemoryEvent {
        Nanos time;
        EventId owner;
        StringId place;
        bool isReserved;
        bool isFree;
        double bytes;
        double allocated;
        double reserved;
        std::string address;
    };

    IdVector<EventId, Category> category;
    /// A host event's parent, a runtime call's owner, or a device item's call.
    Parents parent;
    IdVector<EventId, StringId> shapes;
    /// Host events, parents first.
    std::vector<EventId> hostOrder;
    /// Of the kernels whose occupancy is valid.
    std::unordered_map<EventId, Launch> launches;
    std::vector<MemoryEvent> memory;

    /// An event's arguments: in the JSON file, or as copied from the protobuf one.
    std::optional<TraceArguments> arguments;
    std::unordered_map<EventId, Fields> details;

    /// Extends the columns for the profile's newest event.
    void add(Category ofEvent, EventId under = {}, StringId withShapes = {});
    void addLaunch(EventId kernel, Number occupancyPercent, Number blocksPerSm);
    /// The host event whose runtime call launched the item, if the file tells.
    EventId ownerOfItem(EventId item) const
    {
        const EventId launch = parent[item];
        if (!launch)
            return {};
        return parent[launch];
    }
};

/// Arguments with their shapes, as `axis:[] x:[64,10][64,16]`.
StringId internShapes(const std::map<std::string, std::string> &byArgument, Profile &profile);

Recording readJsonForm(const InputFile &file, Profile &profile, const Task &task);
Recording readProtobufForm(const InputFile &file, Profile &profile, const Task &task);

} // namespace layerscope::paddle
