#include "core/readers/pytorch/backward.h"

#include "core/readers/pytorch/names.h"
#include "core/support/containers.h"
#include <map>

namespace layerscope::pytorch {
namespace {

/// For each operator call, the evaluation that it is or lies in.
IdVector<OperatorCallId, OperatorCallId> enclosingEvaluations(const Profile &profile)
{
    IdVector<StringId, bool> isEvaluation;
    for (const StringId name : profile.strings.ids())
        isEvaluation.push_back(isBackwardNode(profile.strings[name]));
    IdVector<OperatorCallId, OperatorCallId> enclosing(profile.calls.operators.size());
    for (const OperatorCallId call : enclosing.ids()) {
        if (isEvaluation[profile.calls.operators[call.index()].name])
            enclosing[call] = call;
        else if (const OperatorCallId parent = profile.calls.nesting.operatorParents[call])
            enclosing[call] = enclosing[parent];
    }
    return enclosing;
}

Recording::Moment startOf(const Events &events, EventId event)
{
    return {.track = events.track[event], .time = events.start[event]};
}

/// Operators carry the number of the next autograd node until one of them creates it, so the last one is its maker.
std::vector<Recording::Link> linksBySequenceNumber(const SequenceNumbers &numbers, const Profile &profile)
{
    const Events &events = profile.timeline.events;
    std::vector<std::pair<EventId, uint32_t>> numbered(numbers.begin(), numbers.end());
    std::ranges::stable_sort(numbered, {}, [&](const auto &entry) {
        return std::pair(events.start[entry.first], -events.duration[entry.first]);
    });
    std::vector<Recording::Link> links;
    std::unordered_map<uint32_t, EventId> makers;
    for (const auto &[event, number] : numbered) {
        const std::string_view name = profile.strings[events.name[event]];
        if (!isBackwardNode(name)) {
            if (!contains(name, "Backward"))
                makers[number] = event;
        } else if (const auto maker = lookUp(makers, number)) {
            links.push_back({.from = startOf(events, *maker), .to = startOf(events, event)});
        }
    }
    return links;
}

} // namespace

ForwardCalls linkEvaluations(const Recording &recording, const Profile &profile, HostCalls &host)
{
    if (profile.calls.layers.empty() || !hasNameWith(profile, evaluationMark))
        return {};
    const std::vector<Recording::Link> bySequence = linksBySequenceNumber(recording.sequenceNumbers, profile);
    const auto &links = recording.backwardLinks.empty() ? bySequence : recording.backwardLinks;
    if (links.empty())
        return {};
    const IdVector<OperatorCallId, OperatorCallId> evaluations = enclosingEvaluations(profile);
    ForwardCalls forwardCalls;
    for (const auto &[forward, backward] : links) {
        if (!forward || !backward)
            continue;
        const LayerCallId layer = host.layerCallAt(*forward);
        const OperatorCallId inner = host.operatorCallAt(*backward);
        // Several links may end in one evaluation, whose cost counts once.
        if (layer && inner && evaluations[inner])
            forwardCalls.try_emplace(evaluations[inner], layer);
    }
    return forwardCalls;
}

std::vector<Flow> backwardFlows(const std::vector<Recording::Link> &recorded, const SequenceNumbers &numbers,
                                const Profile &profile)
{
    const std::vector<Recording::Link> bySequence = linksBySequenceNumber(numbers, profile);
    const std::vector<Recording::Link> &links = recorded.empty() ? bySequence : recorded;
    // Each end of a link is the start of an operator. Of several that start together, the innermost comes last.
    std::map<Recording::Moment, EventId> operators;
    for (const auto &[forward, backward] : links) {
        if (forward && backward)
            operators.insert({{*forward, {}}, {*backward, {}}});
    }
    for (const OperatorCall &call : profile.calls.operators) {
        if (EventId *wanted = pointerTo(operators, startOf(profile.timeline.events, call.event)))
            *wanted = call.event;
    }
    std::vector<Flow> flows;
    for (const auto &[forward, backward] : links) {
        if (forward && backward && operators[*forward] && operators[*backward])
            flows.push_back({.from = operators[*forward], .to = operators[*backward]});
    }
    return flows;
}

std::vector<Nanos> backwardTimes(const ForwardCalls &forwardCalls, const Profile &profile, HostCalls &host)
{
    if (forwardCalls.empty())
        return {};
    const CallTree &calls = profile.calls;
    const Events &events = profile.timeline.events;
    const auto costOf = [&](const auto &call) {
        return calls.items.empty() ? events.duration[call.event] : call.deviceTotal;
    };
    const IdVector<OperatorCallId, OperatorCallId> evaluations = enclosingEvaluations(profile);

    std::unordered_map<OperatorCallId, Nanos> notOwn;
    for (const OperatorCallId call : evaluations.ids()) {
        const OperatorCallId parent = calls.nesting.operatorParents[call];
        if (evaluations[call] == call && parent && evaluations[parent])
            addTime(notOwn[evaluations[parent]], costOf(calls.operators[call.index()]));
    }
    IdVector<LayerCallId, OperatorCallId> evaluationAround(calls.layers.size());
    for (const LayerCallId id : evaluationAround.ids()) {
        const LayerCall &call = calls.layers[id.index()];
        if (const OperatorCallId inner = host.operatorCallAt(startOf(events, call.event)))
            evaluationAround[id] = evaluations[inner];
        const LayerCallId parent = calls.nesting.layerParents[id];
        const bool isOutermost = !parent || evaluationAround[parent] != evaluationAround[id];
        if (evaluationAround[id] && isOutermost && profile.network.layers[call.layer].isModule())
            addTime(notOwn[evaluationAround[id]], costOf(call));
    }

    std::vector<Nanos> times(calls.layers.size());
    for (const auto &[evaluation, forward] : forwardCalls) {
        const Nanos own = costOf(calls.operators[evaluation.index()]) - lookUp(notOwn, evaluation).value_or(0);
        addTime(times[forward.index()], std::max<Nanos>(0, own));
    }
    return times;
}

} // namespace layerscope::pytorch
