#pragma once

#include "core/analysis/blocks/namepaths.h"
#include "core/analysis/blocks/usergroups.h"
#include "core/model/network.h"

#include <set>
#include <unordered_map>

namespace layerscope {

/// Finds blocks in the names of origins, weights and layers, and gives each layer the deepest block that holds all of
/// it. A layer's cost is never divided.
///
/// The names of a compiled graph start at the module that was compiled. So each question says `under` which block the
/// layer ran; for an engine that is none. Add all layers, regroup, fold the hierarchy, and then ask for places.
class LayerPlacer
{
public:
    LayerPlacer(const Network &network, Hierarchy &blocks);

    void addLayer(BlockId under, LayerId layer);
    /// For the origins that no layer holds. They cost nothing, but they show which blocks are alike.
    void addOtherOrigins();
    void regroup(Regrouper &regrouper);

    /// None if nothing tells. A layer whose origins share no block gets a place without blocks.
    std::optional<Place> placeOf(BlockId under, LayerId layer);
    /// For a network whose layers all run at the top. One that the runtime inserted goes by the layer that it serves,
    /// or as an estimate by its neighbours.
    IdVector<LayerId, Place> placeAll();
    /// Each origin that has a block, with that block.
    std::vector<std::pair<OriginId, BlockId>> blocksOfOrigins() const;

private:
    /// A name, and the block that it gives, if any.
    struct Clue {
        std::string_view name;
        BlockId block;
    };
    using Places = IdVector<LayerId, std::optional<Place>>;

    BlockId addOrigin(BlockId under, OriginId origin);
    void addCompilation(BlockId under, size_t compilation);
    BlockId blockOf(BlockId under, OriginId origin) const;
    std::optional<Place> estimatedPlaceOf(BlockId under, OriginId origin) const;
    std::vector<OriginId> placingOrigins(BlockId under, const Layer &layer) const;
    std::optional<Place> placeOfLine(BlockId under, const SourcePosition &line);
    void include(std::optional<Place> &place, const std::optional<Place> &more) const;
    void followServedLayers(Places &places) const;
    void followNeighbours(Places &places) const;

    const Network &m_network;
    Hierarchy &m_blocks;
    KnownScopes m_scopes;
    /// By the block under which it lies, and the origin.
    std::map<std::pair<BlockId, OriginId>, BlockId> m_ofOrigins;
    /// What places a layer beside its origins.
    std::map<std::pair<BlockId, LayerId>, std::vector<Clue>> m_clues;

    // For compiled graphs.
    std::map<size_t, std::vector<OriginId>> m_compilations;
    std::set<std::pair<BlockId, size_t>> m_addedCompilations;
    /// For an origin without a module: the nearest ones with one, before and after it.
    std::unordered_map<OriginId, std::pair<OriginId, OriginId>> m_neighbours;
    std::map<SourcePosition, std::vector<OriginId>> m_originsAtLine;
    std::map<std::pair<BlockId, SourcePosition>, std::optional<Place>> m_placesOfLines;
};

} // namespace layerscope
