#include "core/present/fusionmap.h"

#include "core/analysis/labels.h"
#include "core/analysis/layerlabels.h"
#include "core/analysis/ranking.h"
#include "core/present/captions.h"
#include "core/support/containers.h"
#include "core/support/quantities.h"
#include "core/support/text.h"

#include <fmt/format.h>

#include <numeric>
#include <unordered_map>

namespace layerscope {
namespace {

using Card = FusionMap::Card;
enum : uint8_t { Origins, Layers, Items };

std::string dotted(Names parts)
{
    return joinNonEmpty(std::move(parts), " · ");
}

std::vector<FusionMap::CoreBars> coreBars(const Table &table, size_t row)
{
    std::vector<FusionMap::CoreBars> bars;
    for (const Column &column : table.columns) {
        if (!column.spec.perCoreOf)
            continue;
        const Value perCore = column.value(row);
        if (const Numbers *values = perCore.numbers())
            bars.push_back({.label = std::string(before(column.spec.label, " per core")),
                            .unit = column.spec.unit,
                            .values = *values});
    }
    return bars;
}

void setCost(Card &card, const Column *column, size_t row)
{
    if (!column)
        return;
    card.cost = column->number(row);
    card.unit = column->spec.unit;
}

void markUnmeasured(Card &card)
{
    card.look = Card::Look::Unmeasured;
    card.remark = Card::Remark::Unmeasured;
}

/// A device item shows its length even where the metric is the host's time.
ColumnId costColumnOf(NodeKind kind, const Metric &metric)
{
    if (kind == NodeKind::Operator)
        return metric.inclusive;
    return metric.ofItems ? metric.ofItems : col::total.id;
}

Card nodeCard(const Analysis &analysis, NodeId id)
{
    const Profile &profile = analysis.profile();
    const Node &node = profile.calls.nodes[id];
    const Table &costs = analysis.nodeCosts();
    Card card{.subject = Ref(profile.id, id), .title = analysis.run()->labels().ofName(node.name)};
    if (node.detail) {
        card.subtitle = "tactic";
        return card;
    }
    Names parts = {costs.text(col::device, id.index())};
    if (const Number calls = costs.number(col::calls, id.index()))
        parts.push_back(counted(static_cast<size_t>(*calls), "call"));
    card.subtitle = dotted(std::move(parts));
    setCost(card, costs.find(costColumnOf(node.kind, analysis.metric())), id.index());
    card.bars = coreBars(costs, id.index());
    if (!card.cost && node.kind == NodeKind::DeviceItem)
        markUnmeasured(card);
    return card;
}

/// A module or an operator can launch dozens of kernels, of which only the first few cards are in view.
void putCostliestFirst(std::vector<Card> &cards, std::vector<FusionMap::Link> &linksToThem)
{
    std::vector<size_t> order(cards.size());
    std::iota(order.begin(), order.end(), size_t(0));
    std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return cards[i].cost; });
    std::vector<Card> sorted;
    std::vector<size_t> places(cards.size());
    for (const size_t i : order) {
        places[i] = sorted.size();
        sorted.push_back(std::move(cards[i]));
    }
    cards = std::move(sorted);
    for (FusionMap::Link &link : linksToThem)
        link.right = places[link.right];
    std::ranges::stable_sort(linksToThem, {}, &FusionMap::Link::right);
}

class GroupDrawer
{
public:
    explicit GroupDrawer(const Analysis &analysis) : m_analysis(analysis), m_profile(analysis.profile()) {}

    FusionMap draw(const FusionGroup &group)
    {
        m_map.columns = {{{"Origins"}, {"Layers"}, {"Device items"}}};
        const Column *cost = rankColumn(m_analysis, m_analysis.table(tables::origins));
        for (const OriginId id : group.origins) {
            Card &card = addOrigin(id);
            setCost(card, cost, id.index());
            if (isEndOfSubgraph(m_profile.network.origins[id]))
                card.remark = Card::Remark::InSubgraph;
            else if (sharesItsCost(m_profile.network.origins[id]))
                card.remark = Card::Remark::Shared;
        }
        for (const LayerId id : group.layers)
            addLayer(id);
        addItems();
        if (group.layers.size() == 1)
            putCostliestFirst(m_map.columns[Items].cards, m_map.columns[Layers].links);
        if (group.layers.empty())
            m_map.title = m_profile.network.origins[group.origins.front()].name;
        else
            m_map.title = m_analysis.run()->labels().ofLayer(group.layers.front());
        m_map.note = noteOn(group);
        return std::move(m_map);
    }

private:
    /// A subgraph's name gives only its ends, and they may be the least of its work.
    static bool hidesItsNodes(const Layer &layer) { return layer.isOpaque && !hasExactOrigins(layer); }
    static bool hasExactOrigins(const Layer &layer)
    {
        return layer.evidence == Evidence::Recorded || layer.evidence == Evidence::Derived;
    }

    bool isEndOfSubgraph(const Origin &origin) const
    {
        return std::ranges::any_of(origin.layers,
                                   [&](LayerId layer) { return hidesItsNodes(m_profile.network.layers[layer]); });
    }

    /// They stand after the subgraph's first origin, which moves the cards below them down.
    void addUnknownNodes(const Layer &layer, size_t layerPlace)
    {
        FusionMap::Column &column = m_map.columns[Origins];
        const size_t place = layer.origins.empty() ? column.cards.size() : m_originPlaces[layer.origins.front()] + 1;
        for (auto &[origin, other] : m_originPlaces)
            other += other >= place ? 1 : 0;
        for (FusionMap::Link &link : column.links)
            link.left += link.left >= place ? 1 : 0;
        column.cards.insert(column.cards.begin() + static_cast<ptrdiff_t>(place), {.subject = std::nullopt,
                                                                                   .title = "Unknown nodes",
                                                                                   .subtitle = "between the ends",
                                                                                   .look = Card::Look::Estimated});
        column.links.push_back({.left = place, .right = layerPlace, .evidence = Evidence::Estimated});
    }

    bool sharesItsCost(const Origin &origin) const
    {
        const Network &network = m_profile.network;
        if (m_profile.costModel.originsCostTheirGroup())
            return network.groups[origin.group].origins.size() > 1;
        return std::ranges::any_of(origin.layers,
                                   [&](LayerId layer) { return network.layers[layer].origins.size() > 1; });
    }

    Card &addOrigin(OriginId id)
    {
        m_originPlaces[id] = m_map.columns[Origins].cards.size();
        return m_map.columns[Origins].cards.emplace_back(originCard(m_profile, id));
    }

    void addLayer(LayerId id)
    {
        const Layer &layer = m_profile.network.layers[id];
        const size_t place = m_map.columns[Layers].cards.size();
        m_layerPlaces[id] = place;
        m_map.columns[Layers].cards.push_back(layerCard(m_analysis, id));
        for (const OriginId origin : layer.origins)
            m_map.columns[Origins].links.push_back(
                {.left = m_originPlaces[origin], .right = place, .evidence = layer.evidence});
        if (hidesItsNodes(layer) && layer.estimatedOrigins.empty())
            addUnknownNodes(layer, place);
        for (const OriginId origin : layer.estimatedOrigins) {
            if (!m_originPlaces.contains(origin)) {
                Card &card = addOrigin(origin);
                card.look = Card::Look::Estimated;
                card.remark = Card::Remark::Estimated;
            }
            m_map.columns[Origins].links.push_back(
                {.left = m_originPlaces[origin], .right = place, .evidence = Evidence::Estimated});
        }
    }

    /// A layer shows its device items; or, in a run that has none, its outermost operators.
    void addItems()
    {
        const bool hasItems = std::ranges::any_of(m_profile.calls.nodes,
                                                  [](const Node &node) { return node.kind == NodeKind::DeviceItem; });
        // The operator of a layer that has origins is only that layer again.
        if (!hasItems && !m_profile.network.origins.empty() && !hasModule())
            return;
        FusionMap::Column &column = m_map.columns[Items];
        for (const NodeId id : m_profile.calls.nodes.ids()) {
            const Node &node = m_profile.calls.nodes[id];
            const bool isShown = hasItems ? node.kind == NodeKind::DeviceItem : isOutermostOperator(node);
            if (!isShown)
                continue;
            const auto layer = lookUp(m_layerPlaces, node.layer);
            if (!layer)
                continue;
            m_map.columns[Layers].links.push_back(
                {.left = *layer, .right = column.cards.size(), .evidence = Evidence::Recorded});
            column.cards.push_back(nodeCard(m_analysis, id));
            if (node.detail)
                column.title = "Tactics";
            else if (!hasItems)
                column.title = "Operators";
        }
    }

    bool hasModule() const
    {
        return std::ranges::any_of(
            m_layerPlaces, [this](const auto &entry) { return m_profile.network.layers[entry.first].isModule(); });
    }

    bool isOutermostOperator(const Node &node) const
    {
        return node.kind == NodeKind::Operator && node.parent &&
               m_profile.calls.nodes[node.parent].kind == NodeKind::Layer;
    }

    std::string noteOnLinks(const Layer &layer) const
    {
        if (layer.inserted)
            return "The runtime inserted this layer; the model has nothing like it.";
        if (!layer.origins.empty())
            return "Links: " + inSentence(explain(layer.evidence));
        // A module is what the author wrote, so it is no gap that it has no origins.
        const bool couldHaveOrigins = !m_profile.costModel.layersAreModules() &&
                                      (!m_profile.network.origins.empty() || !m_profile.network.originAdvice.empty());
        if (!couldHaveOrigins)
            return {};
        return std::string(explain(Evidence::Unknown));
    }

    std::string noteOn(const FusionGroup &group) const
    {
        Names notes;
        if (group.layers.empty())
            notes.push_back(
                fmt::format("This origin was {}.", explain(m_profile.network.origins[group.origins.front()].fate)));
        bool exact = !group.layers.empty();
        for (const LayerId id : group.layers) {
            const Layer &layer = m_profile.network.layers[id];
            if (!hasExactOrigins(layer) && !layer.inserted)
                exact = false;
            appendUnique(notes, noteOnLinks(layer));
            appendUnique(notes, layer.originAdvice);
        }
        if (!exact)
            notes.push_back(m_profile.network.originAdvice);
        return joinNonEmpty(std::move(notes), " ");
    }

    const Analysis &m_analysis;
    const Profile &m_profile;
    FusionMap m_map;
    std::unordered_map<OriginId, size_t> m_originPlaces;
    std::unordered_map<LayerId, size_t> m_layerPlaces;
};

/// The node itself, or the operator that launched it; none for an item that no operator launched.
NodeId operatorAt(const CallTree &calls, NodeId id)
{
    const Node &node = calls.nodes[id];
    if (node.kind != NodeKind::DeviceItem)
        return id;
    if (node.parent && calls.nodes[node.parent].kind == NodeKind::Operator)
        return node.parent;
    return {};
}

/// Around one operator or kernel: what a compiler fused into it, and what it launched.
FusionMap mapOfNode(const Analysis &analysis, NodeId chosen)
{
    const Profile &profile = analysis.profile();
    const Node &node = profile.calls.nodes[chosen];
    const NodeId owner = operatorAt(profile.calls, chosen);
    FusionMap map{.columns = {{{"Fused operators"}, {"Operator"}, {"Device items"}}},
                  .title = analysis.run()->labels().ofName(node.name),
                  .note = {}};
    if (owner)
        map.columns[Layers].cards.push_back(nodeCard(analysis, owner));
    FusionMap::Column &items = map.columns[owner ? Items : Layers];
    items.title = "Device items";
    IdVector<NodeId, bool> inside(profile.calls.nodes.size());
    for (const NodeId id : profile.calls.nodes.ids()) {
        const Node &candidate = profile.calls.nodes[id];
        inside[id] = id == chosen || (candidate.parent && inside[candidate.parent]);
        if (!inside[id] || candidate.kind != NodeKind::DeviceItem)
            continue;
        if (owner)
            map.columns[Layers].links.push_back(
                {.left = 0, .right = items.cards.size(), .evidence = Evidence::Recorded});
        items.cards.push_back(nodeCard(analysis, id));
    }
    putCostliestFirst(items.cards, map.columns[Layers].links);

    const auto fused = analysis.format().fusedOperators(profile.strings[node.name]);
    for (const std::string &name : fused.value_or(Names())) {
        map.columns[Origins].links.push_back(
            {.left = map.columns[Origins].cards.size(), .right = 0, .evidence = Evidence::ReadFromName});
        map.columns[Origins].cards.push_back({.subject = std::nullopt, .title = name});
    }
    if (fused)
        map.note = "The fused operators are read from the kernel's name, which keeps neither their order nor repeats.";
    else if (profile.calls.items.empty() && profile.network.layers.empty() && !analysis.format().namesShowFusion())
        map.note = fmt::format("This {} run records neither fusion nor device work.", profile.info.formatTitle);
    else if (items.cards.empty())
        map.note = "It launched nothing on a device, and its name shows no fusion.";
    return map;
}

/// The first node, where the run has no costs to compare.
NodeId costliestOf(const Analysis &analysis, const std::vector<NodeId> &nodes)
{
    const NodeKind kind = analysis.profile().calls.nodes[nodes.front()].kind;
    const Column *cost = analysis.nodeCosts().find(costColumnOf(kind, analysis.metric()));
    if (!cost)
        return nodes.front();
    return std::ranges::max(nodes, {}, [cost](NodeId node) { return cost->number(node.index()); });
}

/// A card has no room for a heading, so the note begins with one. `cost` is that of the layers or the operator.
FusionMap withCostNamed(FusionMap map, const Analysis &analysis, const Column *cost)
{
    if (!cost)
        return map;
    const bool itemsDiffer = !analysis.metric().ofItems && analysis.offers(tables::deviceItems);
    const std::string heading =
        fmt::format("Costs: {}{}.", inSentence(cost->spec.label), itemsDiffer ? ", but for items their length" : "");
    map.note = joinNonEmpty({heading, map.note}, " ");
    return map;
}

FusionMap mapAroundCostliest(const Analysis &analysis, const std::vector<NodeId> &nodes)
{
    return withCostNamed(mapOfNode(analysis, costliestOf(analysis, nodes)), analysis,
                         analysis.nodeCosts().find(analysis.metric().inclusive));
}

FusionMap mapOfGroup(const Analysis &analysis, GroupId group)
{
    return withCostNamed(GroupDrawer(analysis).draw(analysis.profile().network.groups[group]), analysis,
                         rankColumn(analysis, analysis.layerCosts()));
}

bool isCompiled(const Profile &profile, LayerId layer)
{
    return layer && profile.costModel.layersAreModules() && !profile.network.layers[layer].isModule();
}

/// That of its costliest layer; in a trace whose layers are only modules, that of its costliest operator or kernel.
std::optional<FusionMap> mapOfBlock(const Analysis &analysis, std::vector<LayerId> layers, std::vector<NodeId> nodes)
{
    const Profile &profile = analysis.profile();
    std::erase_if(layers, [&](LayerId layer) { return profile.network.layers[layer].isModule(); });
    std::erase_if(nodes, [&](NodeId node) { return profile.calls.nodes[node].kind == NodeKind::Layer; });
    const auto isItem = [&](NodeId node) { return profile.calls.nodes[node].kind == NodeKind::DeviceItem; };
    const Column *cost = rankColumn(analysis, analysis.layerCosts());
    FusionMap map;
    if (!layers.empty() && cost) {
        const LayerId costliest =
            std::ranges::max(layers, {}, [cost](LayerId layer) { return cost->number(layer.index()); });
        map = mapOfGroup(analysis, profile.network.layers[costliest].group);
        map.note = "This is the block's costliest layer. " + map.note;
    } else if (!nodes.empty()) {
        if (std::ranges::any_of(nodes, isItem))
            std::erase_if(nodes, std::not_fn(isItem));
        // One outside all modules, as in the backward pass, also runs for other blocks.
        const auto isInModule = [&](NodeId node) { return bool(profile.calls.nodes[node].layer); };
        if (std::ranges::any_of(nodes, isInModule))
            std::erase_if(nodes, std::not_fn(isInModule));
        map = mapAroundCostliest(analysis, nodes);
        map.note = "This runs in the block. Its figures are for all its calls from one place. " + map.note;
    } else {
        return std::nullopt;
    }

    return map;
}

FusionMap emptyMap(std::string why)
{
    return {.columns = {}, .title = {}, .note = std::move(why)};
}

} // namespace

std::string FusionMap::Card::costText() const
{
    switch (remark) {
    case Remark::Estimated:
        return "estimated";
    case Remark::Unmeasured:
        return "not measured";
    case Remark::InSubgraph:
        return "own cost unknown";
    case Remark::Absent:
        return std::string(absentMark);
    case Remark::Shared:
    case Remark::None:
        break;
    }
    if (!cost)
        return {};
    if (remark == Remark::Shared)
        return formatQuantity(cost, unit) + " shared";
    return formatAmount(cost, unit);
}

FusionMap::Card layerCard(const Analysis &analysis, LayerId id)
{
    const Layer &layer = analysis.profile().network.layers[id];
    const Table &costs = analysis.layerCosts();
    Card card{.subject = Ref(analysis.profile().id, id),
              .title = analysis.run()->labels().ofLayer(id),
              .subtitle = dotted({layer.inserted ? "inserted" : "", layer.type, layer.precisionText()}),
              .type = layer.type,
              .bars = coreBars(costs, id.index())};
    if (!layer.inputs.empty())
        card.shapes.input = layer.inputs.front().shapeText();
    if (!layer.outputs.empty())
        card.shapes.output = layer.outputs.front().shapeText();
    setCost(card, rankColumn(analysis, costs), id.index());
    if (layer.unmeasured)
        markUnmeasured(card);
    else if (layer.inserted)
        card.look = Card::Look::Inserted;
    return card;
}

FusionMap::Card originCard(const Profile &profile, OriginId id)
{
    const Origin &origin = profile.network.origins[id];
    Names parts;
    if (origin.uid)
        parts.push_back(fmt::format("uid {}", *origin.uid));
    else if (origin.index)
        parts.push_back(fmt::format("node {}", *origin.index));
    if (!origin.module.empty())
        parts = {origin.name};
    parts.push_back(origin.type);
    if (origin.compilation && origin.position)
        parts.push_back(fmt::format("{}:{}", afterLast(origin.position->file, "/"), origin.position->line));
    if (origin.layers.empty())
        parts.emplace_back(nameOf(origin.fate));
    return {.subject = Ref(profile.id, id),
            .title = labelOfOrigin(origin),
            .subtitle = dotted(std::move(parts)),
            .shapes = origin.shapes};
}

FusionMap fusionMapOf(const Analysis &analysis, const Highlight &selected)
{
    const Profile &profile = analysis.profile();
    const std::vector<LayerId> layers = selected.layers();
    const std::vector<NodeId> nodes = selected.nodes();
    if (!selected.isEmpty()) {
        if (const OriginId origin = selected.chosen().front().origin())
            return mapOfGroup(analysis, profile.network.origins[origin].group);
        if (selected.chosen().front().block())
            return mapOfBlock(analysis, layers, nodes).value_or(emptyMap("Nothing in this block has a map."));
    }
    const bool aroundNode = !nodes.empty() && profile.calls.nodes[nodes.front()].kind != NodeKind::Layer &&
                            (layers.empty() || profile.costModel.layersAreModules());
    if (aroundNode) {
        const LayerId layer = profile.calls.nodes[costliestOf(analysis, nodes)].layer;
        if (isCompiled(profile, layer))
            return mapOfGroup(analysis, profile.network.layers[layer].group);
        FusionMap map = mapAroundCostliest(analysis, nodes);
        if (selected.hasChosen(Ref::Kind::Shapes))
            map.note = "These are its calls of all shapes. " + map.note;
        return map;
    }
    if (!layers.empty())
        return mapOfGroup(analysis, profile.network.layers[layers.front()].group);
    if (!selected.isEmpty())
        return emptyMap("An annotation or a step has no map. Select a layer, an operator or a kernel.");
    if (profile.network.layers.empty())
        return emptyMap("Select an operator or a kernel to see what it launched, and what was fused into it.");
    return emptyMap("Select a layer to see which of your own layers went into it.");
}

} // namespace layerscope
