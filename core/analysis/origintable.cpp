#include "core/analysis/names.h"
#include "core/analysis/tables.h"
#include "core/support/containers.h"

#include <unordered_set>

namespace layerscope {
namespace {

/// A group of 12,000 origins has 144 million partners in all, so they are only listed when asked for.
Names partnersOf(const Profile &profile, OriginId id, size_t limit)
{
    const Origin &origin = profile.origins[id];
    std::vector<const std::vector<OriginId> *> lists;
    if (profile.originsCostTheirGroup) {
        lists.push_back(&profile.groups[origin.group].origins);
    } else {
        for (const LayerId layer : origin.layers)
            lists.push_back(&profile.layers[layer].origins);
    }
    Names names;
    std::unordered_set<OriginId> seen = {id};
    for (const auto *list : lists) {
        for (const OriginId other : *list) {
            if (lists.size() == 1 ? other == id : !seen.insert(other).second)
                continue;
            if (names.size() == limit) {
                names.emplace_back("…");
                return names;
            }
            names.push_back(profile.origins[other].name);
        }
    }
    return names;
}

/// Sums once a group where origins cost their group, which keeps huge groups linear.
CellReader costReader(const Profile &profile, const Column &column)
{
    const auto sumOver = [read = column.value](const std::vector<LayerId> &layers) {
        Value sum;
        for (const LayerId layer : layers)
            accumulate(sum, read(layer.index()));
        return sum;
    };
    if (!profile.originsCostTheirGroup)
        return [&profile, sumOver](size_t row) { return sumOver(profile.origins[OriginId(row)].layers); };
    std::vector<Value> sums;
    for (const FusionGroup &group : profile.groups)
        sums.push_back(sumOver(group.layers));
    return [&profile, sums = shared(std::move(sums))](size_t row) {
        return (*sums)[profile.origins[OriginId(row)].group.index()];
    };
}

} // namespace

Table originTable(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const auto origin = [&profile](size_t row) -> const Origin & { return profile.origins[OriginId(row)]; };
    const auto layersOf = [&profile, origin](bool shown) {
        return [&profile, origin, shown](size_t row) {
            Names names;
            for (const LayerId layer : origin(row).layers)
                names.push_back(shown ? profile.layers[layer].shownName() : profile.layers[layer].name);
            return names;
        };
    };
    Table table{.rowCount = profile.origins.size(),
                .subjects = [run = profile.id](size_t row) { return Refs{Ref(run, OriginId(row))}; }};
    table.add(col::name, [origin](size_t row) { return origin(row).name; });
    table.add(col::uid, [origin](size_t row) { return origin(row).uid; });
    table.add(col::type, [origin](size_t row) { return Value::unlessEmpty(origin(row).type); });
    table.add(col::fate, [origin](size_t row) { return nameOf(origin(row).fate); });
    table.add(col::index, [origin](size_t row) { return origin(row).index; });
    for (const Column &column : analysis.layerCosts().columns) {
        const bool ranks = std::ranges::any_of(profile.metrics,
                                               [&](const Metric &metric) { return holds(metric.own, column.spec.id); });
        if (column.spec.sums == Sums::Cost || ranks)
            table.add(column.spec.unsummed(), costReader(profile, column));
    }
    table.add(col::layers, layersOf(false)).brief = layersOf(true);
    table.add(col::sharesWith, [&profile](size_t row) { return partnersOf(profile, OriginId(row), SIZE_MAX); }).brief =
        [&profile](size_t row) { return partnersOf(profile, OriginId(row), briefListLength); };
    return table;
}

} // namespace layerscope
