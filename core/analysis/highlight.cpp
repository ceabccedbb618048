#include "core/analysis/highlight.h"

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

Highlight::Highlight(ProfilePtr profile, const Refs &refs)
    : m_profile(std::move(profile)), m_layers(m_profile->layers.size()), m_wholeLayers(m_layers.size()),
      m_origins(m_profile->origins.size()), m_nodes(m_profile->nodes.size()), m_litNodes(m_nodes.size())
{
    std::ranges::copy_if(refs, std::back_inserter(m_chosen), [&](Ref ref) { return ref.run() == m_profile->id; });
    for (const Ref ref : m_chosen)
        choose(ref);
    spread();
}

void Highlight::choose(Ref ref)
{
    const Profile &profile = *m_profile;
    switch (ref.kind()) {
    case Ref::Kind::Layer:
        m_wholeLayers[ref.layer()] = true;
        break;
    case Ref::Kind::Origin:
        m_origins[ref.origin()] = true;
        for (const LayerId layer : profile.origins[ref.origin()].layers)
            m_wholeLayers[layer] = true;
        break;
    case Ref::Kind::Operator:
        m_chosenOperators.insert(*m_operators.insert(ref.name()).first);
        break;
    case Ref::Kind::Item:
        m_chosenItems.insert(*m_items.insert(ref.name()).first);
        break;
    case Ref::Kind::Node:
        chooseNode(ref.node());
        m_litNodes[ref.node()] = true;
        if (profile.nodes[ref.node()].kind == NodeKind::Layer || profile.nodes[ref.node()].detail)
            m_wholeLayers[profile.nodes[ref.node()].layer] = true;
        break;
    case Ref::Kind::Event:
        m_events.insert(ref.event());
        if (const NodeId node = profile.events.node[ref.event()])
            chooseNode(node);
        else
            (isDeviceItem(profile.events.role[ref.event()]) ? m_items : m_operators)
                .insert(profile.events.name[ref.event()]);
        break;
    }
}

void Highlight::chooseNode(NodeId id)
{
    const Node &node = m_profile->nodes[id];
    m_nodes[id] = true;
    if (node.layer)
        m_layers[node.layer] = true;
    if (node.kind != NodeKind::Layer)
        (node.kind == NodeKind::Operator ? m_operators : m_items).insert(node.name);
}

void Highlight::spread()
{
    const Profile &profile = *m_profile;
    const bool chosenAsNodes = std::ranges::any_of(m_chosen, [](Ref ref) { return bool(ref.node()); });
    for (const NodeId id : profile.nodes.ids()) {
        const Node &node = profile.nodes[id];
        const bool inWholeLayer = node.layer && m_wholeLayers[node.layer];
        if (node.kind == NodeKind::Layer
                ? inWholeLayer && !chosenAsNodes
                : (node.kind == NodeKind::Operator ? m_chosenOperators : m_chosenItems).contains(node.name)) {
            chooseNode(id);
            m_litNodes[id] = true;
        } else if (inWholeLayer && node.kind != NodeKind::Layer) {
            (node.kind == NodeKind::Operator ? m_operators : m_items).insert(node.name);
            m_litNodes[id] = m_litNodes[id] || node.kind == NodeKind::DeviceItem;
        }
    }
    const bool chosenAsOrigins = std::ranges::any_of(m_chosen, [](Ref ref) { return bool(ref.origin()); });
    for (const LayerId id : profile.layers.ids()) {
        m_layers[id] = m_layers[id] || m_wholeLayers[id];
        for (size_t i = 0; m_layers[id] && !chosenAsOrigins && i < profile.layers[id].origins.size(); ++i)
            m_origins[profile.layers[id].origins[i]] = true;
    }
}

bool Highlight::covers(Ref ref) const
{
    if (m_chosen.empty() || ref.run() != m_profile->id)
        return false;
    switch (ref.kind()) {
    case Ref::Kind::Layer:
        return m_layers[ref.layer()];
    case Ref::Kind::Origin:
        return m_origins[ref.origin()];
    case Ref::Kind::Operator:
        return m_operators.contains(ref.name());
    case Ref::Kind::Item:
        return m_items.contains(ref.name());
    case Ref::Kind::Node:
        return m_nodes[ref.node()];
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
    const Profile &profile = *m_profile;
    IdVector<EventId, bool> lit(profile.events.size());
    IdVector<StringId, bool> names(profile.strings.size());
    for (const auto *chosen : {&m_chosenOperators, &m_chosenItems}) {
        for (const StringId name : *chosen)
            names[name] = true;
    }
    for (const EventId event : profile.events.ids()) {
        const NodeId node = profile.events.node[event];
        if (node ? m_litNodes[node] : profile.events.role[event] < Role::Other && names[profile.events.name[event]])
            lit[event] = true;
    }
    for (size_t i = 0; !m_chosenOperators.empty() && i < profile.operatorCalls.size(); ++i) {
        if (const OperatorCall &call = profile.operatorCalls[i]; call.name && names[call.name])
            lit[call.event] = true;
    }
    for (size_t i = 0; !profile.layerCalls.empty() && i < profile.operatorCalls.size(); ++i) {
        if (const OperatorCall &call = profile.operatorCalls[i]; call.node && m_litNodes[call.node])
            lit[call.event] = true; // A layer's call may be its operator's call too.
    }
    for (const EventId event : m_events) {
        lit[event] = true;
        for (const EventId related :
             profile.hooks.relatedEvents ? profile.hooks.relatedEvents(event) : std::vector<EventId>())
            lit[related] = true;
    }
    return lit;
}

} // namespace layerscope
