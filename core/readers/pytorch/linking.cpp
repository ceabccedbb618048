#include "core/readers/pytorch/linking.h"

#include "core/readers/pytorch/names.h"
#include "core/support/containers.h"

#include <unordered_set>

namespace layerscope::pytorch {

namespace {

template <Role... roles>
std::vector<EventId> eventsIn(const Events &events)
{
    std::vector<EventId> found;
    for (const EventId event : events.ids()) {
        if (((events.role[event] == roles) || ...))
            found.push_back(event);
    }
    return found;
}

/// A trace has three kinds of host slice, each of which nests on its own: modules, operators with the user's
/// annotations, and calls of the device's runtime. They are joined by time, and device items by their correlation.
class Linker
{
public:
    Linker(Recording &recording, Profile &profile)
        : m_recording(recording), m_profile(profile), m_events(profile.timeline.events), m_parents(m_events.size()),
          m_operators(m_events, eventsIn<Role::Operator, Role::Annotation>(m_events), m_parents,
                      Nesting::Rule::Contained, [&recording](EventId event) { return recording.key[event]; }),
          m_runtimeCalls(m_events, eventsIn<Role::Call>(m_events), m_parents),
          m_modules(m_events, eventsIn<Role::Layer>(m_events), m_parents), m_callIndex(m_events.size()),
          m_builder(profile)
    {}

    Attribution run(const Task &task)
    {
        putRuntimeCallsIntoOperators();
        addModules();
        task.check();
        addOperators();
        noteModulesWithinOperators();
        addRuntimeCalls();
        task.check();
        addItems();
        m_builder.finish();
        return {.sourceCharges = chargeSourceLines(m_recording, m_builder, m_parents, m_profile),
                .backwardTimes = backwardTimes()};
    }

private:
    /// Where an operator or annotation stands.
    struct Context {
        /// Itself; or for an annotation, the nearest operator around it.
        OperatorCallId nearestOperator;
        EventId module;
    };

    // These three give none when they are given none.
    OperatorCallId operatorCallOf(EventId event) const
    {
        if (!event)
            return {};
        return OperatorCallId(m_callIndex[event]);
    }

    LayerCallId layerCallOf(EventId module) const
    {
        if (!module)
            return {};
        return LayerCallId(m_callIndex[module]);
    }

    OperatorCallId nearestOperatorOf(OperatorCallId call) const
    {
        if (!call)
            return {};
        return m_contexts[call].nearestOperator;
    }

    template <class CallId>
    void remember(EventId event, CallId call)
    {
        m_callIndex[event] = static_cast<uint32_t>(call.index());
    }

    EventId moduleAround(EventId event) { return m_modules.innermostAt(m_events.track[event], m_events.start[event]); }

    void putRuntimeCallsIntoOperators()
    {
        for (const EventId call : m_runtimeCalls.order()) {
            if (!m_parents[call])
                m_parents[call] = m_operators.innermostAt(m_events.track[call], m_events.start[call]);
        }
    }

    void addModules()
    {
        using LayerCost = CallTreeBuilder::LayerCost;
        const bool hasDeviceItems = std::ranges::any_of(m_events.role, isDeviceItem);
        const LayerCost cost = hasDeviceItems ? LayerCost::DeviceTime : LayerCost::HostTime;
        // Layers come in order of execution, whichever thread ran them.
        std::vector<EventId> byStart = m_modules.order();
        std::ranges::stable_sort(byStart, {}, [&](EventId event) { return m_events.start[event]; });
        std::unordered_map<StringId, LayerId> layers;
        for (const EventId event : byStart) {
            const StringId name = m_events.name[event];
            LayerId &layer = layers[name];
            if (!layer)
                layer = m_profile.network.layers.add(
                    {.name = std::string(m_profile.strings[name]), .type = m_recording.moduleTypes[name]});
            remember(event, m_builder.addLayerCall(event, layer, layerCallOf(m_parents[event]), cost));
        }
    }

    /// What runs in `module`, inside the call `around`, hangs under whichever of the two is the inner.
    NodeId nodeAbove(OperatorCallId around, EventId module) const
    {
        const OperatorCallId nearest = nearestOperatorOf(around);
        if (nearest && m_contexts[nearest].module == module)
            return m_events.node[m_builder[nearest].event];
        if (module)
            return m_events.node[module];
        return {};
    }

    /// For each event: 0, 1, or 2 for more.
    IdVector<EventId, uint8_t> childCounts() const
    {
        IdVector<EventId, uint8_t> counts(m_events.size());
        for (const EventId parent : m_parents) {
            if (parent && counts[parent] < 2)
                ++counts[parent];
        }
        return counts;
    }

    bool isStep(EventId event) const
    {
        return m_events.role[event] == Role::Annotation &&
               m_profile.strings[m_events.name[event]].starts_with("ProfilerStep#");
    }

    void addOperators()
    {
        const IdVector<EventId, uint8_t> children = childCounts();
        const StringId anyStep = m_profile.strings.intern("ProfilerStep*");
        m_noShapes = m_profile.strings.intern("[]");
        m_builder.reserveOperatorCalls(m_operators.order().size() + m_runtimeCalls.order().size());
        m_contexts.reserve(m_operators.order().size());

        for (const EventId event : m_operators.order()) {
            StringId name = m_events.name[event];
            if (isStep(event)) {
                m_profile.timeline.steps.push_back(
                    {.name = std::string(m_profile.strings[name]), .span = m_events.span(event), .event = event});
                name = anyStep;
            }
            // An operator that only dispatches to another of its own name is one call, as in PyTorch's own table.
            const EventId parent = m_parents[event];
            if (parent && children[parent] == 1 && m_builder[operatorCallOf(parent)].name == name) {
                remember(event, operatorCallOf(parent));
                m_events.node[event] = m_events.node[parent];
            } else {
                addOperator(event, name);
            }
        }
        release(m_recording.shapes);
        if (m_profile.timeline.steps.empty())
            addServingSteps();
    }

    /// vLLM and SGLang mark each iteration with an annotation of their own. One inside another is a part of it.
    void addServingSteps()
    {
        std::vector<Step> &steps = m_profile.timeline.steps;
        for (const EventId event : m_operators.order()) {
            const std::string_view name = m_profile.strings[m_events.name[event]];
            if (m_events.role[event] != Role::Annotation || !startsWithAny(name, {"execute_", "step["}))
                continue;
            const bool isInLastStep = !steps.empty() && m_events.track[steps.back().event] == m_events.track[event] &&
                                      steps.back().span.contains(m_events.start[event]);
            if (!isInLastStep)
                steps.push_back({.name = std::string(name), .span = m_events.span(event), .event = event});
        }
    }

    void addOperator(EventId event, StringId name)
    {
        const OperatorCallId parent = operatorCallOf(m_parents[event]);
        const EventId module = moduleAround(event);
        // An annotation has a row in the tables, but no node: it would split the tree by step and by label.
        const bool isAnnotation = m_events.role[event] == Role::Annotation;
        NodeId node;
        if (!isAnnotation)
            node = m_builder.placeOperator(event, name, nodeAbove(parent, module));
        const StringId shapes = m_recording.shapes[event];
        const OperatorCallId call = m_builder.addOperatorCall(
            {.event = event, .name = name, .shapes = shapes ? shapes : m_noShapes, .parent = parent, .node = node});
        remember(event, call);

        Context context{.nearestOperator = call, .module = module};
        if (isAnnotation)
            context.nearestOperator = nearestOperatorOf(parent);
        m_contexts.push_back(context);
    }

    /// A custom autograd function calls modules, and so does a checkpoint that recomputes its activations.
    void noteModulesWithinOperators()
    {
        for (const EventId module : m_modules.order()) {
            const EventId inner = m_operators.innermostAt(m_events.track[module], m_events.start[module]);
            OperatorCallId around = nearestOperatorOf(operatorCallOf(inner));
            // One that starts together with the module counts as inside it.
            while (around && m_events.start[m_builder[around].event] >= m_events.start[module])
                around = nearestOperatorOf(m_builder.parentOf(around));
            if (around && m_contexts[around].module == m_parents[module])
                m_builder.noteLayerWithin(around, layerCallOf(module));
        }
    }

    void addRuntimeCalls()
    {
        m_owners.reserve(m_runtimeCalls.order().size());
        for (const EventId event : m_runtimeCalls.order()) {
            const EventId parent = m_parents[event];
            m_owners.push_back(ownerBelow(parent));
            remember(event, m_builder.addOperatorCall({.event = event,
                                                       .name = m_events.name[event],
                                                       .shapes = m_noShapes,
                                                       .parent = operatorCallOf(parent)}));
        }
    }

    /// A runtime call inside another, as when the runtime calls the driver, shares that one's owner.
    OperatorCallId ownerBelow(EventId parent) const
    {
        if (parent && m_events.role[parent] == Role::Call)
            return ownerOf(parent);
        return operatorCallOf(parent);
    }

    /// The runtime calls follow the operators in the profile's list.
    OperatorCallId ownerOf(EventId runtimeCall) const
    {
        return m_owners[operatorCallOf(runtimeCall).index() - m_contexts.size()];
    }

    void addItems()
    {
        Correlator correlator;
        for (const EventId event : m_events.ids()) {
            if (m_events.role[event] == Role::Call && m_recording.key[event] != 0)
                correlator.addCall(m_recording.key[event], event);
        }
        m_profile.calls.items.reserve(static_cast<size_t>(std::ranges::count_if(m_events.role, isDeviceItem)));
        for (const EventId item : m_events.ids()) {
            if (!isDeviceItem(m_events.role[item]))
                continue;
            const EventId launch = correlator.callOf(m_recording.key[item]);
            OperatorCallId owner;
            EventId module;
            if (launch) {
                owner = ownerOf(launch);
                module = moduleAround(launch);
            }
            m_builder.addItem({.event = item,
                               .launch = launch,
                               .owner = owner,
                               .layer = layerCallOf(module),
                               .isEarlier = correlator.precedesAllCalls(m_recording.key[item])});
            m_builder.placeItem(item, nodeAbove(owner, module));
        }
        release(m_recording.key);
    }

    /// For each operator call, the evaluation of an autograd node that it is or lies in.
    IdVector<OperatorCallId, OperatorCallId> enclosingEvaluations() const
    {
        IdVector<StringId, bool> isEvaluation;
        for (const StringId name : m_profile.strings.ids())
            isEvaluation.push_back(isBackwardNode(m_profile.strings[name]));
        IdVector<OperatorCallId, OperatorCallId> enclosing(m_contexts.size());
        for (const OperatorCallId call : enclosing.ids()) {
            if (isEvaluation[m_builder[call].name])
                enclosing[call] = call;
            else if (const OperatorCallId parent = m_builder.parentOf(call))
                enclosing[call] = enclosing[parent];
        }
        return enclosing;
    }

    /// A link leads from a moment in the forward pass, and so from a module, to a moment in the backward pass.
    std::vector<Nanos> backwardTimes()
    {
        if (m_recording.backwardLinks.empty() || m_profile.calls.layers.empty())
            return {};
        const IdVector<OperatorCallId, OperatorCallId> evaluations = enclosingEvaluations();
        std::vector<Nanos> times(m_profile.calls.layers.size());
        std::unordered_set<OperatorCallId> charged;
        for (const auto &[forward, backward] : m_recording.backwardLinks) {
            if (!forward || !backward)
                continue;
            const EventId module = m_modules.innermostAt(forward->track, forward->time);
            const EventId inner = m_operators.innermostAt(backward->track, backward->time);
            if (!module || !inner)
                continue;
            // Several links may end in one evaluation, whose cost counts once.
            const OperatorCallId evaluation = evaluations[operatorCallOf(inner)];
            if (!evaluation || charged.contains(evaluation))
                continue;
            charged.insert(evaluation);
            addTime(times[layerCallOf(module).index()], costOf(m_profile, m_builder[evaluation]));
        }
        return times;
    }

    Recording &m_recording;
    Profile &m_profile;
    Events &m_events;
    /// The three nestings share this, as no event is in two of them.
    Parents m_parents;
    Nesting m_operators;
    Nesting m_runtimeCalls;
    Nesting m_modules;
    /// A module's index among the layer calls, or another host event's among the operator calls.
    IdVector<EventId, uint32_t> m_callIndex;
    IdVector<OperatorCallId, Context> m_contexts;
    /// For each runtime call, the operator that is charged with what it launches.
    std::vector<OperatorCallId> m_owners;
    CallTreeBuilder m_builder;
    StringId m_noShapes;
};

} // namespace

Attribution link(Recording &recording, Profile &profile, const Task &task)
{
    return Linker(recording, profile).run(task);
}

} // namespace layerscope::pytorch
