#include "core/analysis/blocks/blockmap.h"

#include "core/analysis/blocks/folding.h"
#include "core/analysis/blocks/inference.h"
#include "core/analysis/blocks/layerplacer.h"
#include "core/support/containers.h"

#include <unordered_set>

namespace layerscope {
namespace {

void regroupAndFold(const std::vector<UserGroup> &groups, LayerPlacer &placer, BlockMap &map)
{
    Regrouper regrouper(map.blocks, groups);
    placer.regroup(regrouper);
    map.unmatchedGroups = regrouper.unmatched();
    map.ofOrigins = placer.blocksOfOrigins();
    foldAll(map.blocks);
}

void placeLayers(const Network &network, const std::vector<UserGroup> &groups, BlockMap &map)
{
    LayerPlacer placer(network, map.blocks);
    for (const LayerId layer : network.layers.ids())
        placer.addLayer({}, layer);
    placer.addOtherOrigins();
    regroupAndFold(groups, placer, map);
    for (Place &place : placer.placeAll())
        map.ofLayers.push_back(map.places.add(std::move(place)));
    map.hasBackward = std::ranges::count(network.layers, Pass::Backward, &Layer::pass) > 0;
    map.linksBackward = map.hasBackward;
}

Place placeWithin(const Surroundings &around, const Hierarchy &blocks, LayerPlacer &placer)
{
    Place place = blocks.placeOf(around.block);
    if (around.compiled) {
        if (std::optional<Place> own = placer.placeOf(around.module, around.compiled); own && own->folded)
            place = std::move(*own);
        else if (own)
            place.parts = std::move(own->parts);
    }
    place.isEstimated = place.isEstimated || around.isEstimated;
    return place;
}

void placeItems(const Profile &profile, const Landmarks &landmarks, const std::vector<PlaceId> &ofReplayed,
                BlockMap &map)
{
    const Events &events = profile.timeline.events;
    HostPlaces::Cursor cursor(map.host);
    map.ofItems.reserve(profile.calls.items.size());
    for (const ItemCall &item : profile.calls.items)
        map.ofItems.push_back(item.launch ? cursor.at(events.track[item.launch], events.start[item.launch])
                                          : Position());
    for (size_t i = 0; i < ofReplayed.size(); ++i) {
        Position &position = map.ofItems[landmarks.replayed[i].item];
        if (ofReplayed[i])
            position.place = ofReplayed[i];
        if (landmarks.replayed[i].pass != Pass::Forward)
            position.pass = landmarks.replayed[i].pass;
    }
}

void noteBackward(const Landmarks &landmarks, BlockMap &map)
{
    for (const Landmark &landmark : landmarks.calls) {
        if (landmark.kind == Landmark::Kind::Evaluation || landmark.pass == Pass::Backward) {
            map.hasBackward = true;
            map.linksBackward = map.linksBackward || landmark.layer;
        }
    }
    for (const ReplayedItem &item : landmarks.replayed) {
        if (item.pass == Pass::Backward) {
            map.hasBackward = true;
            map.linksBackward = map.linksBackward || item.layer;
        }
    }
}

void placeTrace(const Profile &profile, const Landmarks &landmarks, const std::vector<UserGroup> &groups, BlockMap &map)
{
    HostWalk walk = walkHostThreads(profile, landmarks, map.blocks);
    LayerPlacer placer(profile.network, map.blocks);
    for (const Surroundings &around : walk.surroundings) {
        if (around.compiled)
            placer.addLayer(around.module, around.compiled);
    }
    regroupAndFold(groups, placer, map);
    for (const Surroundings &around : walk.surroundings)
        map.places.push_back(placeWithin(around, map.blocks, placer));

    map.isOfTrace = true;
    map.host = std::move(walk.places);
    map.ofLayers = std::move(walk.ofLayers);
    placeItems(profile, landmarks, walk.ofReplayed, map);
    noteBackward(landmarks, map);
    inferRepeats(profile, map);
}

void addUnplaced(BlockMap &map)
{
    const std::string name(nameOf(BlockSource::Unplaced));
    const BlockId block = map.blocks.add({.name = name, .source = BlockSource::Unplaced});
    map.blocks.fold(block, name);
    map.unplaced = map.places.add({});
    for (Place &place : map.places) {
        place.isEstimated = place.isEstimated && place.folded;
        if (!place.unfolded)
            place.unfolded = block;
        if (!place.folded)
            place.folded = map.blocks[block].row;
    }
}

std::shared_ptr<const BlockMap> buildMap(const Run &run, const std::vector<UserGroup> &groups)
{
    auto map = std::make_shared<BlockMap>();
    if (run.format->hasLandmarks())
        placeTrace(run.profile, run.format->landmarks(), groups, *map);
    else
        placeLayers(run.profile.network, groups, *map);
    addUnplaced(*map);
    map->blocks.finish();
    return map;
}

IdVector<PlaceId, std::vector<NodeId>> findNodes(const Profile &profile, const BlockMap &map)
{
    IdVector<PlaceId, std::vector<NodeId>> nodes(map.places.size());
    if (!map.isOfTrace)
        return nodes;
    // Most nodes occur in one place only, which spares the set.
    IdVector<NodeId, PlaceId> lastPlace(profile.calls.nodes.size());
    std::unordered_set<uint64_t> known;
    const auto add = [&](PlaceId place, NodeId node) {
        if (!node || lastPlace[node] == place)
            return;
        lastPlace[node] = place;
        if (known.insert(pairKey(place, node)).second)
            nodes[place].push_back(node);
    };
    const Events &events = profile.timeline.events;
    HostPlaces::Cursor cursor(map.host);
    for (const OperatorCall &call : profile.calls.operators) {
        if (call.node && events.role[call.event] != Role::Replayed)
            add(map.orUnplaced(cursor.at(events.track[call.event], events.start[call.event]).place), call.node);
    }
    for (size_t i = 0; i < map.ofItems.size(); ++i) {
        if (const ItemCall &item = profile.calls.items[i]; !item.isEarlier)
            add(map.orUnplaced(map.ofItems[i].place), events.node[item.event]);
    }
    return nodes;
}

} // namespace

bool BlockMap::canTraceBackwardTo(BlockId block) const
{
    const BlockSource source = blocks[block].source;
    if (!isOfTrace)
        return linksBackward;
    return source == BlockSource::Module ? linksBackward : source != BlockSource::Name;
}

bool BlockMap::hasBlocksFrom(BlockSource source) const
{
    for (const BlockId id : blocks.ids()) {
        if (blocks[id].source == source)
            return true;
    }
    return false;
}

const IdVector<PlaceId, std::vector<NodeId>> &BlockMap::nodesOfPlaces(const Profile &profile) const
{
    return m_nodes.get([&] { return findNodes(profile, *this); });
}

std::shared_ptr<const BlockMap> blockMapOf(const Run &run, const std::vector<UserGroup> &groups)
{
    Run::LatestBlocks &latest = run.latestBlocks;
    const std::scoped_lock lock(latest.mutex);
    if (!latest.map || latest.groups != groups) {
        latest.map = buildMap(run, groups);
        latest.groups = groups;
    }
    return latest.map;
}

} // namespace layerscope
