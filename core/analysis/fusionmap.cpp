#include "core/analysis/fusionmap.h"

#include "core/analysis/details.h"
#include "core/analysis/names.h"
#include "core/analysis/ranking.h"
#include "core/report/quantities.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <fmt/core.h>
#include <unordered_map>

namespace layerscope {
namespace {

using Card = FusionMap::Card;
enum : uint8_t { Origins, Layers, Items };

std::string dotted(Names parts)
{
    std::erase(parts, "");
    return join(parts, " · ");
}

std::vector<FusionMap::CoreBars> coreBars(const Table &table, size_t row)
{
    std::vector<FusionMap::CoreBars> bars;
    for (const Column &column : table.columns) {
        if (const Value value = column.spec.sums == Sums::Cost ? column.value(row) : Value(); value.numbers())
            bars.push_back({std::string(before(column.spec.label, " per core")), column.spec.unit, *value.numbers()});
    }
    return bars;
}

std::string costText(const Column *column, size_t row)
{
    const Number cost = column ? column->number(row) : std::nullopt;
    return cost ? formatQuantity(*cost, column->spec.unit) : std::string();
}

Card nodeCard(const Analysis &analysis, NodeId id)
{
    const Profile &profile = analysis.profile();
    const Node &node = profile.nodes[id];
    const Table &costs = analysis.nodeCosts();
    Card card{Ref(profile.id, id), shortName(profile.strings[node.name])};
    if (node.detail) {
        card.subtitle = "tactic";
        return card;
    }
    const Metric &metric = analysis.metric();
    const Number calls = costs.number(col::calls, id.index());
    card.subtitle =
        dotted({costs.text(col::device, id.index()), calls ? counted(static_cast<size_t>(*calls), "call") : ""});
    card.cost = costText(costs.find(node.kind == NodeKind::Operator ? metric.inclusive
                                    : metric.ofItems.empty()        ? col::total.id
                                                                    : metric.ofItems),
                         id.index());
    card.bars = coreBars(costs, id.index());
    if (card.cost.empty() && node.kind == NodeKind::DeviceItem) {
        card.look = Card::Look::Unmeasured;
        card.cost = "not measured";
    }
    return card;
}

class GroupDrawer
{
public:
    explicit GroupDrawer(const Analysis &analysis) : m_analysis(analysis), m_profile(analysis.profile()) {}

    FusionMap draw(const FusionGroup &group)
    {
        m_map.columns = {{{"Origins"}, {"Layers"}, {"Device items"}}};
        const Column *cost = rankColumn(m_analysis, m_analysis.table(TableId::Origins));
        for (const OriginId id : group.origins) {
            Card &card = addOrigin(id);
            const std::vector<LayerId> &holders = m_profile.origins[id].layers;
            const bool isShared = m_profile.originsCostTheirGroup
                                      ? group.origins.size() > 1
                                      : std::ranges::any_of(holders, [&](LayerId layer) {
                                            return m_profile.layers[layer].origins.size() > 1;
                                        });
            card.cost = costText(cost, id.index());
            if (isShared && !card.cost.empty())
                card.cost += " shared";
        }
        for (const LayerId id : group.layers)
            addLayer(id);
        addItems();
        m_map.title = group.layers.empty() ? m_profile.origins[group.origins.front()].name
                                           : m_profile.layers[group.layers.front()].shownName();
        m_map.note = noteOn(group);
        return std::move(m_map);
    }

private:
    Card &addOrigin(OriginId id)
    {
        m_originPlaces[id] = m_map.columns[Origins].cards.size();
        return m_map.columns[Origins].cards.emplace_back(originCard(m_profile, id));
    }

    void addLayer(LayerId id)
    {
        const Layer &layer = m_profile.layers[id];
        const size_t place = m_layerPlaces[id] = m_map.columns[Layers].cards.size();
        m_map.columns[Layers].cards.push_back(layerCard(m_analysis, id));
        for (const OriginId origin : layer.origins)
            m_map.columns[Origins].links.push_back({m_originPlaces[origin], place, layer.evidence});
        for (const OriginId origin : layer.estimatedOrigins) {
            if (!m_originPlaces.contains(origin)) {
                Card &card = addOrigin(origin);
                card.look = Card::Look::Estimated;
                card.cost = "estimated";
            }
            m_map.columns[Origins].links.push_back({m_originPlaces[origin], place, Evidence::Estimated});
        }
    }

    /// A layer shows its device items; or, in a run that has none, its outermost operators.
    void addItems()
    {
        const bool hasItems =
            std::ranges::any_of(m_profile.nodes, [](const Node &node) { return node.kind == NodeKind::DeviceItem; });
        if (!hasItems && !m_profile.origins.empty())
            return;
        FusionMap::Column &column = m_map.columns[Items];
        for (const NodeId id : m_profile.nodes.ids()) {
            const Node &node = m_profile.nodes[id];
            const bool fits = hasItems ? node.kind == NodeKind::DeviceItem
                                       : node.kind == NodeKind::Operator && node.parent &&
                                             m_profile.nodes[node.parent].kind == NodeKind::Layer;
            if (const auto layer = fits ? lookUp(m_layerPlaces, node.layer) : std::nullopt) {
                m_map.columns[Layers].links.push_back({*layer, column.cards.size(), Evidence::Recorded});
                column.cards.push_back(nodeCard(m_analysis, id));
                column.title = node.detail ? "Tactics" : hasItems ? "Device items" : "Operators";
            }
        }
    }

    std::string noteOn(const FusionGroup &group) const
    {
        Names notes;
        if (group.layers.empty())
            notes.push_back(fmt::format("This origin was {}.", explain(m_profile.origins[group.origins.front()].fate)));
        bool exact = !group.layers.empty();
        for (const LayerId id : group.layers) {
            const Layer &layer = m_profile.layers[id];
            const bool isKnown = layer.evidence == Evidence::Recorded || layer.evidence == Evidence::Derived;
            exact = exact && (isKnown || layer.inserted);
            if (layer.inserted)
                appendUnique(notes, std::string("The runtime inserted this layer; the model has nothing like it."));
            else if (layer.origins.empty())
                appendUnique(notes, std::string(m_profile.layersArePartial ||
                                                        (m_profile.origins.empty() && m_profile.originAdvice.empty())
                                                    ? ""
                                                    : explain(Evidence::Unknown)));
            else
                appendUnique(notes, "Links: " + inSentence(explain(layer.evidence)));
            appendUnique(notes, layer.originAdvice);
        }
        if (!exact)
            notes.push_back(m_profile.originAdvice);
        std::erase(notes, "");
        return join(notes, " ");
    }

    const Analysis &m_analysis;
    const Profile &m_profile;
    FusionMap m_map;
    std::unordered_map<OriginId, size_t> m_originPlaces;
    std::unordered_map<LayerId, size_t> m_layerPlaces;
};

/// Around one operator or kernel: what a compiler fused into it, and what it launched.
FusionMap mapOfNode(const Analysis &analysis, NodeId chosen)
{
    const Profile &profile = analysis.profile();
    const Node &node = profile.nodes[chosen];
    const bool isItem = node.kind == NodeKind::DeviceItem;
    const NodeId owner = !isItem                                                                ? chosen
                         : node.parent && profile.nodes[node.parent].kind == NodeKind::Operator ? node.parent
                                                                                                : NodeId();
    FusionMap map{{{{"Fused operators"}, {"Operator"}, {"Device items"}}}, shortName(profile.strings[node.name]), {}};
    if (owner)
        map.columns[Layers].cards.push_back(nodeCard(analysis, owner));
    FusionMap::Column &items = map.columns[owner ? Items : Layers];
    items.title = "Device items";
    IdVector<NodeId, bool> inside(profile.nodes.size());
    for (const NodeId id : profile.nodes.ids()) {
        inside[id] = id == chosen || (profile.nodes[id].parent && inside[profile.nodes[id].parent]);
        if (!inside[id] || profile.nodes[id].kind != NodeKind::DeviceItem)
            continue;
        if (owner)
            map.columns[Layers].links.push_back({0, items.cards.size(), Evidence::Recorded});
        items.cards.push_back(nodeCard(analysis, id));
    }
    const auto fused =
        profile.hooks.fusedOperators ? profile.hooks.fusedOperators(profile.strings[node.name]) : std::nullopt;
    for (const std::string &name : fused.value_or(Names())) {
        map.columns[Origins].links.push_back({map.columns[Origins].cards.size(), 0, Evidence::ReadFromName});
        map.columns[Origins].cards.push_back({std::nullopt, name});
    }
    if (fused)
        map.note = "The fused operators are read from the kernel's name, which keeps neither their order nor repeats.";
    else if (items.cards.empty())
        map.note = "It launched nothing on a device, and its name shows no fusion.";
    return map;
}

} // namespace

FusionMap::Card layerCard(const Analysis &analysis, LayerId id)
{
    const Layer &layer = analysis.profile().layers[id];
    const Table &costs = analysis.layerCosts();
    Card card{Ref(analysis.profile().id, id), layer.shownName(),
              dotted({layer.inserted ? "inserted" : "", layer.type, layer.precisionText()})};
    if (!layer.outputs.empty() && layer.outputs[0].extents)
        card.shapes =
            (layer.inputs.empty() ? "" : layer.inputs[0].shapeText() + " ") + "→ " + layer.outputs[0].shapeText();
    card.cost = layer.unmeasured ? "not measured" : costText(rankColumn(analysis, costs), id.index());
    card.type = layer.type;
    card.look = layer.unmeasured ? Card::Look::Unmeasured : layer.inserted ? Card::Look::Inserted : Card::Look::Plain;
    card.bars = coreBars(costs, id.index());
    return card;
}

FusionMap::Card originCard(const Profile &profile, OriginId id)
{
    const Origin &origin = profile.origins[id];
    const std::string number = origin.uid     ? fmt::format("uid {}", *origin.uid)
                               : origin.index ? fmt::format("#{}", *origin.index)
                                              : "";
    return {Ref(profile.id, id), origin.name,
            dotted({number, origin.type, origin.layers.empty() ? std::string(nameOf(origin.fate)) : ""}),
            origin.shapes};
}

FusionMap fusionMapOf(const Analysis &analysis, const Highlight &selected)
{
    const Profile &profile = analysis.profile();
    const std::vector<LayerId> layers = selected.layers();
    const std::vector<NodeId> nodes = selected.nodes();
    if (const OriginId origin = selected.isEmpty() ? OriginId() : selected.chosen().front().origin())
        return GroupDrawer(analysis).draw(profile.groups[profile.origins[origin].group]);
    const bool aroundNode = !nodes.empty() && profile.nodes[nodes.front()].kind != NodeKind::Layer &&
                            (layers.empty() || profile.layersArePartial);
    if (aroundNode) {
        const Column *cost = analysis.nodeCosts().find(
            profile.nodes[nodes.front()].kind == NodeKind::Operator ? analysis.metric().inclusive : col::total.id);
        return mapOfNode(analysis, std::ranges::max(nodes, {}, [&](NodeId node) {
                             return cost ? cost->number(node.index()) : std::nullopt;
                         }));
    }
    if (!layers.empty())
        return GroupDrawer(analysis).draw(profile.groups[profile.layers[layers.front()].group]);
    return {{},
            {},
            profile.layers.empty()
                ? "Select an operator or a kernel to see what it launched, and what was fused into it."
                : "Select a layer to see which of your own layers went into it."};
}

} // namespace layerscope
