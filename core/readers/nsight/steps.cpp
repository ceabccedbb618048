#include "core/readers/nsight/steps.h"

#include <fmt/format.h>

namespace layerscope::nsight {

namespace {

/// Those that pass the test and lie in no other that does, or in one that `hides` them. By thread and start.
template <class IsStep, class Hides>
std::vector<EventId> outermost(const Threads &threads, size_t eventCount, IsStep isStep, Hides hides)
{
    std::vector<EventId> found;
    IdVector<EventId, bool> hidesInner(eventCount);
    for (const EventId event : threads.order()) {
        const bool isHidden = threads.parentOf(event) && hidesInner[threads.parentOf(event)];
        if (!isHidden && isStep(event))
            found.push_back(event);
        hidesInner[event] = isHidden || isStep(event) || hides(event);
    }
    return found;
}

void keepBusiestThread(std::vector<EventId> &steps, const Recording &recording, const Events &events)
{
    std::map<GlobalId, size_t> counts;
    for (const EventId step : steps)
        ++counts[recording.threads[events.track[step]]];
    const auto busiest = std::ranges::max_element(counts, {}, &std::pair<const GlobalId, size_t>::second);
    std::erase_if(steps, [&](EventId step) { return recording.threads[events.track[step]] != busiest->first; });
}

} // namespace

void addSteps(const Recording &recording, const Threads &threads, Profile &profile)
{
    const Events &events = profile.timeline.events;
    const auto isOf = [&](RangeKind kind) {
        return [&, kind](EventId event) { return recording.isRange(event) && recording.ranges[event].kind == kind; };
    };
    const auto hasRangeOf = [&](RangeKind kind) {
        return std::ranges::count(recording.ranges, kind, &Range::kind) > 0;
    };
    const auto runsEngine = [&](EventId event) {
        if (recording.isRange(event))
            return isOf(RangeKind::Inference)(event) && !threads.isCaptured(event);
        return contains(profile.strings[events.name[event]], "GraphLaunch");
    };
    const bool areMarked = hasRangeOf(RangeKind::Step);
    std::vector<EventId> steps;
    if (areMarked)
        steps = outermost(threads, recording.hostEventCount(), isOf(RangeKind::Step), isOf(RangeKind::Step));
    else if (hasRangeOf(RangeKind::Inference))
        steps = outermost(threads, recording.hostEventCount(), runsEngine, isOf(RangeKind::Inference));
    keepBusiestThread(steps, recording, events);
    for (const EventId step : steps) {
        const std::string name = areMarked ? std::string(profile.strings[events.name[step]])
                                           : fmt::format("Inference {}", profile.timeline.steps.size());
        profile.timeline.steps.push_back({.name = name, .span = events.span(step), .event = step});
    }
}

} // namespace layerscope::nsight
