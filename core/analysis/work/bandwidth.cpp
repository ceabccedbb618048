#include "core/analysis/work/bandwidth.h"

#include "core/analysis/ranking.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

constexpr double nearPercent = 70;

struct Traffic {
    LayerId layer;
    Number cycles;
    Number rate;
};

/// Of the layers that have both figures, costliest first.
std::vector<Traffic> trafficOfLayers(const Analysis &analysis)
{
    const Column *cycles = layerTimeColumn(analysis);
    std::vector<Traffic> all;
    for (size_t row = 0; cycles && row < analysis.layerCosts().rowCount; ++row) {
        if (const Number rate = quotient(ddrBytesOf(analysis.layerCosts(), row), cycles->number(row)))
            all.push_back({.layer = LayerId(row), .cycles = cycles->number(row), .rate = rate});
    }
    std::ranges::stable_sort(all, std::greater(), &Traffic::cycles);
    return all;
}

/// Short layers can burst out of buffers, so they do not set it. Among a few, the highest says nothing.
Number highestRate(const std::vector<Traffic> &layers, Number whole)
{
    constexpr size_t fewestLayers = 5;
    const Number halfOfAverage = quotient(whole, 2 * static_cast<double>(layers.size()));
    Number highest;
    for (const Traffic &layer : layers) {
        if (layer.cycles >= halfOfAverage)
            highest = std::max(highest, layer.rate);
    }
    return layers.size() >= fewestLayers && highest > 0.0 ? highest : std::nullopt;
}

} // namespace

Number ddrBytesOf(const Table &table, size_t row)
{
    Number bytes = table.number(col::readBytes, row);
    accumulate(bytes, table.number(col::writeBytes, row));
    return bytes;
}

BandwidthUse bandwidthUseOf(const Analysis &analysis)
{
    const std::vector<Traffic> layers = trafficOfLayers(analysis);
    const Number typed = analysis.scope().device.peakBandwidth;
    BandwidthUse use{.limit = typed ? typed : highestRate(layers, analysis.timeCost()),
                     .isLimitTyped = typed.has_value()};
    if (!use.limit || layers.empty())
        return use;
    use.cycles = 0;
    for (const Traffic &layer : layers) {
        if (percentOf(layer.rate, use.limit) >= nearPercent) {
            use.layers.push_back(layer.layer);
            accumulate(use.cycles, layer.cycles);
        }
    }
    use.percent = percentOf(use.cycles, analysis.timeCost());
    return use;
}

std::string BandwidthUse::verdict() const
{
    if (!percent)
        return {};
    const std::string share = formatQuantity(percent, Unit::Percent);
    const std::string rate = formatQuantity(limit, Unit::Ratio);
    if (isLimitTyped)
        return fmt::format("{} of the cycles are bound by DDR bandwidth: they are in {} at {}% or more of the {} bytes "
                           "a cycle that were typed in.",
                           share, counted(layers.size(), "layer"), nearPercent, rate);
    return fmt::format("At most {} of the cycles are bound by DDR bandwidth: they are in {} at {}% or more of the "
                       "highest rate of any sizeable layer, {} bytes a cycle. The NPU's true limit is not recorded.",
                       share, counted(layers.size(), "layer"), nearPercent, rate);
}

} // namespace layerscope
