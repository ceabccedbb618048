#pragma once

#include "core/analysis/statistics.h"
#include "core/model/profile.h"

#include <map>

namespace layerscope {

/// Says which step something belongs to.
class StepFinder
{
public:
    explicit StepFinder(const Profile &profile);

    /// Whether steps on different threads run at the same time, as concurrent inferences do.
    bool stepsOverlap() const { return m_lanes.size() > 1; }

    /// The step during which it started; of several, the one on its own thread.
    std::optional<size_t> stepOf(EventId event) const;
    /// That of its launch, or without one that of its own start.
    std::optional<size_t> stepOf(const ItemCall &item) const;

    /// For each step, the stretch that it added to the job's time. It ends when its host span and all that it launched
    /// have ended, and starts with its host span, but not before the previous step has ended.
    Spans wallSpans() const;

private:
    /// Steps that follow one another, in order.
    using Lane = std::vector<size_t>;

    std::optional<size_t> stepIn(const Lane &lane, Nanos time) const;

    const Profile &m_profile;
    /// A lane for each thread where steps overlap, else one for all.
    std::map<TrackId, Lane> m_lanes;
};

/// A reader may widen a step's span, so that it takes in a last call of no length. This is the span as recorded.
Span hostSpanOf(const Profile &profile, const Step &step);

} // namespace layerscope
