#include "core/readers/paddle/tables.h"

#include "core/analysis/analysis.h"
#include "core/analysis/tables.h"
#include "core/readers/paddle/steps.h"
#include "core/support/containers.h"
#include "core/support/limits.h"
#include "core/support/text.h"

#include <unordered_map>

namespace layerscope::paddle {

namespace {

using enum Unit;
constexpr ColumnSpec occupancy{"occupancy_percent", "Occupancy", Percent, Sums::No, Shown::Main};
constexpr ColumnSpec blocksPerSm{"blocks_per_sm", "Blocks per SM", Ratio};
constexpr ColumnSpec tensorCore{"tensor_core", "Tensor cores (guessed from the name)"};
constexpr ColumnSpec tensorCorePercent{"tensor_core_percent", "Tensor-core share (guessed)", Percent, Sums::No,
                                       Shown::Main};
constexpr ColumnSpec gpuBusy{"gpu_busy_percent", "Kernels busy in steps", Percent, Sums::No, Shown::Main};
constexpr ColumnSpec place{"place", "Place", Text, Sums::No, Shown::Main};
constexpr ColumnSpec pool{"pool", "Pool", Text, Sums::No, Shown::Main};
constexpr ColumnSpec allocations{"allocations", "Allocations", Count, Sums::Amount, Shown::Main};
constexpr ColumnSpec frees{"frees", "Frees", Count, Sums::Amount, Shown::Main};
constexpr ColumnSpec allocatedBytes{"allocated_bytes", "Allocated", Bytes, Sums::Amount, Shown::Main};
constexpr ColumnSpec freedBytes{"freed_bytes", "Freed", Bytes, Sums::Amount, Shown::Main};
constexpr ColumnSpec lifetime{"lifetime_avg_us", "Average lifetime", Micros, Sums::No, Shown::Main};
/// A row's events are selected with it, up to this many.
constexpr size_t mostSubjects = 1000;

bool usesTensorCores(std::string_view kernel)
{
    return containsAny(kernel,
                       {"h884", "s884", "h1688", "s1688", "c1688", "hmma", "i8816", "16816", "dgrad_1x1_stride_2x2",
                        "first_layer_wgrad_kernel", "conv1x1", "conv2d_c1_k1", "direct_group", "xmma_implicit_gemm",
                        "xmma_sparse_conv", "xmma_warp_specialized_implicit_gemm", "xmma_gemm", "xmma_sparse_gemm"});
}

Table moduleTable(const Analysis &analysis, const Recording &recording, const DeviceTimes &device)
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
    IdVector<EventId, RowId> within(profile.events.size());
    for (const EventId event : recording.hostOrder) {
        const RowId above = within[event] = recording.parent[event] ? within[recording.parent[event]] : RowId();
        if (recording.category[event] != Category::Forward || (above && rows[above].path.size() >= limits::treeDepth))
            continue;
        RowId &id = known[pairKey(above, profile.events.name[event])];
        if (!id) {
            id = rows.add({above ? rows[above].path : Names()});
            rows[id].path.emplace_back(profile.strings[profile.events.name[event]]);
        }
        within[event] = id;
        if (!analysis.counts(event))
            continue;
        rows[id].host.add(profile.events.duration[event]);
        addTime(rows[id].all, device.all[event]);
        addTime(rows[id].kernels, device.kernels[event]);
        if (above) {
            addTime(rows[above].hostInside, profile.events.duration[event]);
            addTime(rows[above].deviceInside, device.all[event]);
        }
        if (rows[id].events.size() < mostSubjects)
            rows[id].events.emplace_back(profile.id, event);
    }
    const auto onDevice = [&](Nanos time) { return profile.itemCalls.empty() ? Value() : Value(toMicros(time)); };
    Sheet sheet;
    for (const Row &row : rows) {
        if (row.host.count == 0)
            continue;
        sheet.addRow(row.events)
            .set(col::path, row.path)
            .set(col::calls, row.host.count)
            .set(col::hostTotal, row.host.total());
        sheet.set(col::hostSelf, toMicros(std::max<Nanos>(0, row.host.sum - row.hostInside)))
            .set(col::deviceTotal, onDevice(row.all));
        sheet.set(col::deviceSelf, onDevice(row.all - row.deviceInside)).set(col::kernelTotal, onDevice(row.kernels));
    }
    return sheet.finish();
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
    Parents charged(profile.events.size());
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
        Row &row = rows[{owner ? profile.strings[profile.events.name[owner]] : "(outside any event)",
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
    Sheet sheet;
    for (const auto &[key, row] : rows) {
        sheet.addRow(row.events)
            .set(col::name, std::get<0>(key))
            .set(place, std::get<1>(key))
            .set(pool, std::get<2>(key) ? "reserved" : "allocated");
        sheet.set(allocations, row.counts[0])
            .set(frees, row.counts[1])
            .set(allocatedBytes, row.bytes[0])
            .set(freedBytes, row.bytes[1])
            .set(lifetime, row.lifetimes.average());
    }
    Table table = sheet.finish();
    table.rankedBy = allocatedBytes.id;
    return table;
}

void amendSummary(const Analysis &analysis, const Recording &recording, Table &summary)
{
    const Profile &profile = analysis.profile();
    const Table &items = analysis.table(TableId::DeviceItems);
    const Table &steps = analysis.table(TableId::Steps);
    double kernelTime = 0;
    double tensorCoreTime = 0;
    for (size_t row = 0; row < items.rowCount; ++row) {
        const double time = items.text(col::kind, row) == "kernel" ? items.number(col::total, row).value_or(0) : 0;
        kernelTime += time;
        tensorCoreTime += usesTensorCores(items.text(col::name, row)) ? time : 0;
    }
    double weighted = 0;
    double weight = 0;
    for (const ItemCall &item : profile.itemCalls) {
        if (const auto *launch = analysis.counts(item) ? pointerTo(recording.launches, item.event) : nullptr) {
            weight += toMicros(profile.events.duration[item.event]);
            weighted += launch->occupancyPercent * toMicros(profile.events.duration[item.event]);
        }
    }
    summary.add(col::stepCount, std::vector<Value>{steps.rowCount});
    summary.add(gpuBusy, std::vector<Value>{percentOf(steps.sum(col::kernelBusy.id), steps.sum(col::stepTotal.id))});
    summary.add(tensorCorePercent, std::vector<Value>{percentOf(tensorCoreTime, kernelTime)});
    summary.add(occupancy, std::vector<Value>{quotient(weighted, weight)});
}

} // namespace

void addTables(const std::shared_ptr<const Recording> &recording, const std::shared_ptr<const DeviceTimes> &device,
               Profile &profile)
{
    FormatHooks &hooks = profile.hooks;
    hooks.tables[TableId::Modules] = [recording, device](const Analysis &analysis) {
        return moduleTable(analysis, *recording, *device);
    };
    hooks.tables[TableId::Memory] = [recording](const Analysis &analysis) { return memoryTable(analysis, *recording); };
    hooks.amendments[TableId::Steps] = [recording](const Analysis &analysis, Table &table) {
        addStepColumns(analysis, *recording, table);
    };
    hooks.tables[TableId::Stages] = [recording](const Analysis &analysis) { return stageRows(analysis, *recording); };
    hooks.amendments[TableId::Summary] = [recording](const Analysis &analysis, Table &table) {
        amendSummary(analysis, *recording, table);
    };
    hooks.amendments[TableId::DeviceItems] = [](const Analysis &, Table &table) {
        table.add(tensorCore, [items = shared(table)](size_t row) {
            return items->text(col::kind, row) == "kernel" ? Value(usesTensorCores(items->text(col::name, row)))
                                                           : Value();
        });
    };
    for (const auto &[spec, member] :
         {std::pair(occupancy, &Recording::Launch::occupancyPercent), {blocksPerSm, &Recording::Launch::blocksPerSm}}) {
        profile.itemCallMeasures.push_back({spec,
                                            [&profile, recording, read = member](size_t call) {
                                                const auto *launch =
                                                    pointerTo(recording->launches, profile.itemCalls[call].event);
                                                return launch ? Number(launch->*read) : std::nullopt;
                                            },
                                            CallMeasure::Combine::Mean});
    }
    profile.stageColumns = {col::dataloader.id, col::forward.id, col::backward.id, col::optimization.id, col::other.id};
}

} // namespace layerscope::paddle
