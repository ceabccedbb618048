#include "core/readers/paddle/tables.h"

#include "core/analysis/analysis.h"
#include "core/support/limits.h"
#include "core/support/text.h"

#include <tuple>
#include <unordered_map>

namespace layerscope::paddle {

namespace {

using enum Unit;
constexpr ColumnSpec place{"place", "Place", Text, Aggregation::None, Shown::Main};
constexpr ColumnSpec pool{"pool", "Pool", Text, Aggregation::None, Shown::Main};
constexpr ColumnSpec allocations{"allocations", "Allocations", Count, Aggregation::Sum, Shown::Main};
constexpr ColumnSpec frees{"frees", "Frees", Count, Aggregation::Sum, Shown::Main};
constexpr ColumnSpec allocatedBytes{"allocated_bytes", "Allocated", Bytes, Aggregation::Sum, Shown::Main};
constexpr ColumnSpec freedBytes{"freed_bytes", "Freed", Bytes, Aggregation::Sum, Shown::Main};
constexpr ColumnSpec lifetime{"lifetime_avg_us", "Mean lifetime", Micros, Aggregation::None, Shown::Main};
/// A row's events are selected with it, up to this many.
constexpr size_t mostSubjects = 1000;

/// All the calls of the modules at one path of class names.
struct ModuleRow {
    Names path = {};
    Tally host = {};
    Nanos all = 0;
    Nanos kernels = 0;
    /// The time of the modules directly inside.
    Nanos hostInside = 0;
    Nanos deviceInside = 0;
    Refs events = {};
};
using ModuleRowId = Id<ModuleRow>;

IdVector<ModuleRowId, ModuleRow> moduleRows(const Analysis &analysis, const Recording &recording)
{
    const Profile &profile = analysis.profile();
    const Events &events = profile.timeline.events;
    IdVector<ModuleRowId, ModuleRow> rows;
    std::unordered_map<uint64_t, ModuleRowId> byParentAndName;
    IdVector<EventId, ModuleRowId> innermostModule(events.size());
    // Every host event is an operator call, in the same order.
    for (size_t index = 0; index < recording.hostOrder.size(); ++index) {
        const EventId event = recording.hostOrder[index];
        const EventId parent = recording.parent[event];
        const ModuleRowId above = parent ? innermostModule[parent] : ModuleRowId();
        innermostModule[event] = above;
        if (recording.category[event] != Category::Forward || (above && rows[above].path.size() >= limits::treeDepth))
            continue;
        ModuleRowId &id = byParentAndName[pairKey(above, events.name[event])];
        if (!id) {
            id = rows.add({.path = above ? rows[above].path : Names()});
            rows[id].path.emplace_back(profile.strings[events.name[event]]);
        }
        innermostModule[event] = id;
        const OperatorCall *call = analysis.counted().operators.find(index);
        if (!call)
            continue;
        const Nanos onHost = analysis.filter().lengthOf(event);
        rows[id].host.add(onHost);
        addTime(rows[id].all, call->deviceTotal);
        addTime(rows[id].kernels, call->kernelTotal);
        if (above) {
            addTime(rows[above].hostInside, onHost);
            addTime(rows[above].deviceInside, call->deviceTotal);
        }
        if (rows[id].events.size() < mostSubjects)
            rows[id].events.emplace_back(profile.id, event);
    }
    return rows;
}

/// For each host event, the one that its memory is charged to: itself, or for an operator's phase what lies around it.
Parents chargedEvents(const Recording &recording)
{
    Parents charged(recording.category.size());
    for (const EventId event : recording.hostOrder) {
        const Category category = recording.category[event];
        const bool isPhase = category == Category::OperatorInner || category >= Category::DygraphKernelLaunch;
        if (!isPhase)
            charged[event] = event;
        else if (const EventId parent = recording.parent[event])
            charged[event] = charged[parent];
    }
    return charged;
}

struct MemoryRow {
    size_t allocations = 0;
    size_t frees = 0;
    double allocatedBytes = 0;
    double freedBytes = 0;
    Tally lifetimes;
    Refs events;
};
/// By the name of the charged event, the place, and whether the pool is the reserved one.
using MemoryRows = std::map<std::tuple<std::string_view, std::string_view, bool>, MemoryRow>;

MemoryRows memoryRows(const Analysis &analysis, const Recording &recording)
{
    struct Block {
        /// Null once the block has been freed.
        MemoryRow *allocator = nullptr;
        Nanos since = 0;
    };
    const Profile &profile = analysis.profile();
    const Parents charged = chargedEvents(recording);
    MemoryRows rows;
    std::map<std::tuple<StringId, bool, std::string_view>, Block> blocks;
    for (const Recording::MemoryEvent &event : recording.memory) {
        if (!analysis.filter().contains(event.time))
            continue;
        const EventId owner = event.owner ? charged[event.owner] : EventId();
        std::string_view ownerName = "(outside any event)";
        if (owner)
            ownerName = profile.strings[profile.timeline.events.name[owner]];
        MemoryRow &row = rows[{ownerName, profile.strings[event.place], event.isReserved}];
        if (owner && row.events.size() < mostSubjects)
            row.events.emplace_back(profile.id, owner);

        Block &block = blocks[{event.place, event.isReserved, event.address}];
        if (event.isFree) {
            ++row.frees;
            row.freedBytes += event.bytes;
            if (block.allocator)
                block.allocator->lifetimes.add(event.time - block.since);
            block = {};
        } else {
            ++row.allocations;
            row.allocatedBytes += event.bytes;
            block = {.allocator = &row, .since = event.time};
        }
    }
    return rows;
}

} // namespace

Value onDevice(const Profile &profile, Nanos time)
{
    if (profile.calls.items.empty())
        return {};
    return toMicros(time);
}

Table moduleTable(const Analysis &analysis, const Recording &recording)
{
    const Profile &profile = analysis.profile();
    TableBuilder builder;
    for (const ModuleRow &row : moduleRows(analysis, recording)) {
        if (row.host.count == 0)
            continue;
        builder.addRow(row.events)
            .set(col::path, row.path)
            .set(col::calls, row.host.count)
            .set(col::hostTotal, row.host.total());
        builder.set(col::hostSelf, toMicros(std::max<Nanos>(0, row.host.sum - row.hostInside)))
            .set(col::deviceTotal, onDevice(profile, row.all));
        builder.set(col::deviceSelf, onDevice(profile, row.all - row.deviceInside))
            .set(col::kernelTotal, onDevice(profile, row.kernels));
    }
    return builder.finish();
}

Table memoryTable(const Analysis &analysis, const Recording &recording)
{
    TableBuilder builder;
    for (const auto &[key, row] : memoryRows(analysis, recording)) {
        const auto &[ownerName, placeName, isReserved] = key;
        builder.addRow(row.events)
            .set(col::name, ownerName)
            .set(place, placeName)
            .set(pool, isReserved ? "reserved" : "allocated");
        builder.set(allocations, row.allocations)
            .set(frees, row.frees)
            .set(allocatedBytes, row.allocatedBytes)
            .set(freedBytes, row.freedBytes)
            .set(lifetime, row.lifetimes.average());
    }
    Table table = builder.finish();
    table.rankedBy = allocatedBytes.id;
    return table;
}

} // namespace layerscope::paddle
