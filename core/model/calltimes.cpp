#include "core/model/calltimes.h"

#include "core/support/errors.h"

namespace layerscope {
namespace {

/// Rounded timestamps can make the children longer than their parent.
Nanos lessChildren(Nanos length, Nanos inChildren)
{
    return std::max<Nanos>(0, length - inChildren);
}

template <class Call>
void charge(Call &call, Nanos length)
{
    addTime(call.deviceSelf, length);
    addTime(call.deviceTotal, length);
}

// Both go backwards, so that a call is complete when it is added to its parent. Until a call is reached, its `hostSelf`
// gathers the time of its children, which spares a second list as long as the calls.

template <class Lengths>
void rollUp(std::vector<LayerCall> &calls, const CallNesting &nesting, const Lengths &lengths)
{
    for (size_t remaining = calls.size(); remaining > 0; --remaining) {
        const LayerCallId id(remaining - 1);
        LayerCall &call = calls[id.index()];
        const Nanos length = lengths.ofCall(call.event);
        call.hostSelf = lessChildren(length, call.hostSelf);
        call.cost = nesting.costsDeviceTime[id] ? call.deviceSelf : call.hostSelf;
        if (!nesting.layerParents[id])
            continue;
        LayerCall &parent = calls[nesting.layerParents[id].index()];
        addTime(parent.hostSelf, length);
        addTime(parent.deviceTotal, call.deviceTotal);
    }
}

template <class Lengths>
void rollUp(std::vector<OperatorCall> &calls, const CallNesting &nesting, const Lengths &lengths)
{
    for (size_t remaining = calls.size(); remaining > 0; --remaining) {
        const OperatorCallId id(remaining - 1);
        OperatorCall &call = calls[id.index()];
        const Nanos length = lengths.ofCall(call.event);
        const Nanos inChildren = call.hostSelf;
        call.hostSelf = lessChildren(length, inChildren);
        if (!nesting.operatorParents[id])
            continue;
        OperatorCall &parent = calls[nesting.operatorParents[id].index()];
        addTime(parent.deviceTotal, call.deviceTotal);
        addTime(parent.kernelTotal, call.kernelTotal);
        if (nesting.isPhase[id]) {
            addTime(parent.hostSelf, inChildren);
            addTime(parent.deviceSelf, call.deviceSelf);
        } else {
            addTime(parent.hostSelf, length);
        }
    }
}

template <class Lengths>
void addUp(const Profile &profile, const Lengths &lengths, std::vector<LayerCall> &layers,
           std::vector<OperatorCall> &operators)
{
    const CallNesting &nesting = profile.calls.nesting;
    LAYERSCOPE_ASSERT(layers.size() == nesting.layerParents.size() &&
                      operators.size() == nesting.operatorParents.size());
    for (const ItemCall &item : profile.calls.items) {
        const Nanos length = lengths.ofItem(item);
        if (item.layer)
            charge(layers[item.layer.index()], length);
        if (!item.owner)
            continue;
        OperatorCall &owner = operators[item.owner.index()];
        charge(owner, length);
        if (profile.timeline.events.role[item.event] == Role::Kernel)
            addTime(owner.kernelTotal, length);
    }
    rollUp(layers, nesting, lengths);
    rollUp(operators, nesting, lengths);
}

struct WholeLengths {
    const Events &events;

    Nanos ofCall(EventId event) const { return events.duration[event]; }
    Nanos ofItem(const ItemCall &item) const { return events.duration[item.event]; }
};

} // namespace

void workOutWholeTimes(Profile &profile)
{
    addUp(profile, WholeLengths{profile.timeline.events}, profile.calls.layers, profile.calls.operators);
}

void workOutTimes(const Profile &profile, const CountedLengths &lengths, std::vector<LayerCall> &layers,
                  std::vector<OperatorCall> &operators)
{
    for (LayerCall &call : layers)
        call = {.event = call.event, .layer = call.layer, .node = call.node};
    for (OperatorCall &call : operators)
        call = {.event = call.event, .name = call.name, .node = call.node, .shapes = call.shapes};
    addUp(profile, lengths, layers, operators);
}

} // namespace layerscope
