#include "core/readers/pytorch/landmarks.h"

#include "core/readers/pytorch/names.h"
#include "core/support/containers.h"

namespace layerscope::pytorch {
namespace {

enum class Meaning : uint8_t { Evaluation, Optimizer, NoBlock, Other };

Meaning meaningOf(std::string_view name)
{
    if (isBackwardNode(name))
        return Meaning::Evaluation;
    if (isOptimizerStep(name))
        return Meaning::Optimizer;
    if (startsWithAny(name, {"ProfilerStep", "nccl:", "gloo:", "## Call "}) || isServingStep(name) ||
        annotatedModule(name))
        return Meaning::NoBlock;
    return Meaning::Other;
}

} // namespace

Landmarks landmarksOf(const Profile &profile, const Attribution &attribution)
{
    const Events &events = profile.timeline.events;
    IdVector<StringId, Meaning> meanings;
    for (const StringId name : profile.strings.ids())
        meanings.push_back(meaningOf(profile.strings[name]));

    Landmarks landmarks{.calls = {}, .replayed = attribution.replayed};
    for (const OperatorCallId id : profile.calls.nesting.operatorParents.ids()) {
        const OperatorCall &call = profile.calls.operators[id.index()];
        const Role role = events.role[call.event];
        const Meaning meaning = meanings[call.name];
        if (role == Role::Replayed)
            continue;
        if (meaning == Meaning::Evaluation) {
            Landmark evaluation{.event = call.event, .kind = Landmark::Kind::Evaluation};
            if (const auto forward = lookUp(attribution.forwardCalls, id))
                evaluation.layer = profile.calls.layers[forward->index()].layer;
            landmarks.calls.push_back(evaluation);
        }
        // Early versions write annotations as operators.
        if (meaning == Meaning::Optimizer)
            landmarks.calls.push_back({.event = call.event, .kind = Landmark::Kind::Stage, .pass = Pass::Optimizer});
        if (meaning == Meaning::Optimizer || (meaning == Meaning::Other && role == Role::Annotation))
            landmarks.calls.push_back({.event = call.event, .kind = Landmark::Kind::Annotation});
    }
    return landmarks;
}

std::string adviceForBlocks(const Profile &profile, const Attribution &attribution)
{
    const auto &layers = profile.network.layers;
    Names advice;
    if (hasNameWith(profile, graphLaunchMark) && attribution.replayed.empty())
        advice.emplace_back(
            "A replayed graph hides its modules. Profile its capture too, with with_stack=True, and put "
            "that trace beside this one with “capture” in its name.");
    const bool isCompiled =
        hasNameWith(profile, "## Call CompiledFxGraph") || hasNameWith(profile, "Torch-Compiled Region");
    if (isCompiled && std::ranges::all_of(layers, &Layer::isModule))
        advice.emplace_back("To lead compiled kernels back to their modules, run with TORCH_TRACE=log "
                            "INDUCTOR_PROVENANCE=1 and put the trace in that folder.");
    if (advice.empty() && layers.empty())
        advice.emplace_back("To see your modules, record with with_stack=True, or mark each with "
                            "record_function(\"nn.Module: NAME (CLASS)\").");
    return join(advice, " ");
}

} // namespace layerscope::pytorch
