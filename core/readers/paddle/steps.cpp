#include "core/readers/paddle/steps.h"

#include "core/analysis/analysis.h"
#include "core/analysis/deviceactivity.h"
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
constexpr uint8_t otherStage = stageCategories.size();
template <class T>
using ByStage = std::array<T, stageNames.size()>;

struct StepFigures {
    /// The step's direct children that are stages, each with its stage.
    std::vector<std::pair<EventId, uint8_t>> stageEvents;
    ByStage<Spans> kernels;
    Spans communication;
    Spans computation;
};

constexpr uint32_t noStep = UINT32_MAX;

/// Where a host event stands.
struct Membership {
    uint32_t step = noStep;
    uint8_t stage = otherStage;
    bool communicates = false;
    bool isUnderCommunication = false;
};

bool namesCommunication(std::string_view name)
{
    const std::string lower = lowerCase(name);
    return containsAny(lower, {"allreduce", "all_reduce", "broadcast", "rpc"}) && !contains(lower, "broadcast_tensors");
}

/// `otherStage` for a category that is no stage.
uint8_t stageOf(Category category)
{
    return static_cast<uint8_t>(std::ranges::find(stageCategories, category) - stageCategories.begin());
}

class StepMeasurer
{
public:
    StepMeasurer(const Profile &profile, const Recording &recording)
        : m_profile(profile), m_recording(recording), m_events(profile.timeline.events), m_finder(profile),
          m_steps(profile.timeline.steps.size()), m_members(m_events.size())
    {
        for (uint32_t i = 0; i < m_steps.size(); ++i) {
            m_members[profile.timeline.steps[i].event].step = i;
            m_tracksWithSteps.insert(m_events.track[profile.timeline.steps[i].event]);
        }
        for (const StringId id : profile.strings.ids()) {
            const std::string_view name = profile.strings[id];
            m_names.push_back({.communicates = namesCommunication(name), .isCollective = isCollective(name)});
        }
    }

    /// In the order of the profile's steps.
    std::vector<StepFigures> measure()
    {
        // The threads with steps go first, since the events of other threads are placed by their stage events.
        std::vector<EventId> order = m_recording.hostOrder;
        std::ranges::stable_partition(order, [this](EventId event) { return isOnThreadWithSteps(event); });
        for (const EventId event : order)
            addHostEvent(event);
        for (const ItemCall &item : m_profile.calls.items) {
            if (m_events.role[item.event] == Role::Kernel)
                addKernel(item.event);
        }
        return std::move(m_steps);
    }

private:
    /// What a name says of an operator, and of a kernel.
    struct NameTraits {
        bool communicates;
        bool isCollective;
    };

    bool isOnThreadWithSteps(EventId event) const { return m_tracksWithSteps.contains(m_events.track[event]); }

    bool isWithin(EventId inner, EventId outer) const
    {
        return m_events.start[inner] >= m_events.start[outer] && m_events.end(inner) <= m_events.end(outer);
    }

    void addHostEvent(EventId event)
    {
        const EventId parent = m_recording.parent[event];
        const Category category = m_recording.category[event];
        if (parent && category != Category::ProfileStep)
            placeUnder(parent, event);
        else if (!isOnThreadWithSteps(event))
            placeByTime(event);

        Membership &member = m_members[event];
        member.communicates = category == Category::Communication ||
                              (category == Category::Operator && m_names[m_events.name[event]].communicates);
        if (!member.communicates)
            return;
        member.isUnderCommunication = true;
        if (member.step != noStep)
            m_steps[member.step].communication.push_back(m_events.span(event));
    }

    void placeUnder(EventId parent, EventId event)
    {
        Membership &member = m_members[event];
        member = m_members[parent];
        const uint8_t stage = stageOf(m_recording.category[event]);
        if (m_recording.category[parent] == Category::ProfileStep && stage != otherStage) {
            member.stage = stage;
            m_steps[member.step].stageEvents.emplace_back(event, stage);
        }
    }

    /// An outermost event of a thread without steps belongs to the step and the stage that it lies wholly within.
    void placeByTime(EventId event)
    {
        const auto step = m_finder.stepOf(event);
        if (!step || !isWithin(event, m_profile.timeline.steps[*step].event))
            return;
        m_members[event].step = static_cast<uint32_t>(*step);
        for (const auto &[stageEvent, stage] : m_steps[*step].stageEvents) {
            if (isWithin(event, stageEvent))
                m_members[event].stage = stage;
        }
    }

    void addKernel(EventId kernel)
    {
        const EventId ownerEvent = m_recording.ownerOfItem(kernel);
        if (!ownerEvent || m_members[ownerEvent].step == noStep)
            return;
        const Membership &owner = m_members[ownerEvent];
        StepFigures &step = m_steps[owner.step];
        const Span span = m_events.span(kernel);
        const bool isCollective = m_names[m_events.name[kernel]].isCollective;
        step.kernels[owner.stage].push_back(span);
        if (isCollective || owner.isUnderCommunication)
            step.communication.push_back(span);
        if (!isCollective && !owner.communicates)
            step.computation.push_back(span);
    }

    const Profile &m_profile;
    const Recording &m_recording;
    const Events &m_events;
    StepFinder m_finder;
    std::vector<StepFigures> m_steps;
    IdVector<EventId, Membership> m_members;
    std::unordered_set<TrackId> m_tracksWithSteps;
    IdVector<StringId, NameTraits> m_names;
};

ByStage<Nanos> stageTimes(const Profile &profile, size_t step, const StepFigures &figures)
{
    ByStage<Nanos> times = {};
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
    const std::vector<StepFigures> figures = StepMeasurer(profile, recording).measure();
    TableBuilder builder;
    for (size_t i = 0; i < figures.size(); ++i) {
        if (!analysis.showsStep(i))
            continue;
        builder.addRow();
        const ByStage<Nanos> times = stageTimes(profile, i, figures[i]);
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
    hideAbsentCommunication(steps);
}

Table stageRows(const Analysis &analysis, const Recording &recording)
{
    const Profile &profile = analysis.profile();
    const std::vector<StepFigures> figures = StepMeasurer(profile, recording).measure();
    ByStage<Tally> tallies;
    ByStage<Spans> kernels;
    ByStage<Refs> subjects;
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
