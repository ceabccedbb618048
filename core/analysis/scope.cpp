#include "core/analysis/scope.h"

#include "core/report/quantities.h"
#include "core/support/text.h"

#include <fmt/core.h>

namespace layerscope {

void checkScope(const Profile &profile, const Scope &scope)
{
    if (!scope.isWhole() && profile.averagesOnly)
        throw UsageError(
            fmt::format("the run “{}” holds only averages over all its steps, so none can be left out", profile.name));
    if (scope.steps && profile.steps.empty())
        throw UsageError(fmt::format("the run “{}” marks no steps", profile.name));
    if (scope.steps && scope.steps->first >= profile.steps.size())
        throw UsageError(fmt::format("the run “{}” has only {}, counted from 0", profile.name,
                                     counted(profile.steps.size(), "step")));
}

ScopeFilter::ScopeFilter(const Profile &profile, const Scope &scope) : m_whole(scope.isWhole())
{
    const Span range = scope.range.value_or(Span{INT64_MIN, INT64_MAX});
    if (!scope.steps)
        m_spans = {range};
    for (size_t i = 0; scope.steps && i < profile.steps.size(); ++i) {
        const Span part{std::max(range.start, profile.steps[i].span.start),
                        std::min(range.end, profile.steps[i].span.end)};
        if (scope.hasStep(i) && part.start < part.end)
            m_spans.push_back(part);
    }
    m_spans = merged(std::move(m_spans));
}

bool ScopeFilter::isInside(Nanos time) const
{
    const auto span = std::ranges::upper_bound(m_spans, time, {}, &Span::end);
    return span != m_spans.end() && span->holds(time);
}

std::string scopeText(const Scope &scope)
{
    std::string text;
    if (const auto steps = scope.steps)
        text = steps->last == SIZE_MAX ? fmt::format(", steps from {}", steps->first)
                                       : fmt::format(", steps {}–{}", steps->first, steps->last);
    if (const auto range = scope.range)
        text += fmt::format(", {} from {}", formatQuantity(toMicros(range->length()), Unit::Micros),
                            formatQuantity(toMicros(range->start), Unit::Micros));
    return text;
}

std::optional<Span> spanOf(const Profile &profile, const Scope &scope)
{
    std::optional<Span> span;
    for (size_t i = 0; scope.steps && i < profile.steps.size(); ++i) {
        if (scope.hasStep(i) && profile.steps[i].event)
            extend(span, profile.steps[i].span);
    }
    return scope.range ? scope.range : span;
}

std::optional<size_t> stepAt(const Profile &profile, Nanos time)
{
    const auto next =
        std::ranges::upper_bound(profile.steps, time, {}, [](const Step &step) { return step.span.start; });
    if (next == profile.steps.begin() || !std::prev(next)->span.holds(time))
        return std::nullopt;
    return static_cast<size_t>(next - profile.steps.begin() - 1);
}

} // namespace layerscope
