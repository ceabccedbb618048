#include "core/analysis/highlight.h"

#include "core/analysis/blocks/blockchoice.h"

#include <algorithm>

namespace layerscope {
namespace {

template <class IdType>
std::vector<IdType> marked(const IdVector<IdType, bool> &marks)
{
    std::vector<IdType> ids;
    for (const IdType id : marks.ids()) {
        if (marks[id])
            ids.push_back(id);
    }
    return ids;
}

} // namespace

Highlight::Highlight(const Analysis &analysis, const Refs &refs)
    : m_run(analysis.run()), m_layers(profile().network.layers.size()), m_origins(profile().network.origins.size()),
      m_nodes(profile().calls.nodes.size()), m_wholeLayers(m_layers.size()), m_litNodes(m_nodes.size())
{
    std::ranges::copy_if(refs, std::back_inserter(m_chosen), [&](Ref ref) { return ref.run() == profile().id; });
    for (const Ref ref : m_chosen)
        choose(ref);
    if (hasChosen(Ref::Kind::Block))
        chooseBlocks(analysis);
    spreadToNodes();
    spreadToOrigins();
}

bool Highlight::hasChosen(Ref::Kind kind) const
{
    return m_chosenKinds.contains(kind);
}

void Highlight::choose(Ref ref)
{
    m_chosenKinds.insert(ref.kind());
    switch (ref.kind()) {
    case Ref::Kind::Layer:
        m_wholeLayers[ref.layer()] = true;
        break;
    case Ref::Kind::Origin:
        m_origins[ref.origin()] = true;
        for (const LayerId layer : profile().network.origins[ref.origin()].layers)
            m_wholeLayers[layer] = true;
        break;
    case Ref::Kind::Operator:
        chooseName(NodeKind::Operator, ref.name());
        break;
    case Ref::Kind::Item:
        chooseName(NodeKind::DeviceItem, ref.name());
        break;
    case Ref::Kind::Node: {
        lightNode(ref.node());
        // A tactic has no events of its own, so it stands for its layer.
        const Node &node = profile().calls.nodes[ref.node()];
        if (node.kind == NodeKind::Layer || node.detail)
            m_wholeLayers[node.layer] = true;
        break;
    }
    case Ref::Kind::Event:
        chooseEvent(ref.event());
        break;
    case Ref::Kind::Shapes:
        chooseShapes(profile().calls.operators[ref.callWithShapes().index()]);
        break;
    case Ref::Kind::Block:
        break; // chooseBlocks() takes them all at once.
    }
}

void Highlight::chooseBlocks(const Analysis &analysis)
{
    std::vector<BlockId> chosen;
    for (const Ref ref : m_chosen) {
        if (ref.block())
            chosen.push_back(ref.block());
    }
    m_blocks = std::make_shared<BlockChoice>(analysis.sharedBlockMap(), chosen);
    for (const OriginId origin : m_blocks->origins())
        m_origins[origin] = true;
    if (!m_blocks->isOfTrace()) {
        for (const LayerId layer : m_blocks->layers())
            m_wholeLayers[layer] = true;
        return;
    }
    // A node's events need not all lie in the blocks, so none is lit as a whole.
    const IdVector<NodeId, Node> &nodes = profile().calls.nodes;
    for (const LayerId layer : m_blocks->layers())
        m_layers[layer] = true;
    for (const NodeId id : m_blocks->nodes(profile())) {
        m_nodes[id] = true;
        m_names.of(nodes[id].kind).insert(nodes[id].name);
    }
    for (const NodeId id : nodes.ids()) {
        if (nodes[id].kind == NodeKind::Layer && m_layers[nodes[id].layer])
            m_nodes[id] = true;
    }
}

void Highlight::chooseName(NodeKind kind, StringId name)
{
    m_names.of(kind).insert(name);
    m_chosenNames.of(kind).insert(name);
}

void Highlight::chooseShapes(const OperatorCall &call)
{
    m_chosenShapes.insert(pairKey(call.name, call.shapes));
    m_names.operators.insert(call.name);
    if (call.node)
        coverNode(call.node);
}

/// With the device items that they, or the calls inside them, launched.
void Highlight::markCallsWithShapes(IdVector<EventId, bool> &lit) const
{
    const CallTree &calls = profile().calls;
    IdVector<OperatorCallId, bool> isInside(calls.operators.size());
    for (const OperatorCallId id : isInside.ids()) {
        const OperatorCall &call = calls.operators[id.index()];
        const bool isChosen = m_chosenShapes.contains(pairKey(call.name, call.shapes));
        const OperatorCallId parent =
            calls.nesting.operatorParents.has(id) ? calls.nesting.operatorParents[id] : OperatorCallId();
        isInside[id] = isChosen || (parent && isInside[parent]);
        if (isChosen)
            lit[call.event] = true;
    }
    for (const ItemCall &item : calls.items) {
        if (item.owner && isInside[item.owner])
            lit[item.event] = true;
    }
}

void Highlight::chooseEvent(EventId event)
{
    const Events &events = profile().timeline.events;
    m_events.insert(event);
    if (const NodeId node = events.node[event])
        coverNode(node);
    else if (isDeviceItem(events.role[event]))
        m_names.items.insert(events.name[event]);
    else
        m_names.operators.insert(events.name[event]);
}

/// Covers the node, its rows in the tables, and the layer that it lies in.
void Highlight::coverNode(NodeId id)
{
    const Node &node = profile().calls.nodes[id];
    m_nodes[id] = true;
    if (node.layer)
        m_layers[node.layer] = true;
    if (node.kind != NodeKind::Layer)
        m_names.of(node.kind).insert(node.name);
}

void Highlight::lightNode(NodeId id)
{
    coverNode(id);
    m_litNodes[id] = true;
}

void Highlight::spreadToNodes()
{
    // A layer can stand at several places in the tree. Whoever picked one of those did not mean the others.
    const bool layersLightTheirNodes = !hasChosen(Ref::Kind::Node);
    for (const NodeId id : profile().calls.nodes.ids()) {
        const Node &node = profile().calls.nodes[id];
        const bool isInWholeLayer = node.layer && m_wholeLayers[node.layer];
        if (node.kind == NodeKind::Layer) {
            if (isInWholeLayer && layersLightTheirNodes)
                lightNode(id);
        } else if (m_chosenNames.of(node.kind).contains(node.name)) {
            lightNode(id);
        } else if (isInWholeLayer) {
            m_names.of(node.kind).insert(node.name);
            // On the timeline, a layer's slice already spans its operators, but not its device work.
            if (node.kind == NodeKind::DeviceItem)
                m_litNodes[id] = true;
        }
    }
}

void Highlight::spreadToOrigins()
{
    // Whoever picked an origin did not mean the others that were fused with it.
    const bool layersCoverTheirOrigins = !hasChosen(Ref::Kind::Origin);
    for (const LayerId id : m_layers.ids()) {
        if (m_wholeLayers[id])
            m_layers[id] = true;
        if (!m_layers[id] || !layersCoverTheirOrigins)
            continue;
        for (const OriginId origin : profile().network.layers[id].origins)
            m_origins[origin] = true;
    }
}

bool Highlight::covers(Ref ref) const
{
    if (m_chosen.empty() || ref.run() != profile().id)
        return false;
    switch (ref.kind()) {
    case Ref::Kind::Layer:
        return m_layers[ref.layer()];
    case Ref::Kind::Origin:
        return m_origins[ref.origin()];
    case Ref::Kind::Operator:
        return m_names.operators.contains(ref.name());
    case Ref::Kind::Item:
        return m_names.items.contains(ref.name());
    case Ref::Kind::Node:
        return m_nodes[ref.node()];
    case Ref::Kind::Block:
        return m_blocks && m_blocks->holds(ref.block());
    case Ref::Kind::Shapes: {
        // Whoever picked one set of shapes did not mean the operator's others.
        const OperatorCall &call = profile().calls.operators[ref.callWithShapes().index()];
        if (!m_chosenShapes.empty())
            return m_chosenShapes.contains(pairKey(call.name, call.shapes));
        return m_names.operators.contains(call.name);
    }
    case Ref::Kind::Event:
        break;
    }
    return m_events.contains(ref.event());
}

bool Highlight::coversAny(const Refs &refs) const
{
    return std::ranges::any_of(refs, [this](Ref ref) { return covers(ref); });
}

std::vector<LayerId> Highlight::layers() const
{
    return marked(m_layers);
}

std::vector<NodeId> Highlight::nodes() const
{
    return marked(m_nodes);
}

IdVector<EventId, bool> Highlight::occurrences() const
{
    if (m_chosen.empty())
        return {};
    const Events &events = profile().timeline.events;
    const CallTree &calls = profile().calls;
    const auto isChosenName = [this](StringId name) {
        return m_chosenNames.operators.contains(name) || m_chosenNames.items.contains(name);
    };

    IdVector<EventId, bool> lit(events.size());
    for (const EventId event : events.ids()) {
        if (const NodeId node = events.node[event])
            lit[event] = m_litNodes[node];
        else
            lit[event] = isExecution(events.role[event]) && isChosenName(events.name[event]);
    }

    // An operator call may have another name and node than its event: a layer's call can be its operator's call too.
    const bool hasChosenOperators = !m_chosenNames.operators.empty();
    const bool hasLayerCalls = !calls.layers.empty();
    if (hasChosenOperators || hasLayerCalls) {
        for (const OperatorCall &call : calls.operators) {
            const bool byName = hasChosenOperators && isChosenName(call.name);
            const bool byNode = hasLayerCalls && call.node && m_litNodes[call.node];
            if (byName || byNode)
                lit[call.event] = true;
        }
    }

    if (!m_chosenShapes.empty())
        markCallsWithShapes(lit);
    if (m_blocks && m_blocks->isOfTrace())
        m_blocks->markEvents(profile(), lit);
    for (const EventId event : m_events) {
        lit[event] = true;
        for (const EventId related : m_run->format->relatedEvents(event))
            lit[related] = true;
    }
    return lit;
}

} // namespace layerscope
