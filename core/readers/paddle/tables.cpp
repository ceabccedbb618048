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
constexpr ColumnSpec lifetime{"lifetime_avg_us", "Average lifetime", Micros, Aggregation::None, Shown::Main};
/// A row's events are selected with it, up to this many.
constexpr size_t mostSubjects = 1000;

} // namespace

Value onDevice(const Profile &profile, Nanos time)
{
    return profile.calls.items.empty() ? Value() : Value(toMicros(time));
}

Table moduleTable(const Analysis &analysis, const Recording &recording, const ModuleTimes &device)
{
    struct Row {
        Names path;
        Tally host = {};
        Nanos all = 0;
        Nanos kernels = 0;
        Nanos hostInside = 0;
        Nanos deviceInside = 0;
        Refs events = {};
    };
    const Profile &profile = analysis.profile();
    using RowId = Id<Row>;
    IdVector<RowId, Row> rows;
    std::unordered_map<uint64_t, RowId> known;
    IdVector<EventId, RowId> within(profile.timeline.events.size());
    for (const EventId event : recording.hostOrder) {
        const RowId above = within[event] = recording.parent[event] ? within[recording.parent[event]] : RowId();
        if (recording.category[event] != Category::Forward || (above && rows[above].path.size() >= limits::treeDepth))
            continue;
        RowId &id = known[pairKey(above, profile.timeline.events.name[event])];
        if (!id) {
            id = rows.add({above ? rows[above].path : Names()});
            rows[id].path.emplace_back(profile.strings[profile.timeline.events.name[event]]);
        }
        within[event] = id;
        if (!analysis.counts(event))
            continue;
        rows[id].host.add(profile.timeline.events.duration[event]);
        addTime(rows[id].all, device.at(event).all);
        addTime(rows[id].kernels, device.at(event).kernels);
        if (above) {
            addTime(rows[above].hostInside, profile.timeline.events.duration[event]);
            addTime(rows[above].deviceInside, device.at(event).all);
        }
        if (rows[id].events.size() < mostSubjects)
            rows[id].events.emplace_back(profile.id, event);
    }

    TableBuilder builder;
    for (const Row &row : rows) {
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
    struct Row {
        std::array<size_t, 2> counts = {};
        std::array<double, 2> bytes = {};
        Tally lifetimes;
        Refs events;
    };
    const Profile &profile = analysis.profile();
    Parents charged(profile.timeline.events.size());
    for (const EventId event : recording.hostOrder) {
        const Category category = recording.category[event];
        const bool isPhase = category == Category::OperatorInner || category >= Category::DygraphKernelLaunch;
        charged[event] = !isPhase ? event : recording.parent[event] ? charged[recording.parent[event]] : EventId();
    }
    std::map<std::tuple<std::string_view, std::string_view, bool>, Row> rows;
    std::map<std::tuple<StringId, bool, std::string_view>, std::pair<Row *, Nanos>> live;
    for (const Recording::MemoryEvent &event : recording.memory) {
        if (!analysis.counts(event.time))
            continue;
        const EventId owner = event.owner ? charged[event.owner] : EventId();
        Row &row = rows[{owner ? profile.strings[profile.timeline.events.name[owner]] : "(outside any event)",
                         profile.strings[event.place], event.isReserved}];
        ++row.counts[event.isFree];
        row.bytes[event.isFree] += event.bytes;
        if (owner && row.events.size() < mostSubjects)
            row.events.emplace_back(profile.id, owner);
        auto &[allocator, since] = live[{event.place, event.isReserved, event.address}];
        if (event.isFree && allocator)
            allocator->lifetimes.add(event.time - since);
        allocator = event.isFree ? nullptr : &row;
        since = event.time;
    }
    TableBuilder builder;
    for (const auto &[key, row] : rows) {
        builder.addRow(row.events)
            .set(col::name, std::get<0>(key))
            .set(place, std::get<1>(key))
            .set(pool, std::get<2>(key) ? "reserved" : "allocated");
        builder.set(allocations, row.counts[0])
            .set(frees, row.counts[1])
            .set(allocatedBytes, row.bytes[0])
            .set(freedBytes, row.bytes[1])
            .set(lifetime, row.lifetimes.average());
    }
    Table table = builder.finish();
    table.rankedBy = allocatedBytes.id;
    return table;
}

} // namespace layerscope::paddle
