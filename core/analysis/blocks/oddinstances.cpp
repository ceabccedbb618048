#include "core/analysis/blocks/oddinstances.h"

#include "core/analysis/statistics.h"

#include <fmt/format.h>

#include <cmath>

namespace layerscope {

double costOfCommonModules(const Hierarchy &blocks, BlockId id, const BlockCosts &costs)
{
    double sum = 0;
    for (const BlockId child : blocks[id].children)
        sum +=
            blocks[child].hasOtherCallers ? costs[child].total.value_or(0) : costOfCommonModules(blocks, child, costs);
    return sum;
}

std::vector<OddInstance> oddInstancesOf(const Hierarchy &blocks, BlockId row, const BlockCosts &costs)
{
    constexpr size_t fewestCompared = 4;
    constexpr double toStandardDeviation = 1.4826;
    std::vector<OddInstance> instances;
    Numbers totals;
    for (const BlockId instance : blocks[row].instances) {
        if (const Number total = costs[instance].total) {
            totals.push_back(*total - costOfCommonModules(blocks, instance, costs));
            instances.push_back({.block = instance, .cost = totals.back()});
        }
    }
    if (totals.size() < fewestCompared)
        return {};
    const double middle = median(totals).value_or(0);
    Numbers distances = totals;
    for (double &distance : distances)
        distance = std::abs(distance - middle);
    const double limit = std::max(middle / 4, 3.5 * toStandardDeviation * median(distances).value_or(0));

    std::vector<OddInstance> odd;
    for (const OddInstance &instance : instances) {
        if (std::abs(instance.cost - middle) > limit)
            odd.push_back({.block = instance.block, .cost = instance.cost, .median = middle});
    }
    if (odd.size() > std::max<size_t>(1, totals.size() / 5))
        return {};
    return odd;
}

std::string oddnessText(const OddInstance &odd)
{
    if (const Number ratio = quotient(odd.cost, odd.median))
        return fmt::format("{:.{}f}×", *ratio, *ratio < 1 ? 2 : 1);
    return "∞×";
}

} // namespace layerscope
