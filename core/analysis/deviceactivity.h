#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/statistics.h"
#include "core/model/profile.h"

#include <map>

namespace layerscope {

/// The one definition of communication: the kernels of NCCL and its kin, and those that serving stacks bring along.
bool isCollective(std::string_view kernel);

/// Tells on which device an item ran, and what kind of work it is. It looks at each track and each name only once.
class ItemClassifier
{
public:
    enum class Work : uint8_t { Computation, Communication, Copy };

    explicit ItemClassifier(const Profile &profile);

    size_t deviceOf(EventId item) const { return m_devices[m_profile.timeline.events.track[item]]; }
    Work workOf(EventId item);
    /// How many devices ran any item, in or out of scope.
    size_t deviceCount() const;

private:
    const Profile &m_profile;
    IdVector<TrackId, size_t> m_devices;
    IdVector<StringId, std::optional<Work>> m_workOfKernel;
};

/// When a set of device items kept their devices busy. Each device counts on its own.
class DeviceActivity
{
public:
    /// Each is the time covered, summed over the devices.
    struct Lengths {
        Nanos busy = 0;
        Nanos kernels = 0;
        Nanos communication = 0;
        Nanos computation = 0;
        /// Of communication with computation.
        Nanos overlap = 0;
    };

    void add(EventId item, Span span, ItemClassifier &classifier);
    /// It uses the spans up, so call it once.
    Lengths measure();

    bool communicates() const { return m_communicates; }
    std::optional<Span> extent() const { return m_extent; }

private:
    struct Device {
        Spans computation;
        Spans communication;
        Spans copies;
    };

    std::map<size_t, Device> m_devices;
    std::optional<Span> m_extent;
    bool m_communicates = false;
};

/// The time in which the chosen steps did their work, within the range. Start-up and the pauses between steps are no
/// part of it. Empty for a run without steps.
Spans timeOfSteps(const Analysis &analysis);

} // namespace layerscope
