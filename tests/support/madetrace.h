#pragma once

#include "core/analysis/analysis.h"

namespace layerscope::test {

/// Writes a PyTorch trace event by event. Times are microseconds.
class MadeTrace
{
public:
    struct Time {
        int start;
        int length;
    };

    /// The next `ProfilerStep`.
    MadeTrace &step(Time time);
    MadeTrace &annotation(std::string_view name, Time time);
    MadeTrace &call(std::string_view name, Time time);
    /// A kernel, and its launch by whatever the host runs at `launchedAt`.
    MadeTrace &kernel(std::string_view name, int launchedAt, Time time, int device = 0);
    /// A kernel whose launch came before the recording.
    MadeTrace &earlierKernel(std::string_view name, Time time);
    /// An allocation on the device, which leaves this much allocated.
    MadeTrace &allocation(int time, int64_t total);

    std::string text() const;
    AnalysisPtr analysis(const Scope &scope = {}) const;

private:
    MadeTrace &onHost(std::string_view category, std::string_view name, Time time, const std::string &arguments);
    MadeTrace &onDevice(std::string_view name, Time time, int device, size_t correlation);

    Names m_events;
    int m_steps = 0;
};

/// In microseconds.
Scope inRange(int start, int end);
Scope inSteps(size_t first, size_t last);

} // namespace layerscope::test
