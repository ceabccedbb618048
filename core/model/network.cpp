#include "core/model/network.h"

#include "core/support/errors.h"
#include "core/support/text.h"
#include "core/support/unionfind.h"

#include <array>

namespace layerscope {

namespace {

void linkOriginsToLayers(Network &network)
{
    for (const LayerId layer : network.layers.ids()) {
        std::vector<OriginId> distinct;
        for (const OriginId origin : network.layers[layer].origins) {
            std::vector<LayerId> &holders = network.origins[origin].layers;
            if (!holders.empty() && holders.back() == layer)
                continue; // A layer's name may mention an origin twice.
            holders.push_back(layer);
            distinct.push_back(origin);
        }
        network.layers[layer].origins = std::move(distinct);
    }
}

Fate fateOf(const Network &network, const Origin &origin)
{
    if (origin.layers.empty())
        return origin.absence;
    if (origin.layers.size() > 1)
        return Fate::Split;
    return network.layers[origin.layers.front()].origins.size() > 1 ? Fate::Fused : Fate::Kept;
}

void findGroups(Network &network)
{
    // The members of the sets are the layers, and after them the origins.
    const size_t layerCount = network.layers.size();
    UnionFind sets(layerCount + network.origins.size());
    for (const OriginId id : network.origins.ids()) {
        for (const LayerId layer : network.origins[id].layers)
            sets.join(layerCount + id.index(), layer.index());
        for (const OriginId partner : network.origins[id].partners)
            sets.join(layerCount + id.index(), layerCount + partner.index());
    }
    for (const std::vector<size_t> &members : sets.sets()) {
        const GroupId id = network.groups.add({});
        for (const size_t member : members) {
            if (member < layerCount) {
                const LayerId layer(member);
                network.groups[id].layers.push_back(layer);
                network.layers[layer].group = id;
            } else {
                const OriginId origin(member - layerCount);
                network.groups[id].origins.push_back(origin);
                network.origins[origin].group = id;
            }
        }
    }
}

} // namespace

void Network::link()
{
    LAYERSCOPE_ASSERT(groups.empty());
    linkOriginsToLayers(*this);
    for (Origin &origin : origins)
        origin.fate = fateOf(*this, origin);
    findGroups(*this);
}

std::string Tensor::shapeText() const
{
    if (!extents)
        return {};
    Names parts;
    for (const int64_t extent : *extents)
        parts.push_back(extent < 0 ? "?" : std::to_string(extent));
    return parts.empty() ? "scalar" : join(parts, "×");
}

std::string Tensor::summary() const
{
    return std::string(trimmed(shapeText() + " " + precision));
}

std::string Shapes::text() const
{
    if (output.empty())
        return {};
    return joinNonEmpty({input, "→", output}, " ");
}

std::string Layer::precisionText() const
{
    if (precision.empty() || outputPrecision.empty() || precision == outputPrecision)
        return precision;
    return precision + " → " + outputPrecision;
}

std::string_view nameOf(Evidence evidence)
{
    constexpr std::array names = {"unknown", "recorded", "derived", "name", "estimated"};
    return names[static_cast<size_t>(evidence)];
}

std::string_view nameOf(Fate fate)
{
    constexpr std::array names = {"kept", "fused", "split", "folded", "removed", "untraced"};
    return names[static_cast<size_t>(fate)];
}

} // namespace layerscope
