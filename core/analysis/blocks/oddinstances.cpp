#include "core/analysis/blocks/oddinstances.h"

#include "core/analysis/statistics.h"

#include <fmt/format.h>

#include <cmath>

namespace layerscope {

std::vector<OddInstance> oddInstancesOf(const Block &row, const BlockCosts &costs)
{
    constexpr size_t fewestCompared = 4;
    constexpr double toStandardDeviation = 1.4826;
    Numbers totals;
    for (const BlockId instance : row.instances) {
        if (const Number total = costs[instance].total)
            totals.push_back(*total);
    }
    if (totals.size() < fewestCompared)
        return {};
    const double middle = median(totals).value_or(0);
    Numbers distances = totals;
    for (double &distance : distances)
        distance = std::abs(distance - middle);
    const double limit = std::max(middle / 4, 3.5 * toStandardDeviation * median(distances).value_or(0));

    std::vector<OddInstance> odd;
    for (const BlockId instance : row.instances) {
        if (const Number total = costs[instance].total; total && std::abs(*total - middle) > limit)
            odd.push_back({.block = instance, .cost = *total, .median = middle});
    }
    if (odd.size() > std::max<size_t>(1, totals.size() / 5))
        return {};
    return odd;
}

std::string oddnessText(const OddInstance &odd)
{
    if (const Number ratio = quotient(odd.cost, odd.median))
        return fmt::format("{:.{}f}× the median", *ratio, *ratio < 1 ? 2 : 1);
    return "most cost nothing";
}

} // namespace layerscope
