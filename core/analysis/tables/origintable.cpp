#include "core/analysis/tables/builders.h"
#include "core/model/names.h"
#include "core/support/containers.h"

#include <unordered_set>

namespace layerscope {
namespace {

/// A group of 12,000 origins has 144 million partners in all, so they are only listed when asked for.
Names partnersOf(const Profile &profile, OriginId id, size_t limit)
{
    const Origin &origin = profile.network.origins[id];
    std::vector<const std::vector<OriginId> *> lists;
    if (profile.costModel.originsCostTheirGroup()) {
        lists.push_back(&profile.network.groups[origin.group].origins);
    } else {
        for (const LayerId layer : origin.layers)
            lists.push_back(&profile.network.layers[layer].origins);
    }
    // One list has no repeats, and so is spared a set, which would cost as much as the rest.
    const bool mayRepeat = lists.size() > 1;
    std::unordered_set<OriginId> seen;
    Names names;
    for (const auto *list : lists) {
        for (const OriginId other : *list) {
            if (other == id || (mayRepeat && !seen.insert(other).second))
                continue;
            if (names.size() == limit) {
                names.emplace_back("…");
                return names;
            }
            names.push_back(profile.network.origins[other].name);
        }
    }
    return names;
}

/// Sums once a group where origins cost their group, which keeps huge groups linear.
CellReader costReader(const Profile &profile, const Column &column)
{
    const auto sumOver = [column](const std::vector<LayerId> &layers) {
        Rows rows;
        for (const LayerId layer : layers)
            rows.push_back(static_cast<uint32_t>(layer.index()));
        return aggregate(column, rows);
    };
    if (!profile.costModel.originsCostTheirGroup())
        return [&profile, sumOver](size_t row) { return sumOver(profile.network.origins[OriginId(row)].layers); };
    std::vector<Value> sums;
    for (const FusionGroup &group : profile.network.groups)
        sums.push_back(sumOver(group.layers));
    return [&profile, sums = shared(std::move(sums))](size_t row) {
        return (*sums)[profile.network.origins[OriginId(row)].group.index()];
    };
}

void addPlacesInCode(const Profile &profile, Table &table)
{
    constexpr ColumnSpec module{"module", "Module", Unit::Text, Aggregation::None, Shown::Main};
    const auto &origins = profile.network.origins;
    const auto ofPosition = [&origins](auto SourcePosition::*member) {
        return [&origins, member](size_t row) -> Value {
            const std::optional<SourcePosition> &position = origins[OriginId(row)].position;
            return position ? Value((*position).*member) : Value();
        };
    };
    table.add(module, [&origins](size_t row) { return Value::unlessEmpty(origins[OriginId(row)].module); });
    table.add(col::file.onRequest(), ofPosition(&SourcePosition::file));
    table.add(col::line, ofPosition(&SourcePosition::line));
}

} // namespace

Table originTable(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const auto origin = [&profile](size_t row) -> const Origin & { return profile.network.origins[OriginId(row)]; };
    const auto layersOf = [&profile, origin](bool shown) {
        return [&profile, origin, shown](size_t row) {
            Names names;
            for (const LayerId layer : origin(row).layers)
                names.push_back(shown ? profile.network.layers[layer].shownName() : profile.network.layers[layer].name);
            return names;
        };
    };
    Table table{.rowCount = profile.network.origins.size(),
                .subjects = [run = profile.id](size_t row) { return Refs{Ref(run, OriginId(row))}; }};
    table.add(col::name, [origin](size_t row) { return origin(row).name; });
    table.add(col::uid, [origin](size_t row) { return origin(row).uid; });
    table.add(col::type, [origin](size_t row) { return Value::unlessEmpty(origin(row).type); });
    table.add(col::fate, [origin](size_t row) { return nameOf(origin(row).fate); });
    table.add(col::index, [origin](size_t row) { return origin(row).index; });
    if (std::ranges::any_of(profile.network.origins, [](const Origin &any) { return any.compilation.has_value(); }))
        addPlacesInCode(profile, table);
    for (const Column &column : analysis.layerCosts().columns) {
        const bool ranks = std::ranges::any_of(
            analysis.run()->metrics, [&](const Metric &metric) { return hasElement(metric.own, column.spec.id); });
        // Origins share their costs, so their own rows must not be added up.
        if (column.spec.aggregation == Aggregation::Cost || ranks)
            table.add(column.spec.unsummed(), costReader(profile, column));
    }
    table.add(col::layers, layersOf(false)).brief = layersOf(true);
    table.add(col::sharesWith, [&profile](size_t row) { return partnersOf(profile, OriginId(row), SIZE_MAX); }).brief =
        [&profile](size_t row) { return partnersOf(profile, OriginId(row), briefListLength); };
    return table;
}

} // namespace layerscope
