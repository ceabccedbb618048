#include "core/model/network.h"

#include "core/support/text.h"

#include <array>

namespace layerscope {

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
