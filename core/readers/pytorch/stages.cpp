#include "core/readers/pytorch/stages.h"

#include "core/analysis/steps.h"
#include "core/readers/pytorch/names.h"
#include "core/support/containers.h"
#include "core/table/columns.h"

#include <array>

namespace layerscope::pytorch {

namespace {

enum Stage : uint8_t { Loading, Backward, Optimizer, StageCount };
// Nothing marks the backward pass as a whole, so the waits between its operators are not in it.
constexpr std::array<ColumnSpec, StageCount> stageSpecs = {
    col::dataloader, col::backward.labelled("Backward operators"), col::optimization};

std::optional<Stage> stageNamed(std::string_view name)
{
    if (name.starts_with("enumerate(DataLoader)"))
        return Loading;
    if (isBackwardNode(name))
        return Backward;
    if (isOptimizerStep(name))
        return Optimizer;
    return std::nullopt;
}

} // namespace

Table stagesOfSteps(const Profile &profile)
{
    IdVector<StringId, std::optional<Stage>> stageOf;
    for (const StringId name : profile.strings.ids())
        stageOf.push_back(stageNamed(profile.strings[name]));

    const Timeline &timeline = profile.timeline;
    std::vector<std::array<Spans, StageCount>> spans(timeline.steps.size());
    std::array<bool, StageCount> occurs = {};
    const StepFinder finder(profile);
    for (const OperatorCall &call : profile.calls.operators) {
        const std::optional<Stage> stage = stageOf[call.name];
        if (!stage || timeline.events.role[call.event] == Role::Replayed)
            continue;
        if (const auto step = finder.stepOf(call.event)) {
            spans[*step][*stage].push_back(timeline.events.span(call.event));
            occurs[*stage] = true;
        }
    }
    if (!hasElement(occurs, true))
        return {};

    TableBuilder builder;
    for (size_t step = 0; step < spans.size(); ++step) {
        builder.addRow();
        Spans inAnyStage;
        for (size_t stage = 0; stage < StageCount; ++stage) {
            appendAll(inAnyStage, spans[step][stage]);
            if (occurs[stage])
                builder.set(stageSpecs[stage], toMicros(lengthOf(merged(spans[step][stage]))));
        }
        const Nanos remainder = timeline.steps[step].span.length() - lengthOf(merged(inAnyStage));
        builder.set(col::other.labelled("Forward and all gaps"), toMicros(std::max<Nanos>(0, remainder)));
    }
    return builder.finish();
}

} // namespace layerscope::pytorch
