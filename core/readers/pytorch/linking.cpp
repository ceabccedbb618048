#include "core/readers/pytorch/linking.h"

#include "core/model/builders.h"
#include "core/readers/pytorch/names.h"
#include "core/readers/trace/nesting.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <unordered_set>

namespace layerscope::pytorch {

namespace {

constexpr uint32_t noCall = UINT32_MAX;

std::vector<EventId> eventsIn(const Events &events, Role one, Role other)
{
    std::vector<EventId> found;
    for (const EventId event : events.ids()) {
        if (events.role[event] == one || events.role[event] == other)
            found.push_back(event);
    }
    return found;
}

class Linker
{
public:
    Linker(Recording &recording, Profile &profile)
        : m_recording(recording), m_profile(profile), m_events(profile.events), m_parents(m_events.size()),
          m_operators(m_events, eventsIn(m_events, Role::Operator, Role::Annotation), m_parents,
                      Nesting::Rule::Contained, [&recording](EventId event) { return recording.key[event]; }),
          m_calls(m_events, eventsIn(m_events, Role::Call, Role::Call), m_parents),
          m_modules(m_events, eventsIn(m_events, Role::Layer, Role::Layer), m_parents),
          m_place(m_events.size(), noCall), m_nodes(profile)
    {}

    std::vector<SourceCharge> run(const Task &task)
    {
        for (const EventId call : m_calls.order()) {
            if (!m_parents[call])
                m_parents[call] = m_operators.innermostAt(m_events.track[call], m_events.start[call]);
        }
        addModules();
        task.check();
        addOperators();
        addRuntimeCalls();
        task.check();
        addItems();
        rollUp();
        addBackwardTime();
        return chargeSourceLines();
    }

private:
    /// What linking needs to know about an operator call; the same index as in the profile's list.
    struct Context {
        /// The nearest call that is an operator, itself included.
        uint32_t nearestOperator;
        EventId module;
    };

    OperatorCall &callOf(EventId event) { return m_profile.operatorCalls[m_place[event]]; }
    LayerCall &moduleCall(EventId event) { return m_profile.layerCalls[m_place[event]]; }
    EventId moduleAt(EventId event) { return m_modules.innermostAt(m_events.track[event], m_events.start[event]); }
    Nanos costOf(const OperatorCall &call) const
    {
        return m_profile.itemCalls.empty() ? m_events.duration[call.event] : call.deviceTotal;
    }

    static void takeOff(Nanos &self, Nanos child) { self = std::max<Nanos>(0, self - child); }

    void addModules()
    {
        std::vector<EventId> byStart = m_modules.order();
        std::ranges::stable_sort(byStart, {}, [&](EventId event) { return m_events.start[event]; });
        std::unordered_map<StringId, LayerId> layers;
        for (const EventId event : byStart) {
            const StringId name = m_events.name[event];
            LayerId &layer = layers[name];
            if (!layer)
                layer = m_profile.layers.add(
                    {.name = std::string(m_profile.strings[name]), .type = m_recording.moduleTypes[name]});
            const EventId parent = m_parents[event];
            const NodeId above = parent ? m_events.node[parent] : NodeId();
            const NodeId node = m_nodes.layer(above, layer);
            m_events.node[event] = node ? node : above;
            if (parent)
                takeOff(moduleCall(parent).hostSelf, m_events.duration[event]);
            m_place[event] = static_cast<uint32_t>(m_profile.layerCalls.size());
            m_profile.layerCalls.push_back(
                {.event = event, .layer = layer, .node = node, .hostSelf = m_events.duration[event]});
        }
    }

    /// Where something in `module` hangs, if `owner` is the call above it.
    NodeId nodeAbove(uint32_t owner, EventId module) const
    {
        const uint32_t above = owner == noCall ? noCall : m_contexts[owner].nearestOperator;
        if (above != noCall && m_contexts[above].module == module)
            return m_events.node[m_profile.operatorCalls[above].event];
        return module ? m_events.node[module] : NodeId();
    }

    void addOperators()
    {
        IdVector<EventId, uint8_t> childCount(m_events.size());
        for (const EventId parent : m_parents) {
            if (parent && childCount[parent] < 2)
                ++childCount[parent];
        }
        const StringId stepName = m_profile.strings.intern("ProfilerStep*");
        m_noShapes = m_profile.strings.intern("[]");
        std::vector<OperatorCall> &calls = m_profile.operatorCalls;
        calls.reserve(m_operators.order().size() + m_calls.order().size());
        m_contexts.reserve(m_operators.order().size());
        for (const EventId event : m_operators.order()) {
            const EventId parent = m_parents[event];
            const bool isAnnotation = m_events.role[event] == Role::Annotation;
            const bool isStep = isAnnotation && m_profile.strings[m_events.name[event]].starts_with("ProfilerStep#");
            const StringId name = isStep ? stepName : m_events.name[event];
            const uint32_t above = parent ? m_place[parent] : noCall;
            if (isStep)
                m_profile.steps.push_back(
                    {std::string(m_profile.strings[m_events.name[event]]), m_events.span(event), event});
            if (parent && childCount[parent] == 1 && calls[above].name == name) { // Folded into its parent.
                m_place[event] = above;
                m_events.node[event] = m_events.node[parent];
                continue;
            }
            if (parent)
                takeOff(calls[above].hostSelf, m_events.duration[event]);
            const auto place = m_place[event] = static_cast<uint32_t>(calls.size());
            const EventId module = moduleAt(event);
            NodeId node;
            if (!isAnnotation) {
                const NodeId under = nodeAbove(above, module);
                node = m_nodes.child(under, NodeKind::Operator, name);
                m_events.node[event] = node ? node : under;
            }
            m_contexts.push_back({!isAnnotation ? place : parent ? m_contexts[above].nearestOperator : noCall, module});
            const StringId shapes = m_recording.shapes[event];
            calls.push_back({event, name, node, shapes ? shapes : m_noShapes, m_events.duration[event]});
        }
        release(m_recording.shapes);
    }

    void addRuntimeCalls()
    {
        m_owners.reserve(m_calls.order().size());
        for (const EventId event : m_calls.order()) {
            const EventId parent = m_parents[event];
            if (parent)
                takeOff(callOf(parent).hostSelf, m_events.duration[event]);
            m_owners.push_back(!parent                               ? noCall
                               : m_events.role[parent] == Role::Call ? ownerOf(parent)
                                                                     : m_place[parent]);
            m_place[event] = static_cast<uint32_t>(m_profile.operatorCalls.size());
            m_profile.operatorCalls.push_back({event, m_events.name[event], {}, m_noShapes, m_events.duration[event]});
        }
    }

    uint32_t ownerOf(EventId call) const { return m_owners[m_place[call] - m_contexts.size()]; }

    void addItems()
    {
        Correlator correlator;
        size_t itemCount = 0;
        for (const EventId event : m_events.ids()) {
            itemCount += isDeviceItem(m_events.role[event]);
            if (m_events.role[event] == Role::Call && m_recording.key[event] != 0)
                correlator.addCall(m_recording.key[event], event);
        }
        m_profile.itemCalls.reserve(itemCount);
        for (const EventId item : m_events.ids()) {
            if (!isDeviceItem(m_events.role[item]))
                continue;
            const EventId call = correlator.callOf(m_recording.key[item]);
            const uint32_t owner = call ? ownerOf(call) : noCall;
            const EventId module = call ? moduleAt(call) : EventId();
            const Nanos length = m_events.duration[item];
            m_profile.itemCalls.push_back({item, call});
            m_events.node[item] = m_nodes.child(nodeAbove(owner, module), NodeKind::DeviceItem, m_events.name[item]);
            if (module)
                addTime(moduleCall(module).deviceSelf, length);
            if (owner != noCall) {
                addTime(m_profile.operatorCalls[owner].deviceSelf, length);
                addTime(m_profile.operatorCalls[owner].kernelTotal, m_events.role[item] == Role::Kernel ? length : 0);
            }
        }
        release(m_recording.key);
    }

    void rollUp()
    {
        for (size_t i = m_contexts.size(); i-- > 0;) {
            OperatorCall &call = m_profile.operatorCalls[i];
            addTime(call.deviceTotal, call.deviceSelf);
            if (const EventId parent = m_parents[call.event]) {
                addTime(callOf(parent).deviceTotal, call.deviceTotal);
                addTime(callOf(parent).kernelTotal, call.kernelTotal);
            }
        }
        for (size_t i = m_profile.layerCalls.size(); i-- > 0;) {
            LayerCall &call = m_profile.layerCalls[i];
            addTime(call.deviceTotal, call.deviceSelf);
            call.cost = m_profile.itemCalls.empty() ? call.hostSelf : call.deviceSelf;
            if (const EventId parent = m_parents[call.event])
                addTime(moduleCall(parent).deviceTotal, call.deviceTotal);
        }
    }

    /// For each operator call, the nearest one at or above it that passes the test on its name.
    template <class Test>
    std::vector<uint32_t> nearestNamed(Test test)
    {
        IdVector<StringId, bool> passes;
        for (const StringId name : m_profile.strings.ids())
            passes.push_back(test(m_profile.strings[name]));
        std::vector<uint32_t> nearest(m_contexts.size());
        for (uint32_t i = 0; i < nearest.size(); ++i) {
            const OperatorCall &call = m_profile.operatorCalls[i];
            nearest[i] = passes[call.name]       ? i
                         : m_parents[call.event] ? nearest[m_place[m_parents[call.event]]]
                                                 : noCall;
        }
        return nearest;
    }

    void addBackwardTime()
    {
        if (m_recording.backwardLinks.empty() || m_profile.layerCalls.empty())
            return;
        const std::vector<uint32_t> evaluations = nearestNamed(isBackwardNode);
        std::vector<Nanos> backward(m_profile.layerCalls.size());
        std::unordered_set<uint32_t> charged;
        for (const auto &[from, to] : m_recording.backwardLinks) {
            const EventId module = from && to ? m_modules.innermostAt(from->track, from->time) : EventId();
            const EventId inner = module ? m_operators.innermostAt(to->track, to->time) : EventId();
            const uint32_t evaluation = inner ? evaluations[m_place[inner]] : noCall;
            if (evaluation != noCall && charged.insert(evaluation).second)
                addTime(backward[m_place[module]], costOf(m_profile.operatorCalls[evaluation]));
        }
        m_profile.layerCallMeasures.push_back(
            {col::backward, [times = shared(std::move(backward))](size_t call) { return toMicros((*times)[call]); }});
    }

    StringId firstUserFrame(StringId stack)
    {
        for (const std::string_view frame : split(m_profile.strings[stack], ";")) {
            if (userFrame(trimmed(frame)))
                return m_profile.strings.intern(trimmed(frame));
        }
        return {};
    }

    std::vector<SourceCharge> chargeSourceLines()
    {
        std::vector<EventId> frames = eventsIn(m_events, Role::Frame, Role::Frame);
        const bool hasFrames = !frames.empty();
        if (!hasFrames && m_recording.callStacks.empty())
            return {};
        std::unordered_map<StringId, bool> isUsers;
        std::erase_if(frames, [&](EventId frame) {
            const auto [entry, isNew] = isUsers.try_emplace(m_events.name[frame]);
            if (isNew)
                entry->second = userFrame(m_profile.strings[entry->first]).has_value();
            return !entry->second;
        });
        Nesting userFrames(m_events, frames, m_parents);
        const std::vector<uint32_t> nearest =
            nearestNamed([](std::string_view name) { return contains(name, "::") || name.starts_with("triton_"); });
        std::vector<SourceCharge> charges;
        std::vector<bool> covered(nearest.size());
        for (uint32_t i = 0; i < nearest.size(); ++i) {
            const OperatorCall &call = m_profile.operatorCalls[i];
            const bool hasOneAbove = m_parents[call.event] && covered[m_place[m_parents[call.event]]];
            const bool counts = nearest[i] == i && m_events.role[call.event] == Role::Operator;
            covered[i] = hasOneAbove || counts;
            if (hasOneAbove || !counts)
                continue;
            const EventId frame = userFrames.innermostAt(m_events.track[call.event], m_events.start[call.event]);
            const StringId text = frame ? m_events.name[frame]
                                  : hasFrames
                                      ? StringId()
                                      : firstUserFrame(lookUp(m_recording.callStacks, call.event).value_or(StringId()));
            if (text)
                charges.push_back({call.event, text, costOf(call)});
        }
        return charges;
    }

    Recording &m_recording;
    Profile &m_profile;
    Events &m_events;
    Parents m_parents;
    Nesting m_operators;
    Nesting m_calls;
    Nesting m_modules;
    /// An event's index in the profile's operator or layer calls; for a folded one, its parent's.
    IdVector<EventId, uint32_t> m_place;
    std::vector<Context> m_contexts;
    std::vector<uint32_t> m_owners;
    NodeMerger m_nodes;
    StringId m_noShapes;
};

} // namespace

std::vector<SourceCharge> link(Recording &recording, Profile &profile, const Task &task)
{
    return Linker(recording, profile).run(task);
}

} // namespace layerscope::pytorch
