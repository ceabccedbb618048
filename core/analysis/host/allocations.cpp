#include "core/analysis/host/allocations.h"

#include "core/analysis/analysis.h"
#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/host/hostindex.h"

#include <span>

namespace layerscope {

namespace {

using Event = MemoryLog::Event;

/// The allocations that are still alive after these events, in order of time.
std::vector<const Event *> aliveAfter(std::span<const Event> events)
{
    std::unordered_map<int64_t, const Event *> byAddress;
    for (const Event &event : events) {
        if (event.bytes > 0)
            byAddress[event.address] = &event;
        else
            byAddress.erase(event.address);
    }
    std::vector<const Event *> alive;
    alive.reserve(byAddress.size());
    for (const auto &entry : byAddress)
        alive.push_back(entry.second);
    std::ranges::sort(alive);
    return alive;
}

std::vector<Holder> holdersOf(std::vector<const Event *> alive, const Run &run)
{
    const HostIndex &host = run.hostIndex();
    std::ranges::stable_sort(alive, std::greater(), &Event::bytes);
    std::vector<Holder> holders;
    std::map<std::pair<StringId, LayerId>, size_t> places;
    for (const Event *event : alive) {
        const OperatorCallId id = host.outermostOperator(host.operatorAt(event->track, event->time));
        const OperatorCall *call = id ? &run.profile.calls.operators[id.index()] : nullptr;
        const LayerId module = host.moduleAt(event->track, event->time);
        const auto [place, isNew] = places.try_emplace({call ? call->name : StringId(), module}, holders.size());
        if (isNew && call)
            holders.push_back(
                {.name = std::string(run.profile.strings[call->name]), .module = module, .call = call->event});
        else if (isNew)
            holders.push_back({.name = "(no operator)", .module = module});
        holders[place->second].bytes += static_cast<double>(event->bytes);
        holders[place->second].allocations.push_back(event);
    }
    return holders;
}

std::optional<MemoryPeak> peakOf(const MemoryLog &log, const Analysis &analysis)
{
    const Event *highest = nullptr;
    for (const Event &event : log.events) {
        if ((!highest || event.total > highest->total) && analysis.filter().contains(event.time))
            highest = &event;
    }
    if (!highest)
        return std::nullopt;
    MemoryPeak peak{.log = &log,
                    .bytes = highest->total,
                    .holders = holdersOf(aliveAfter({log.events.data(), highest + 1}), *analysis.run())};
    double unexplained = peak.bytes;
    for (const Holder &holder : peak.holders)
        unexplained -= holder.bytes;
    if (unexplained > 0)
        peak.holders.push_back({.name = "(before recording)", .bytes = unexplained});
    std::ranges::stable_sort(peak.holders, std::greater(), &Holder::bytes);
    return peak;
}

} // namespace

std::vector<MemoryPeak> findMemoryPeaks(const Analysis &analysis)
{
    std::vector<MemoryPeak> peaks;
    for (const MemoryLog &log : analysis.run()->memoryLogs()) {
        if (std::optional<MemoryPeak> peak = peakOf(log, analysis))
            peaks.push_back(std::move(*peak));
    }
    std::ranges::stable_sort(peaks, std::greater(), [](const MemoryPeak &peak) {
        return std::pair(peak.log->kind == MemoryPlace::Device, peak.bytes);
    });
    return peaks;
}

BlockId blockOf(const Analysis &analysis, const Holder &holder)
{
    const BlockMap &map = analysis.blockMap();
    HostPlaces::Cursor cursor(map.host);
    std::optional<Place> shared;
    for (const Event *event : holder.allocations) {
        const Place &place = map.places[map.orUnplaced(cursor.at(event->track, event->time).place)];
        shared = shared ? map.blocks.shared(*shared, place) : place;
    }
    if (!shared || !shared->folded || map.blocks[shared->folded].source == BlockSource::Unplaced)
        return {};
    return shared->folded;
}

IdVector<BlockId, Number> heldByBlocks(const Analysis &analysis)
{
    const BlockMap &map = analysis.blockMap();
    HostPlaces::Cursor cursor(map.host);
    IdVector<PlaceId, Number> ofPlaces(map.places.size());
    if (!analysis.memoryPeaks().empty()) {
        std::ranges::fill(ofPlaces, 0.0);
        for (const Holder &holder : analysis.memoryPeaks().front().holders) {
            for (const Event *event : holder.allocations)
                accumulate(ofPlaces[map.orUnplaced(cursor.at(event->track, event->time).place)], event->bytes);
        }
    }
    return map.rolledUp(ofPlaces, [](Number &sum, Number part) { accumulate(sum, part); });
}

} // namespace layerscope
