#include "core/model/profile.h"

#include "core/support/unionfind.h"

#include <array>
#include <atomic>

namespace layerscope {
namespace {

RunId nextRunId()
{
    static std::atomic<size_t> count = 0;
    return RunId(count++);
}

void findGroups(Profile &profile)
{
    const size_t layerCount = profile.layers.size();
    UnionFind sets(layerCount + profile.origins.size());
    for (const OriginId id : profile.origins.ids()) {
        for (const LayerId layer : profile.origins[id].layers)
            sets.join(layerCount + id.index(), layer.index());
        for (const OriginId partner : profile.origins[id].partners)
            sets.join(layerCount + id.index(), layerCount + partner.index());
    }
    for (const std::vector<size_t> &members : sets.sets()) {
        const GroupId id = profile.groups.add({});
        FusionGroup &group = profile.groups[id];
        for (const size_t member : members) {
            if (member < layerCount)
                profile.layers[group.layers.emplace_back(member)].group = id;
            else
                profile.origins[group.origins.emplace_back(member - layerCount)].group = id;
        }
    }
}

} // namespace

std::string_view nameOf(NodeKind kind)
{
    constexpr std::array names = {"layer", "operator", "device-item", "group"};
    return names[static_cast<size_t>(kind)];
}

Metric Metric::hostTime()
{
    return {"Host time", Unit::Micros, {col::hostSelf.id, col::execTotal.id}, col::hostTotal.id};
}

Metric Metric::deviceTime()
{
    return {"Device time", Unit::Micros, {col::deviceSelf.id}, col::deviceTotal.id, col::total.id};
}

Metric Metric::layerTime()
{
    return of(col::total, "Layer time");
}

Metric Metric::of(const ColumnSpec &column, std::string_view label)
{
    return {label, column.unit, {column.id}, {}, column.id};
}

Profile::Profile() : id(nextRunId()) {}

void Profile::finish()
{
    for (const LayerId layer : layers.ids()) {
        std::erase_if(layers[layer].origins, [&](OriginId origin) {
            std::vector<LayerId> &holders = origins[origin].layers;
            const bool repeated = !holders.empty() && holders.back() == layer;
            if (!repeated)
                holders.push_back(layer);
            return repeated;
        });
    }
    for (Origin &origin : origins) {
        if (origin.layers.size() == 1)
            origin.fate = layers[origin.layers.front()].origins.size() > 1 ? Fate::Fused : Fate::Kept;
        else
            origin.fate = origin.layers.empty() ? origin.absence : Fate::Split;
    }
    findGroups(*this);
    std::ranges::stable_sort(steps, {}, [](const Step &step) { return step.span.start; });
    for (Counter &counter : counters)
        std::ranges::stable_sort(counter.samples, {}, &Counter::Sample::time);
    if (metrics.empty())
        metrics.push_back(Metric::hostTime());
}

TableId Profile::defaultTable() const
{
    return mainTable.value_or(layers.empty() ? TableId::Operators : TableId::Layers);
}

std::string_view Profile::shownName(NodeId node) const
{
    return nodes[node].kind == NodeKind::Layer ? layers[nodes[node].layer].shownName() : strings[nodes[node].name];
}

void Profile::addFact(std::string_view section, std::string key, std::string value)
{
    auto found = std::ranges::find(facts, section, &Section::title);
    if (found == facts.end())
        found = facts.insert(found, {std::string(section), {}});
    found->fields.push_back({std::move(key), std::move(value)});
}

} // namespace layerscope
