#include "core/analysis/scope.h"

#include "core/support/errors.h"
#include "core/support/text.h"

#include <fmt/format.h>

namespace layerscope {

void checkScope(const Profile &profile, const Scope &scope)
{
    if (!scope.isWhole() && profile.costModel.lacksCalls())
        throw UsageError(fmt::format("the run “{}” holds only averages over all its steps, so none can be left out",
                                     profile.info.name));
    if (scope.steps && profile.timeline.steps.empty())
        throw UsageError(fmt::format("the run “{}” marks no steps", profile.info.name));
    if (scope.steps && scope.steps->first >= profile.timeline.steps.size())
        throw UsageError(fmt::format("the run “{}” has only {}, counted from 0", profile.info.name,
                                     counted(profile.timeline.steps.size(), "step")));
}

ScopeFilter::ScopeFilter(const Profile &profile, const Scope &scope) : m_whole(scope.isWhole())
{
    const Span range = scope.range.value_or(Span{INT64_MIN, INT64_MAX});
    if (!scope.steps) {
        m_spans = {range};
        return;
    }
    for (size_t i = 0; i < profile.timeline.steps.size(); ++i) {
        const Span part{std::max(range.start, profile.timeline.steps[i].span.start),
                        std::min(range.end, profile.timeline.steps[i].span.end)};
        if (scope.hasStep(i) && part.start < part.end)
            m_spans.push_back(part);
    }
    m_spans = merged(std::move(m_spans));
}

bool ScopeFilter::isInside(Nanos time) const
{
    const auto span = std::ranges::upper_bound(m_spans, time, {}, &Span::end);
    return span != m_spans.end() && span->contains(time);
}

std::optional<Span> spanOf(const Profile &profile, const Scope &scope)
{
    if (scope.range || !scope.steps)
        return scope.range;
    std::optional<Span> span;
    for (size_t i = 0; i < profile.timeline.steps.size(); ++i) {
        if (scope.hasStep(i) && profile.timeline.steps[i].event)
            extend(span, profile.timeline.steps[i].span);
    }
    return span;
}

std::optional<size_t> stepAt(const Profile &profile, Nanos time)
{
    const auto next =
        std::ranges::upper_bound(profile.timeline.steps, time, {}, [](const Step &step) { return step.span.start; });
    if (next == profile.timeline.steps.begin() || !std::prev(next)->span.contains(time))
        return std::nullopt;
    return static_cast<size_t>(next - profile.timeline.steps.begin() - 1);
}

} // namespace layerscope
