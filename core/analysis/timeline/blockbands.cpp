#include "core/analysis/timeline/blockbands.h"

#include "core/analysis/blocks/blockmap.h"

#include <algorithm>
#include <map>

namespace layerscope {
namespace {

using Path = std::vector<BlockId>;

/// Each place's blocks from the outermost on. Empty for what is unplaced.
IdVector<PlaceId, Path> pathsOfPlaces(const BlockMap &map)
{
    IdVector<PlaceId, Path> paths(map.places.size());
    for (const PlaceId place : paths.ids()) {
        // A layer that is fused across repeats lies in none of them, but in their row.
        const Place &at = map.places[place];
        const bool liesInRowOnly = !at.unfolded || map.blocks[at.unfolded].source == BlockSource::Unplaced;
        for (BlockId block = liesInRowOnly ? at.folded : at.unfolded; block; block = map.blocks[block].parent) {
            if (map.blocks[block].source != BlockSource::Unplaced)
                paths[place].push_back(block);
        }
        std::ranges::reverse(paths[place]);
    }
    return paths;
}

/// None for an event that is not the work of a block.
IdVector<EventId, PlaceId> placesOfEvents(const Profile &profile, const BlockMap &map)
{
    const Events &events = profile.timeline.events;
    IdVector<EventId, PlaceId> places(events.size());
    if (map.isOfTrace) {
        for (size_t i = 0; i < profile.calls.items.size(); ++i)
            places[profile.calls.items[i].event] = map.orUnplaced(map.ofItems[i].place);
        return places;
    }
    for (const EventId event : events.ids()) {
        if (const LayerId layer = profile.layerOf(event))
            places[event] = map.orUnplaced(map.ofLayers[layer]);
    }
    return places;
}

/// A block that holds nearly all the work, such as the model itself, would make a band that tells nothing.
size_t firstTellingDepth(const IdVector<PlaceId, Path> &paths, const IdVector<PlaceId, double> &times)
{
    constexpr double nearlyAll = 0.9;
    for (size_t depth = 0;; ++depth) {
        std::map<BlockId, double> ofBlocks;
        double all = 0;
        for (const PlaceId place : paths.ids()) {
            if (paths[place].size() > depth && times[place] > 0) {
                ofBlocks[paths[place][depth]] += times[place];
                all += times[place];
            }
        }
        if (ofBlocks.empty())
            return std::max<size_t>(depth, 1) - 1;
        if (std::ranges::none_of(ofBlocks, [&](const auto &entry) { return entry.second > nearlyAll * all; }))
            return depth;
    }
}

template <class BlockOf>
BlockBand bandAbove(const Lane &work, BlockOf blockOf)
{
    BlockBand band;
    for (size_t first = 0; first < work.size();) {
        const BlockId block = blockOf(work[first].event);
        size_t last = first;
        while (last + 1 < work.size() && blockOf(work[last + 1].event) == block)
            ++last;
        if (block) {
            band.lane.add({work[first].span.start, work[last].span.end}, work[first].event);
            band.blocks.push_back(block);
        }
        first = last + 1;
    }
    band.lane.finish();
    return band;
}

/// The lane whose slices get bands, if the track has one.
const Lane *workOf(const Profile &profile, const TimelineIndex &index, TrackId track)
{
    if (const std::optional<size_t> stream = index.streamLanes[track])
        return &index.lanes[track][*stream];
    // Beside a device, the host only launches the layers.
    if (!profile.calls.items.empty() &&
        index.streamLanes[profile.timeline.events.track[profile.calls.items.front().event]])
        return nullptr;
    for (const Lane &lane : index.lanes[track]) {
        const EventId event = lane[lane.size() / 2].event;
        const bool isLayer =
            profile.timeline.events.role[event] == Role::Layer || !profile.timeline.axisOf(event).recorded;
        if (!profile.costModel.layersAreModules() && isLayer && profile.layerOf(event))
            return &lane;
    }
    return nullptr;
}

IdVector<TrackId, const Lane *> lanesOfWork(const Profile &profile, const TimelineIndex &index)
{
    IdVector<TrackId, const Lane *> works(index.lanes.size());
    // Where layers are laid end to end, one track has them all, and the others only sort them by type or core.
    std::map<AxisId, TrackId> fullest;
    for (const TrackId track : works.ids()) {
        const Lane *work = workOf(profile, index, track);
        const AxisId axis = profile.timeline.tracks[track].axis;
        if (!work || profile.timeline.axes[axis].recorded) {
            works[track] = work;
            continue;
        }
        const bool hasLayers = profile.timeline.events.role[(*work)[work->size() / 2].event] != Role::NpuNode;
        TrackId &best = fullest[axis];
        if (hasLayers && (!best || work->size() > works[best]->size())) {
            if (best)
                works[best] = nullptr;
            best = track;
            works[track] = work;
        }
    }
    return works;
}

} // namespace

IdVector<TrackId, std::vector<BlockBand>> blockBandsOf(const Analysis &analysis, const TimelineIndex &index)
{
    constexpr size_t depthCount = 2;
    const Profile &profile = analysis.profile();
    IdVector<TrackId, std::vector<BlockBand>> bands(index.lanes.size());
    if (!analysis.offers(tables::blocks))
        return bands;
    const BlockMap &map = analysis.blockMap();
    const IdVector<PlaceId, Path> paths = pathsOfPlaces(map);
    const IdVector<EventId, PlaceId> places = placesOfEvents(profile, map);
    IdVector<PlaceId, double> times(paths.size());
    for (const EventId event : places.ids()) {
        if (places[event])
            times[places[event]] += toMicros(profile.timeline.events.duration[event]);
    }
    const IdVector<TrackId, const Lane *> works = lanesOfWork(profile, index);
    const size_t firstDepth = firstTellingDepth(paths, times);

    for (const TrackId track : bands.ids()) {
        const Lane *work = works[track];
        for (size_t depth = firstDepth; work && depth < firstDepth + depthCount; ++depth) {
            BlockBand band = bandAbove(*work, [&](EventId event) {
                const PlaceId place = places[event];
                return place && depth < paths[place].size() ? paths[place][depth] : BlockId();
            });
            if (!band.blocks.empty())
                bands[track].push_back(std::move(band));
        }
    }
    return bands;
}

} // namespace layerscope
