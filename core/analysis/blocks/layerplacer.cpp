#include "core/analysis/blocks/layerplacer.h"

#include "core/support/containers.h"

#include <ranges>

namespace layerscope {
namespace {

using Links = IdVector<LayerId, std::vector<LayerId>>;

struct LayerGraph {
    Links producers;
    Links consumers;
};

LayerGraph layerGraphOf(const Network &network)
{
    LayerGraph graph{.producers = Links(network.layers.size()), .consumers = Links(network.layers.size())};
    for (const Graph::Edge &edge : network.graph.edges) {
        const std::optional<Ref> &from = network.graph.vertices[edge.from].subject;
        const std::optional<Ref> &to = network.graph.vertices[edge.to].subject;
        if (from && to && from->layer() && to->layer()) {
            graph.producers[to->layer()].push_back(from->layer());
            graph.consumers[from->layer()].push_back(to->layer());
        }
    }
    return graph;
}

} // namespace

LayerPlacer::LayerPlacer(const Network &network, Hierarchy &blocks) : m_network(network), m_blocks(blocks)
{
    for (const Layer &layer : network.layers) {
        for (const std::string &name : layer.placingNames)
            m_scopes.learn(name);
    }
    for (const OriginId id : network.origins.ids()) {
        const Origin &origin = network.origins[id];
        if (!origin.path)
            m_scopes.learn(origin.name);
        if (!origin.compilation)
            continue;
        m_compilations[*origin.compilation].push_back(id);
        if (origin.position)
            m_originsAtLine[*origin.position].push_back(id);
    }
    for (const auto &[compilation, origins] : m_compilations) {
        OriginId previous;
        std::vector<OriginId> waiting;
        for (const OriginId id : origins) {
            if (network.origins[id].module.empty()) {
                waiting.push_back(id);
                continue;
            }
            for (const OriginId between : waiting)
                m_neighbours[between] = {previous, id};
            waiting.clear();
            previous = id;
        }
    }
}

BlockId LayerPlacer::addOrigin(BlockId under, OriginId id)
{
    const auto [entry, isNew] = m_ofOrigins.try_emplace({under, id});
    if (!isNew)
        return entry->second;
    const Origin &origin = m_network.origins[id];
    Names path;
    if (origin.path)
        path = *origin.path;
    else
        path = origin.compilation ? pathOfModule(origin.module) : m_scopes.pathInName(origin.name);
    if (!path.empty())
        entry->second = m_blocks.addPath(under, path);
    return entry->second;
}

void LayerPlacer::addCompilation(BlockId under, size_t compilation)
{
    const bool isNew = m_addedCompilations.emplace(under, compilation).second;
    if (!isNew)
        return;
    for (const OriginId origin : m_compilations[compilation])
        addOrigin(under, origin);
}

void LayerPlacer::addLayer(BlockId under, LayerId id)
{
    const Layer &layer = m_network.layers[id];
    bool hasPath = false;
    for (const OriginId origin : layer.origins) {
        if (const auto compilation = m_network.origins[origin].compilation)
            addCompilation(under, *compilation);
        if (addOrigin(under, origin))
            hasPath = true;
    }

    std::vector<Clue> clues;
    const auto addClue = [&](std::string_view name) {
        const Names path = m_scopes.pathInName(name);
        clues.push_back({.name = name, .block = path.empty() ? BlockId() : m_blocks.addPath(under, path)});
        hasPath = hasPath || !path.empty();
    };
    std::ranges::for_each(layer.placingNames, addClue);
    // An exporter may name a weight after another module than the nodes that use it, so weights come second.
    if (!hasPath)
        std::ranges::for_each(layer.weightNames, addClue);
    if (!hasPath && layer.evidence == Evidence::Unknown && !layer.scopes)
        addClue(layer.name);
    if (!clues.empty())
        m_clues[{under, id}] = std::move(clues);
}

void LayerPlacer::addOtherOrigins()
{
    for (const OriginId origin : m_network.origins.ids())
        addOrigin({}, origin);
}

void LayerPlacer::regroup(Regrouper &regrouper)
{
    for (auto &[key, block] : m_ofOrigins)
        block = regrouper.blockFor(m_network.origins[key.second].name, block);
    for (auto &[key, clues] : m_clues) {
        for (Clue &clue : clues)
            clue.block = regrouper.blockFor(clue.name, clue.block);
    }
}

BlockId LayerPlacer::blockOf(BlockId under, OriginId origin) const
{
    return lookUp(m_ofOrigins, std::pair(under, origin)).value_or(BlockId());
}

void LayerPlacer::include(std::optional<Place> &place, const std::optional<Place> &more) const
{
    if (more)
        place = place ? m_blocks.shared(*place, *more) : *more;
}

std::optional<Place> LayerPlacer::estimatedPlaceOf(BlockId under, OriginId origin) const
{
    if (const BlockId block = blockOf(under, origin))
        return m_blocks.placeOf(block);
    const auto neighbours = lookUp(m_neighbours, origin);
    if (!neighbours)
        return std::nullopt;
    Place place = m_blocks.shared(m_blocks.placeOf(blockOf(under, neighbours->first)),
                                  m_blocks.placeOf(blockOf(under, neighbours->second)));
    if (!place.folded)
        return std::nullopt;
    return place;
}

std::optional<Place> LayerPlacer::placeOfLine(BlockId under, const SourcePosition &line)
{
    const auto [entry, isNew] = m_placesOfLines.try_emplace({under, line});
    if (isNew) {
        for (const OriginId origin : m_originsAtLine[line])
            include(entry->second, estimatedPlaceOf(under, origin));
    }
    return entry->second;
}

std::vector<OriginId> LayerPlacer::placingOrigins(BlockId under, const Layer &layer) const
{
    std::vector<OriginId> own = layer.origins;
    std::erase_if(own, [this](OriginId origin) { return isNamedAfterTensor(m_network.origins[origin].name); });
    const bool suffice = std::ranges::any_of(own, [&](OriginId origin) { return bool(blockOf(under, origin)); });
    return suffice ? own : layer.origins;
}

std::optional<Place> LayerPlacer::placeOf(BlockId under, LayerId id)
{
    const Layer &layer = m_network.layers[id];
    std::vector<BlockId> parts;
    std::optional<Place> estimated;
    for (const OriginId origin : placingOrigins(under, layer)) {
        if (const BlockId block = blockOf(under, origin))
            parts.push_back(block);
        else
            include(estimated, estimatedPlaceOf(under, origin));
    }
    if (const std::vector<Clue> *clues = pointerTo(m_clues, std::pair(under, id))) {
        for (const Clue &clue : *clues)
            parts.push_back(clue.block);
    }
    std::erase(parts, BlockId());
    sortUnique(parts);
    // The forward code at a backward kernel's source lines is probably what it differentiates.
    for (const SourcePosition &line : layer.lines)
        include(estimated, placeOfLine(under, line));

    std::optional<Place> known;
    for (const BlockId part : parts)
        include(known, m_blocks.placeOf(part));
    std::optional<Place> place = known;
    include(place, estimated);
    if (place) {
        place->isEstimated = !known || known->folded != place->folded;
        place->parts = std::move(parts);
    }
    return place;
}

void LayerPlacer::followServedLayers(Places &places) const
{
    std::unordered_map<std::string_view, LayerId> byName;
    for (const LayerId id : m_network.layers.ids())
        byName.try_emplace(m_network.layers[id].name, id);
    for (const LayerId id : m_network.layers.ids()) {
        const std::string &name = m_network.layers[id].servedLayer;
        const LayerId served = lookUp(byName, name).value_or(LayerId());
        if (!name.empty() && served && places[served] && served != id) {
            places[id] = places[served];
            places[id]->parts.clear();
        }
    }
}

void LayerPlacer::followNeighbours(Places &places) const
{
    const LayerGraph graph = layerGraphOf(m_network);
    // Layers are in order of execution, so one pass in each direction looks through those that have no place either.
    const auto nearest = [&](const Links &links, auto &&indexes) {
        Places found = places;
        for (const size_t index : indexes) {
            const LayerId id(index);
            if (places[id])
                continue;
            for (const LayerId neighbour : links[id])
                include(found[id], found[neighbour]);
        }
        return found;
    };
    const auto indexes = std::views::iota(size_t(0), places.size());
    const Places upstream = nearest(graph.producers, indexes);
    const Places downstream = nearest(graph.consumers, std::views::reverse(indexes));
    for (const LayerId id : places.ids()) {
        // What the author wrote but did not name could be a block of its own between them.
        if (places[id] || !m_network.layers[id].inserted || !upstream[id] || !downstream[id])
            continue;
        places[id] = m_blocks.shared(*upstream[id], *downstream[id]);
        places[id]->isEstimated = true;
    }
}

IdVector<LayerId, Place> LayerPlacer::placeAll()
{
    Places places;
    for (const LayerId id : m_network.layers.ids())
        places.push_back(placeOf({}, id));
    followServedLayers(places);
    followNeighbours(places);
    followServedLayers(places);

    IdVector<LayerId, Place> all;
    for (std::optional<Place> &place : places)
        all.push_back(std::move(place).value_or(Place()));
    return all;
}

std::vector<std::pair<OriginId, BlockId>> LayerPlacer::blocksOfOrigins() const
{
    std::vector<std::pair<OriginId, BlockId>> found;
    for (const auto &[key, block] : m_ofOrigins) {
        if (block)
            found.emplace_back(key.second, block);
    }
    return found;
}

} // namespace layerscope
