#include "core/analysis/scope.h"

#include "core/support/errors.h"
#include "core/support/limits.h"
#include "core/support/text.h"

#include <fmt/format.h>

namespace layerscope {

void checkScope(const Profile &profile, const Scope &scope)
{
    if (!scope.isWhole() && profile.costModel.lacksCalls())
        throw UsageError(fmt::format("the run “{}” holds only averages over all its steps, so none can be left out",
                                     profile.info.name));
    if (scope.range && std::ranges::none_of(profile.timeline.axes, &Axis::recorded))
        throw UsageError(
            fmt::format("the run “{}” has no timestamps, so no time range can be chosen", profile.info.name));
    if (scope.steps && profile.timeline.steps.empty())
        throw UsageError(fmt::format("the run “{}” marks no steps", profile.info.name));
    if (scope.steps && scope.steps->first >= profile.timeline.steps.size())
        throw UsageError(fmt::format("the run “{}” has only {}, counted from 0", profile.info.name,
                                     counted(profile.timeline.steps.size(), "step")));
}

ScopeFilter::ScopeFilter(const Profile &profile, const Scope &scope)
    : m_events(profile.timeline.events), m_scope(scope), m_steps(profile),
      m_callsOutlastSteps(profile.costModel.callsOutlastSteps),
      m_range(scope.range.value_or(Span{-limits::timeNanos * 2, limits::timeNanos * 2}))
{
    if (!scope.steps) {
        m_spans = {m_range};
        return;
    }
    for (size_t i = 0; i < profile.timeline.steps.size(); ++i) {
        const Span part = cut(profile.timeline.steps[i].span, m_range);
        if (scope.hasStep(i) && part.length() > 0)
            m_spans.push_back(part);
    }
    m_spans = merged(std::move(m_spans));
}

bool ScopeFilter::isInChosenStep(std::optional<size_t> step) const
{
    return step && m_scope.hasStep(*step);
}

bool ScopeFilter::isOfAnotherStep(EventId call) const
{
    return m_scope.steps && (m_steps.stepsOverlap() || m_callsOutlastSteps) && !isInChosenStep(m_steps.stepOf(call));
}

bool ScopeFilter::contains(Nanos time) const
{
    if (m_scope.isWhole())
        return true;
    const auto span = std::ranges::upper_bound(m_spans, time, {}, &Span::end);
    return span != m_spans.end() && span->contains(time);
}

bool ScopeFilter::hasStartOf(EventId call) const
{
    return contains(m_events.start[call]) && !isOfAnotherStep(call);
}

bool ScopeFilter::hasStartOf(const ItemCall &item) const
{
    if (m_scope.steps && !isInChosenStep(m_steps.stepOf(item)))
        return false;
    return m_range.contains(m_events.start[item.event]);
}

bool ScopeFilter::touches(EventId call) const
{
    return hasStartOf(call) || lengthOf(call) > 0;
}

bool ScopeFilter::touches(const ItemCall &item) const
{
    return hasStartOf(item) || partOf(item).length() > 0;
}

Nanos ScopeFilter::lengthOf(EventId call) const
{
    if (m_scope.isWhole())
        return m_events.duration[call];
    if (isOfAnotherStep(call))
        return 0;
    if (m_callsOutlastSteps)
        return cut(m_events.span(call), m_range).length();
    return overlapOf(m_events.span(call), m_spans);
}

Span ScopeFilter::partOf(const ItemCall &item) const
{
    if (m_scope.steps && !isInChosenStep(m_steps.stepOf(item)))
        return {};
    return cut(m_events.span(item.event), m_range);
}

std::optional<Span> spanOf(const Profile &profile, const Scope &scope)
{
    if (scope.range || !scope.steps)
        return scope.range;
    // From the first launch to the end of the device's work.
    const Spans walls = StepFinder(profile).wallSpans();
    std::optional<Span> span;
    for (size_t i = 0; i < walls.size(); ++i) {
        if (scope.hasStep(i) && profile.timeline.steps[i].event)
            extend(span, {.start = profile.timeline.steps[i].span.start, .end = walls[i].end});
    }
    return span;
}

} // namespace layerscope
