#pragma once

#include "core/analysis/statistics.h"
#include "core/model/profile.h"

namespace layerscope {

/// Both ends count, from 0.
struct StepRange {
    size_t first = 0;
    size_t last = SIZE_MAX;

    bool operator==(const StepRange &) const = default;
};

/// What gets counted, and what ranks it.
struct Scope {
    std::optional<StepRange> steps = {};
    std::optional<Span> range = {};
    /// An index into Run::metrics.
    size_t metric = 0;

    bool isWhole() const { return !steps && !range; }
    bool hasStep(size_t step) const { return !steps || (step >= steps->first && step <= steps->last); }
    bool operator==(const Scope &) const = default;
};

/// Throws UsageError if the run cannot be narrowed in this way.
void checkScope(const Profile &profile, const Scope &scope);

/// Decides by time. A call counts if it starts in scope, and a device item if its launch does.
class ScopeFilter
{
public:
    ScopeFilter(const Profile &profile, const Scope &scope);

    bool counts(Nanos time) const { return m_whole || isInside(time); }

private:
    bool isInside(Nanos time) const;

    bool m_whole;
    Spans m_spans;
};

/// The stretch of the timeline that the scope covers; none for the whole run.
std::optional<Span> spanOf(const Profile &profile, const Scope &scope);

/// The step during which something started, if any.
std::optional<size_t> stepAt(const Profile &profile, Nanos time);

} // namespace layerscope
