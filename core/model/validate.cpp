#include "core/model/validate.h"

#include "core/support/containers.h"

namespace layerscope {

namespace {

class Validator
{
public:
    explicit Validator(const Profile &profile)
        : m_profile(profile), m_network(profile.network), m_events(profile.timeline.events),
          m_nodes(profile.calls.nodes)
    {}

    Names run()
    {
        checkIds();
        if (m_broken.empty()) { // The other checks follow the ids.
            checkNetwork();
            checkNodes();
            checkTimes();
            checkCalls();
        }
        return std::move(m_broken);
    }

private:
    void require(bool isKept, std::string_view rule)
    {
        if (!isKept)
            appendUnique(m_broken, std::string(rule));
    }

    template <class IdType, class T>
    static bool hasAll(const IdVector<IdType, T> &list, const std::vector<IdType> &ids)
    {
        return std::ranges::all_of(ids, [&](IdType id) { return list.has(id); });
    }

    bool isString(StringId id) const { return id.index() < m_profile.strings.size(); }
    bool isEvent(EventId id) const { return m_events.start.has(id); }
    bool isNodeOrNone(NodeId id) const { return !id || m_nodes.has(id); }

    void checkIds()
    {
        checkNetworkIds();
        checkTimelineIds();
        for (const Node &node : m_nodes) {
            require(isNodeOrNone(node.parent) && isString(node.name) &&
                        (!node.layer || m_network.layers.has(node.layer)),
                    "a node's parent, name and layer exist");
        }
        for (const LayerCall &call : m_profile.calls.layers)
            require(isEvent(call.event) && m_network.layers.has(call.layer) && isNodeOrNone(call.node),
                    "a layer call's event, layer and node exist");
        for (const OperatorCall &call : m_profile.calls.operators)
            require(isEvent(call.event) && (!call.name || isString(call.name)) && isNodeOrNone(call.node),
                    "an operator call's event, name and node exist");
        for (const ItemCall &item : m_profile.calls.items)
            require(isEvent(item.event) && (!item.launch || isEvent(item.launch)) && !(item.launch && item.isEarlier),
                    "an item's event and launch exist");
    }

    void checkNetworkIds()
    {
        for (const Layer &layer : m_network.layers)
            require(hasAll(m_network.origins, layer.origins) && hasAll(m_network.origins, layer.estimatedOrigins) &&
                        m_network.groups.has(layer.group),
                    "a layer's origins and group exist");
        for (const Origin &origin : m_network.origins)
            require(hasAll(m_network.layers, origin.layers) && m_network.groups.has(origin.group),
                    "an origin's layers and group exist");
        const size_t vertexCount = m_network.graph.vertices.size();
        for (const Graph::Edge &edge : m_network.graph.edges)
            require(edge.from < vertexCount && edge.to < vertexCount, "an edge's vertices exist");
        for (const Graph::Vertex &vertex : m_network.graph.vertices) {
            if (const auto subject = vertex.subject)
                require(subject->run() == m_profile.id &&
                            (m_network.layers.has(subject->layer()) || isString(subject->name())),
                        "a vertex stands for a layer or operator of this run");
        }
    }

    void checkTimelineIds()
    {
        const Timeline &timeline = m_profile.timeline;
        for (const size_t size : {m_events.duration.size(), m_events.name.size(), m_events.track.size(),
                                  m_events.role.size(), m_events.node.size()})
            require(size == m_events.size(), "the events' columns have one length");
        require(hasAll(timeline.tracks, m_events.track), "an event's track exists");
        for (const StringId name : m_events.name)
            require(isString(name), "an event's name exists");
        for (const NodeId node : m_events.node)
            require(isNodeOrNone(node), "an event's node exists");
        for (const Track &track : timeline.tracks)
            require(timeline.axes.has(track.axis), "a track's axis exists");
        require(timeline.counters.empty() || !timeline.axes.empty(), "counters have an axis");
        for (const Flow &flow : timeline.flows)
            require(isEvent(flow.from) && isEvent(flow.to), "a flow's events exist");
        for (const Step &step : timeline.steps)
            require(!step.event || isEvent(step.event), "a step's event exists");
    }

    void checkNetwork()
    {
        size_t links = 0;
        for (const LayerId id : m_network.layers.ids()) {
            const Layer &layer = m_network.layers[id];
            links += layer.origins.size();
            require(layer.origins.empty() || layer.evidence != Evidence::Unknown,
                    "a layer says how its origins are known");
            for (const OriginId origin : layer.origins) {
                require(std::ranges::binary_search(m_network.origins[origin].layers, id),
                        "layers and origins list each other");
                require(m_network.origins[origin].group == layer.group, "a layer is in the group of its origins");
            }
        }
        size_t linksBack = 0;
        for (const Origin &origin : m_network.origins)
            linksBack += origin.layers.size();
        require(links == linksBack, "layers and origins list each other");
    }

    void checkNodes()
    {
        for (const NodeId id : m_nodes.ids()) {
            const Node &node = m_nodes[id];
            require(!node.parent || node.parent < id, "a node comes after its parent");
            require(node.kind <= NodeKind::DeviceItem, "only analysis makes groups and blocks");
            require(!node.parent || m_nodes[node.parent].kind != NodeKind::DeviceItem, "a device item has no children");
            if (node.kind == NodeKind::Layer)
                require(bool(node.layer), "a layer's node names its layer");
            else
                require(node.layer == (node.parent ? m_nodes[node.parent].layer : LayerId()),
                        "a node lies in its parent's layer");
        }
    }

    void checkTimes()
    {
        const Timeline &timeline = m_profile.timeline;
        for (const Nanos duration : m_events.duration)
            require(duration >= 0, "no event ends before it starts");
        require(std::ranges::is_sorted(timeline.steps, {}, [](const Step &step) { return step.span.start; }),
                "steps are in order of start");
        for (const Counter &counter : timeline.counters)
            require(std::ranges::is_sorted(counter.samples, {}, &Counter::Sample::time),
                    "samples are in order of time");
    }

    template <class Call>
    void checkHostCall(const Call &call)
    {
        require(call.hostSelf >= 0 && call.hostSelf <= m_events.duration[call.event],
                "host self time lies within the call's length");
        require(call.deviceSelf >= 0 && call.deviceSelf <= call.deviceTotal,
                "device self time lies within the device total");
    }

    void checkCalls()
    {
        const CallTree &calls = m_profile.calls;
        require(!m_profile.costModel.lacksCalls() || !calls.hasCalls(), "a run of averages or totals lists no calls");

        Nanos onDevice = 0;
        IdVector<EventId, bool> isListed(m_events.size());
        for (const ItemCall &item : calls.items) {
            require(isDeviceItem(m_events.role[item.event]), "an item is a kernel, copy, fill or NPU node");
            require(!isListed[item.event], "an item is listed once");
            isListed[item.event] = true;
            addTime(onDevice, m_events.duration[item.event]);
        }

        Nanos inLayers = 0;
        for (const LayerCall &call : calls.layers) {
            checkHostCall(call);
            require(call.cost == call.hostSelf || call.cost == call.deviceSelf,
                    "a layer costs its host or its device self time");
            addTime(inLayers, call.deviceSelf);
        }
        Nanos inOperators = 0;
        for (const OperatorCall &call : calls.operators) {
            checkHostCall(call);
            require(call.kernelTotal <= call.deviceTotal, "kernel time lies within the device total");
            if (call.name) // A phase's time is its operator's too.
                addTime(inOperators, call.deviceSelf);
        }
        require(inLayers <= onDevice && inOperators <= onDevice, "no device time is charged twice");
    }

    const Profile &m_profile;
    const Network &m_network;
    const Events &m_events;
    const IdVector<NodeId, Node> &m_nodes;
    Names m_broken;
};

} // namespace

Names validate(const Profile &profile)
{
    return Validator(profile).run();
}

} // namespace layerscope
