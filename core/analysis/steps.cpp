#include "core/analysis/steps.h"

#include "core/support/containers.h"

namespace layerscope {
namespace {

TrackId trackOf(const Profile &profile, const Step &step)
{
    return step.event ? profile.timeline.events.track[step.event] : TrackId();
}

bool overlapAcrossThreads(const Profile &profile)
{
    const Step *latestEnding = nullptr;
    for (const Step &step : profile.timeline.steps) {
        if (latestEnding && step.span.start < hostSpanOf(profile, *latestEnding).end &&
            trackOf(profile, step) != trackOf(profile, *latestEnding))
            return true;
        if (!latestEnding || step.span.end > latestEnding->span.end)
            latestEnding = &step;
    }
    return false;
}

} // namespace

Span hostSpanOf(const Profile &profile, const Step &step)
{
    return step.event ? profile.timeline.events.span(step.event) : step.span;
}

StepFinder::StepFinder(const Profile &profile) : m_profile(profile)
{
    const std::vector<Step> &steps = profile.timeline.steps;
    const bool byThread = overlapAcrossThreads(profile);
    for (size_t i = 0; i < steps.size(); ++i)
        m_lanes[byThread ? trackOf(profile, steps[i]) : TrackId()].push_back(i);
}

std::optional<size_t> StepFinder::stepIn(const Lane &lane, Nanos time) const
{
    const std::vector<Step> &steps = m_profile.timeline.steps;
    const auto next = std::ranges::upper_bound(lane, time, {}, [&](size_t step) { return steps[step].span.start; });
    if (next == lane.begin() || !steps[*std::prev(next)].span.contains(time))
        return std::nullopt;
    return *std::prev(next);
}

std::optional<size_t> StepFinder::stepOf(EventId event) const
{
    const Nanos start = m_profile.timeline.events.start[event];
    if (const Lane *own = pointerTo(m_lanes, m_profile.timeline.events.track[event]))
        return stepIn(*own, start);
    // A worker thread does not say for whom it works, so the step that began last is taken.
    std::optional<size_t> latest;
    for (const auto &[track, lane] : m_lanes)
        latest = std::max(latest, stepIn(lane, start));
    return latest;
}

std::optional<size_t> StepFinder::stepOf(const ItemCall &item) const
{
    if (item.isEarlier)
        return std::nullopt;
    return stepOf(item.launch ? item.launch : item.event);
}

Spans StepFinder::wallSpans() const
{
    const std::vector<Step> &steps = m_profile.timeline.steps;
    if (steps.empty())
        return {};
    Spans walls;
    for (const Step &step : steps)
        walls.push_back(hostSpanOf(m_profile, step));

    Nanos earlierWorkEnds = INT64_MIN;
    for (const ItemCall &item : m_profile.calls.items) {
        const Nanos end = m_profile.timeline.events.end(item.event);
        if (const auto step = stepOf(item))
            walls[*step].end = std::max(walls[*step].end, end);
        else if (item.isEarlier || m_profile.launchTime(item) < steps.front().span.start)
            earlierWorkEnds = std::max(earlierWorkEnds, end);
    }

    for (const auto &[track, lane] : m_lanes) {
        Nanos previousEnd = earlierWorkEnds;
        for (const size_t step : lane) {
            walls[step].start = std::max(walls[step].start, previousEnd);
            walls[step].end = std::max(walls[step].end, walls[step].start);
            previousEnd = walls[step].end;
        }
    }
    return walls;
}

} // namespace layerscope
