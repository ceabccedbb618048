#include "core/readers/paddle/steps.h"

#include "core/analysis/analysis.h"
#include "core/analysis/statistics.h"
#include "core/analysis/tables/steptables.h"
#include "core/readers/paddle/tables.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <unordered_set>

namespace layerscope::paddle {

namespace {

constexpr std::array stageCategories = {Category::Dataloader, Category::Forward, Category::Backward,
                                        Category::Optimization};
constexpr std::array stageNames = {"Dataloader", "Forward", "Backward", "Optimization", "Other"};
constexpr std::array stageSpecs = {col::dataloader, col::forward, col::backward, col::optimization, col::other};
constexpr uint8_t otherStage = 4;

struct StepFigures {
    std::vector<std::pair<EventId, uint8_t>> stageEvents;
    std::array<Spans, 5> kernels;
    Spans communication;
    Spans computation;
};

struct Membership {
    uint32_t step = UINT32_MAX;
    uint8_t stage = otherStage;
    bool communicates = false;
    bool isUnderCommunication = false;
};

bool namesCommunication(std::string_view name)
{
    const std::string lower = lowerCase(name);
    return containsAny(lower, {"allreduce", "all_reduce", "broadcast", "rpc"}) && !contains(lower, "broadcast_tensors");
}

/// The same index as the profile's steps.
std::vector<StepFigures> figuresOf(const Profile &profile, const Recording &recording)
{
    const Events &events = profile.timeline.events;
    std::vector<StepFigures> steps(profile.timeline.steps.size());
    IdVector<EventId, Membership> members(events.size());
    std::unordered_set<TrackId> tracksWithSteps;
    for (uint32_t i = 0; i < steps.size(); ++i) {
        members[profile.timeline.steps[i].event].step = i;
        tracksWithSteps.insert(events.track[profile.timeline.steps[i].event]);
    }
    IdVector<StringId, std::pair<bool, bool>> names;
    for (const StringId name : profile.strings.ids())
        names.emplace_back(namesCommunication(profile.strings[name]),
                           containsAny(lowerCase(profile.strings[name]), {"nccl", "xccl"}));
    const auto isWithin = [&](EventId inner, EventId outer) {
        return events.start[inner] >= events.start[outer] && events.end(inner) <= events.end(outer);
    };

    // The threads with steps go first, since their guests need the stage events.
    std::vector<EventId> order = recording.hostOrder;
    std::ranges::stable_partition(order, [&](EventId event) { return tracksWithSteps.contains(events.track[event]); });
    for (const EventId event : order) {
        const EventId parent = recording.parent[event];
        const Category category = recording.category[event];
        Membership &member = members[event];
        if (parent && category != Category::ProfileStep) {
            member = members[parent];
            const auto stage =
                static_cast<uint8_t>(std::ranges::find(stageCategories, category) - stageCategories.begin());
            if (recording.category[parent] == Category::ProfileStep && stage != otherStage)
                steps[member.step].stageEvents.emplace_back(event, member.stage = stage);
        } else if (const auto step = tracksWithSteps.contains(events.track[event])
                                         ? std::nullopt
                                         : stepAt(profile, events.start[event]);
                   step && isWithin(event, profile.timeline.steps[*step].event)) {
            member.step = static_cast<uint32_t>(*step);
            for (const auto &[stageEvent, stage] : steps[*step].stageEvents)
                member.stage = isWithin(event, stageEvent) ? stage : member.stage;
        }
        member.communicates =
            category == Category::Communication || (category == Category::Operator && names[events.name[event]].first);
        member.isUnderCommunication |= member.communicates;
        if (member.communicates && member.step < steps.size())
            steps[member.step].communication.push_back(events.span(event));
    }
    for (const ItemCall &item : profile.calls.items) {
        const EventId owner = item.launch ? recording.parent[item.launch] : EventId();
        if (!owner || members[owner].step >= steps.size() || events.role[item.event] != Role::Kernel)
            continue;
        StepFigures &step = steps[members[owner].step];
        const bool isCollective = names[events.name[item.event]].second;
        step.kernels[members[owner].stage].push_back(events.span(item.event));
        if (isCollective || members[owner].isUnderCommunication)
            step.communication.push_back(events.span(item.event));
        if (!isCollective && !members[owner].communicates)
            step.computation.push_back(events.span(item.event));
    }
    return steps;
}

std::array<Nanos, 5> stageTimes(const Profile &profile, size_t step, const StepFigures &figures)
{
    std::array<Nanos, 5> times = {};
    Nanos inStages = 0;
    for (const auto &[event, stage] : figures.stageEvents) {
        addTime(times[stage], profile.timeline.events.duration[event]);
        addTime(inStages, profile.timeline.events.duration[event]);
    }
    times[otherStage] = profile.timeline.steps[step].span.length() - inStages;
    return times;
}

} // namespace

void addStepColumns(const Analysis &analysis, const Recording &recording, Table &steps)
{
    const Profile &profile = analysis.profile();
    const std::vector<StepFigures> figures = figuresOf(profile, recording);
    TableBuilder builder;
    for (size_t i = 0; i < figures.size(); ++i) {
        if (!analysis.showsStep(i))
            continue;
        builder.addRow();
        const std::array<Nanos, 5> times = stageTimes(profile, i, figures[i]);
        Spans kernels;
        for (size_t stage = 0; stage < times.size(); ++stage) {
            builder.set(stageSpecs[stage], toMicros(times[stage]));
            appendAll(kernels, figures[i].kernels[stage]);
        }
        const Spans communication = merged(figures[i].communication);
        const Spans computation = merged(figures[i].computation);
        builder.set(col::kernelBusy, onDevice(profile, lengthOf(merged(kernels))))
            .set(col::communication, onDevice(profile, lengthOf(communication)));
        builder.set(col::computation, onDevice(profile, lengthOf(computation)))
            .set(col::overlap, onDevice(profile, overlapOf(communication, computation)));
    }
    steps.addAll(builder.finish());
}

Table stageRows(const Analysis &analysis, const Recording &recording)
{
    const Profile &profile = analysis.profile();
    const std::vector<StepFigures> figures = figuresOf(profile, recording);
    std::array<Tally, 5> tallies;
    std::array<Spans, 5> kernels;
    std::array<Refs, 5> subjects;
    for (size_t i = 0; i < figures.size(); ++i) {
        if (!analysis.showsStep(i))
            continue;
        for (const auto &[event, stage] : figures[i].stageEvents) {
            tallies[stage].add(profile.timeline.events.duration[event]);
            subjects[stage].emplace_back(profile.id, event);
        }
        tallies[otherStage].add(stageTimes(profile, i, figures[i])[otherStage]);
        for (size_t stage = 0; stage < kernels.size(); ++stage)
            appendAll(kernels[stage], figures[i].kernels[stage]);
    }
    TableBuilder builder;
    for (size_t stage = 0; stage < tallies.size(); ++stage) {
        const Tally &tally = tallies[stage];
        if (tally.count == 0)
            continue;
        builder.addRow(subjects[stage]).set(col::name, stageNames[stage]);
        setStageFigures(builder, tally);
        builder.set(col::kernelBusy, onDevice(profile, lengthOf(merged(kernels[stage]))));
    }
    Table table = builder.finish();
    table.rankedBy = col::stageTotal;
    return table;
}

} // namespace layerscope::paddle
