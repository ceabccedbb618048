#include "core/analysis/findings/layerset.h"

#include "core/analysis/ranking.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

namespace layerscope {

std::string LayerSet::shareText() const
{
    return fmt::format("{} of all layers' {}", formatQuantity(share, Unit::Percent), measure);
}

LayerSet layersWhere(const Analysis &analysis, const std::function<bool(const Layer &)> &test)
{
    const Profile &profile = analysis.profile();
    const Table &costs = analysis.layerCosts();
    Rows rows = costs.allRows();
    std::erase_if(rows, [&](uint32_t row) { return !test(profile.network.layers[LayerId(row)]); });
    if (rows.empty())
        return {};

    LayerSet set;
    if (const Column *time = layerTimeColumn(analysis)) {
        std::ranges::stable_sort(rows, std::greater(), [&](uint32_t row) { return time->number(row); });
        set.cost = aggregate(*time, rows).number();
        set.share = percentOf(set.cost, costs.total(time->spec));
        set.measure = analysis.isInCycles() ? "cycles" : "time";
    }
    for (const uint32_t row : rows)
        set.subjects.emplace_back(profile.id, LayerId(row));
    set.name = firstAndMore(profile.network.layers[LayerId(rows.front())].shownName(), rows.size());
    return set;
}

std::string firstAndMore(std::string_view first, size_t count)
{
    const std::string name = elideMiddle(first, 80);
    return count > 1 ? fmt::format("{} and {} more", name, count - 1) : name;
}

} // namespace layerscope
