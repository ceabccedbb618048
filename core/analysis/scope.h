#pragma once

#include "core/analysis/statistics.h"
#include "core/analysis/steps.h"
#include "core/model/profile.h"

namespace layerscope {

/// Both ends count, from 0.
struct StepRange {
    size_t first = 0;
    size_t last = SIZE_MAX;

    bool operator==(const StepRange &) const = default;
};

/// A block of the user's own: all whose origin or block path matches the pattern.
struct UserGroup {
    std::string name;
    std::string pattern;

    bool operator==(const UserGroup &) const = default;
};

/// What the user has said about the device, which the profile does not record or gets wrong.
struct DeviceSettings {
    /// In place of the recorded one.
    std::string gpu = {};
    /// GMAC/s and GB/s; for a run in cycles, MACs and bytes a cycle.
    Number peakCompute = {};
    Number peakBandwidth = {};
    Number clockMegahertz = {};

    /// Whether it can be one of those figures.
    static bool isSensible(Number figure) { return figure > 0.0; }

    bool operator==(const DeviceSettings &) const = default;
};

/// What gets counted, what ranks it, how the user groups it, and what they measure it against.
struct Scope {
    std::optional<StepRange> steps = {};
    std::optional<Span> range = {};
    /// An index into Run::metrics.
    size_t metric = 0;
    std::vector<UserGroup> groups = {};
    DeviceSettings device = {};

    bool isWhole() const { return !steps && !range; }
    bool hasStep(size_t step) const { return !steps || (step >= steps->first && step <= steps->last); }
    bool operator==(const Scope &) const = default;
};

/// Throws UsageError if the run cannot be narrowed in this way.
void checkScope(const Profile &profile, const Scope &scope);

/// Says how much of each event counts.
///
/// Host calls are cut to the chosen steps and to the range, which keeps every call at least as long as those inside it.
/// A device item belongs to the step that launched it, however late it ran, and is cut only to the range.
class ScopeFilter
{
public:
    ScopeFilter(const Profile &profile, const Scope &scope);

    const StepFinder &steps() const { return m_steps; }
    /// The chosen steps' host spans within the range, in order.
    const Spans &hostSpans() const { return m_spans; }

    bool contains(Nanos time) const;
    /// Whether any of it counts. One of no length counts by its start.
    bool touches(EventId call) const;
    bool touches(const ItemCall &item) const;
    /// For what cannot be cut, such as a call's bytes: it counts where the call starts, and so only once.
    bool hasStartOf(EventId call) const;
    bool hasStartOf(const ItemCall &item) const;

    Nanos lengthOf(EventId call) const;
    /// Empty for an item that does not count.
    Span partOf(const ItemCall &item) const;

private:
    bool isInChosenStep(std::optional<size_t> step) const;
    /// Where steps overlap, time alone cannot tell whose call it is.
    bool isOfAnotherStep(EventId call) const;

    const Events &m_events;
    Scope m_scope;
    StepFinder m_steps;
    bool m_callsOutlastSteps;
    Span m_range;
    Spans m_spans;
};

/// The stretch of the timeline that the scope covers; none for the whole run.
std::optional<Span> spanOf(const Profile &profile, const Scope &scope);

} // namespace layerscope
