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
    /// A call as with_stack records it. The name is the class and a number: `Linear_0`.
    MadeTrace &module(std::string_view name, Time time);
    MadeTrace &evaluation(Time time);
    /// A flow from a moment of the forward pass, on the first thread, to one of the backward pass on this one.
    MadeTrace &link(int forwardAt, int backwardAt);
    /// The last call gets this `Sequence number`.
    MadeTrace &numbered(int number);
    /// The last call gets these inputs, all of one type: `[[2,3],[3,4]]` and `c10::Half`. `values` are its `Concrete
    /// Inputs`.
    MadeTrace &taking(std::string_view shapes, std::string_view type, std::string_view values = "[]");
    /// The trace records this device.
    MadeTrace &onGpu(std::string_view name);
    /// The host waits for the device.
    MadeTrace &synchronise(Time time);
    /// A call of the device's runtime that runs nothing, as in a capture. On ROCm it names its kernel.
    MadeTrace &runtimeCall(std::string_view name, int at, std::string_view kernel = {});
    /// One launch, whose kernels follow it and each other, and last as long as given.
    MadeTrace &graphLaunch(int at, const std::vector<std::pair<std::string, int>> &kernels);
    /// What follows runs on a second thread.
    MadeTrace &onBackwardThread();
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
    std::string m_head;
    int m_steps = 0;
    int m_thread = 9;
};

/// In microseconds.
Scope inRange(int start, int end);
Scope inSteps(size_t first, size_t last);

} // namespace layerscope::test
