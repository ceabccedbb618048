#include "core/readers/pytorch/hostcalls.h"

#include "core/readers/pytorch/names.h"
#include "core/support/containers.h"
#include "core/support/parts.h"

namespace layerscope::pytorch {

namespace {

template <Role... roles>
std::vector<EventId> eventsIn(const Events &events)
{
    return idsWhere<EventId>(events.size(), [&](EventId event) { return ((events.role[event] == roles) || ...); });
}

Parents noParents(size_t count)
{
    Parents parents;
    reserveTouched(parents, count);
    parents.resize(count);
    return parents;
}

/// With annotations and with_stack both, each module call is there twice. The annotation has the better name.
void dropFramesOfAnnotatedModules(Recording &recording, Events &events)
{
    const auto isFrame = [&](EventId event) { return events.role[event] == Role::Layer; };
    if (std::ranges::all_of(recording.moduleCalls, isFrame))
        return;
    const auto typeOf = [&](EventId event) { return recording.modules.at(events.name[event]).type; };
    Parents parents(events.size());
    const Nesting modules(events, recording.moduleCalls, parents);
    for (const EventId event : modules.order()) {
        const EventId parent = parents[event];
        if (!isFrame(event) && parent && isFrame(parent) && typeOf(parent) == typeOf(event))
            events.role[parent] = Role::Frame;
    }
    std::erase_if(recording.moduleCalls, [&](EventId event) { return events.role[event] == Role::Frame; });
}

/// For each event: 0, 1, or 2 for more.
IdVector<EventId, uint8_t> childCounts(const Parents &parents)
{
    IdVector<EventId, uint8_t> counts(parents.size());
    for (const EventId parent : parents) {
        if (parent && counts[parent] < 2)
            ++counts[parent];
    }
    return counts;
}

/// vLLM and SGLang mark each iteration with an annotation of their own. One inside another is a part of it.
void addServingSteps(const Nesting &operators, Profile &profile)
{
    const Events &events = profile.timeline.events;
    std::vector<Step> &steps = profile.timeline.steps;
    for (const EventId event : operators.order()) {
        const std::string_view name = profile.strings[events.name[event]];
        if (events.role[event] != Role::Annotation || !isServingStep(name))
            continue;
        const bool isInLastStep = !steps.empty() && events.track[steps.back().event] == events.track[event] &&
                                  steps.back().span.contains(events.start[event]);
        if (!isInLastStep)
            steps.push_back({.name = std::string(name), .span = events.span(event), .event = event});
    }
}

} // namespace

HostCalls::HostCalls(Recording &recording, Profile &profile, SiteFinder &sites, const Task &task)
    : m_recording(recording), m_profile(profile), m_events(profile.timeline.events), m_builder(profile),
      m_layerIndex(profile.network, sites.log()), m_noShapes(profile.strings.intern("[]")),
      m_parents(noParents(m_events.size())),
      m_operators(m_events, eventsIn<Role::Operator, Role::Annotation>(m_events), m_parents, Nesting::Rule::Contained,
                  [&recording](EventId event) { return recording.key[event]; }),
      m_runtimeCalls(m_events, eventsIn<Role::Call>(m_events), m_parents)
{
    release(recording.key);
    reserveTouched(m_operatorCalls, m_events.size());
    m_operatorCalls.resize(m_events.size());
    const std::vector<EventId> &calls = m_runtimeCalls.order();
    forEachPart(calls.size(), [&](Part part) {
        Nesting::Cursors cursors;
        for (const EventId call : std::span(calls).subspan(part.begin, part.end - part.begin)) {
            if (!m_parents[call])
                m_parents[call] = m_operators.innermostAt(m_events.track[call], m_events.start[call], cursors);
        }
    });
    addLayers(sites.find(profile, m_operators, m_parents));
    task.check();
    addOperators();
    noteLayersWithinOperators();
    addRuntimeCalls();
    task.check();
}

void HostCalls::addLayers(const std::map<EventId, SiteRef> &sites)
{
    dropFramesOfAnnotatedModules(m_recording, m_events);
    std::vector<EventId> slices = std::move(m_recording.moduleCalls);
    for (const auto &[event, site] : sites)
        slices.push_back(event);
    if (slices.empty())
        return;
    if (!sites.empty())
        sortUnique(slices);
    m_layerParents.resize(m_events.size());
    m_layerCalls.resize(m_events.size());
    m_layers.emplace(m_events, slices, m_layerParents);

    using LayerCost = CallTreeBuilder::LayerCost;
    const bool hasDeviceItems = std::ranges::any_of(m_events.role, isDeviceItem);
    const LayerCost cost = hasDeviceItems ? LayerCost::DeviceTime : LayerCost::HostTime;
    std::unordered_map<StringId, LayerId> modules;
    const auto layerOf = [&](EventId event) {
        if (const SiteRef *site = pointerTo(sites, event))
            return m_layerIndex.of(*site);
        LayerId &module = modules[m_events.name[event]];
        if (!module)
            module = m_layerIndex.of(m_recording.modules.at(m_events.name[event]));
        return module;
    };
    // Layers come in order of execution, whichever thread ran them.
    std::vector<EventId> byStart = m_layers->order();
    const auto startOf = [this](EventId event) { return m_events.start[event]; };
    if (!std::ranges::is_sorted(byStart, {}, startOf))
        std::ranges::stable_sort(byStart, {}, startOf);
    m_builder.reserveLayerCalls(byStart.size());
    for (const EventId event : byStart)
        m_layerCalls[event] = m_builder.addLayerCall(event, layerOf(event), layerCallOf(m_layerParents[event]), cost);
}

[[gnu::flatten]] void HostCalls::addOperators()
{
    const IdVector<EventId, uint8_t> children = childCounts(m_parents);
    const StringId anyStep = m_profile.strings.intern("ProfilerStep*");
    m_builder.reserveOperatorCalls(m_operators.order().size() + m_runtimeCalls.order().size());
    reserveTouched(m_contexts, m_operators.order().size());

    for (const EventId event : m_operators.order()) {
        StringId name = m_events.name[event];
        if (m_events.role[event] == Role::Annotation && m_profile.strings[name].starts_with("ProfilerStep#")) {
            m_profile.timeline.steps.push_back(
                {.name = std::string(m_profile.strings[name]), .span = m_events.span(event), .event = event});
            name = anyStep;
        }
        // An operator that only dispatches to another of its own name is one call, as in PyTorch's own table.
        const EventId parent = m_parents[event];
        if (parent && children[parent] == 1 && m_builder[operatorCallOf(parent)].name == name) {
            m_operatorCalls[event] = operatorCallOf(parent);
            if (!m_events.node[event])
                m_events.node[event] = m_contexts[operatorCallOf(parent)].node;
        } else {
            addOperator(event, name);
        }
    }
    release(m_recording.shapes);
    if (m_profile.timeline.steps.empty())
        addServingSteps(m_operators, m_profile);
}

void HostCalls::addOperator(EventId event, StringId name)
{
    const OperatorCallId parent = operatorCallOf(m_parents[event]);
    Context context{
        .nearestOperator = nearestOperatorOf(parent), .layer = layerCallAround(event, m_layerCursors), .node = {}};
    // An annotation has a row in the tables, but no node: it would split the tree by step and by label.
    const bool isAnnotation = m_events.role[event] == Role::Annotation;
    NodeId node;
    if (!isAnnotation) {
        const NodeId ofCallSite = m_events.node[event];
        node = m_builder.placeOperator(event, name, nodeAbove(parent, context.layer));
        context.node = m_events.node[event];
        if (ofCallSite)
            m_events.node[event] = ofCallSite;
    }
    const StringId shapes = m_recording.shapes[event];
    m_operatorCalls[event] = m_builder.addOperatorCall(
        {.event = event, .name = name, .shapes = shapes ? shapes : m_noShapes, .parent = parent, .node = node});
    if (!isAnnotation)
        context.nearestOperator = m_operatorCalls[event];
    m_contexts.push_back(context);
}

/// A custom autograd function calls modules, and so does a checkpoint that recomputes its activations.
void HostCalls::noteLayersWithinOperators()
{
    if (!m_layers)
        return;
    for (const EventId layer : m_layers->order()) {
        const Nanos start = m_events.start[layer];
        OperatorCallId around = nearestOperatorOf(operatorCallAt({.track = m_events.track[layer], .time = start}));
        // One that starts together with the layer counts as inside it, unless it outlasts the layer.
        const auto isInside = [&](EventId call) {
            return m_events.start[call] >= start && m_events.end(call) <= m_events.end(layer);
        };
        while (around && isInside(m_builder[around].event))
            around = nearestOperatorOf(m_builder.parentOf(around));
        if (around && m_contexts[around].layer == layerCallOf(m_layerParents[layer]))
            m_builder.noteLayerWithin(around, layerCallOf(layer));
    }
}

void HostCalls::addRuntimeCalls()
{
    m_owners.reserve(m_runtimeCalls.order().size());
    for (const EventId event : m_runtimeCalls.order()) {
        // A runtime call inside another, as when the runtime calls the driver, shares that one's owner.
        const EventId parent = m_parents[event];
        const bool isNested = parent && m_events.role[parent] == Role::Call;
        m_owners.push_back(isNested ? ownerOf(parent) : operatorCallOf(parent));
        m_operatorCalls[event] = m_builder.addOperatorCall(
            {.event = event, .name = m_events.name[event], .shapes = m_noShapes, .parent = operatorCallOf(parent)});
    }
}

OperatorCallId HostCalls::ownerOf(EventId runtimeCall) const
{
    return m_owners[operatorCallOf(runtimeCall).index() - m_contexts.size()];
}

OperatorCallId HostCalls::nearestOperatorOf(OperatorCallId call) const
{
    return call ? m_contexts[call].nearestOperator : OperatorCallId();
}

OperatorCallId HostCalls::operatorIn(LayerCallId layer, OperatorCallId around) const
{
    const OperatorCallId nearest = nearestOperatorOf(around);
    if (nearest && m_contexts[nearest].layer == layer)
        return nearest;
    return {};
}

/// What runs in `layer`, inside the call `around`, hangs under whichever of the two is the inner.
NodeId HostCalls::nodeAbove(OperatorCallId around, LayerCallId layer) const
{
    if (const OperatorCallId inner = operatorIn(layer, around))
        return m_contexts[inner].node;
    if (layer)
        return m_events.node[m_profile.calls.layers[layer.index()].event];
    return {};
}

LayerCallId HostCalls::layerCallAt(Recording::Moment moment)
{
    return m_layers ? layerCallOf(m_layers->innermostAt(moment.track, moment.time)) : LayerCallId();
}

LayerCallId HostCalls::layerCallAround(EventId event, Nesting::Cursors &cursors) const
{
    if (!m_layers)
        return {};
    LayerCallId call = layerCallOf(m_layers->innermostAt(m_events.track[event], m_events.start[event], cursors));
    // An operator that starts together with a layer, but outlasts it, is around it.
    const auto isOutlasted = [&](EventId layer) {
        return m_events.start[layer] == m_events.start[event] && m_events.end(layer) < m_events.end(event);
    };
    while (call && m_events.role[event] != Role::Call && isOutlasted(m_profile.calls.layers[call.index()].event))
        call = m_profile.calls.nesting.layerParents[call];
    return call;
}

OperatorCallId HostCalls::operatorCallAt(Recording::Moment moment)
{
    return operatorCallOf(m_operators.innermostAt(moment.track, moment.time));
}

HostCalls::Surroundings HostCalls::around(EventId runtimeCall, Nesting::Cursors &cursors) const
{
    const OperatorCallId owner = ownerOf(runtimeCall);
    const LayerCallId layer = layerCallAround(runtimeCall, cursors);
    return {
        .owner = owner, .layer = layer, .operatorInLayer = operatorIn(layer, owner), .node = nodeAbove(owner, layer)};
}

HostCalls::Surroundings HostCalls::within(OperatorCallId call) const
{
    const LayerCallId layer = layerCallOf(call);
    return {.owner = call, .layer = layer, .operatorInLayer = operatorIn(layer, call), .node = nodeAbove(call, layer)};
}

std::vector<EventId> HostCalls::outerRuntimeCalls() const
{
    std::vector<EventId> calls = m_runtimeCalls.order();
    std::erase_if(calls,
                  [this](EventId call) { return m_parents[call] && m_events.role[m_parents[call]] == Role::Call; });
    return calls;
}

} // namespace layerscope::pytorch
