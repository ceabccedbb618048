#pragma once

#include "core/analysis/work/work.h"

namespace layerscope {

class Analysis;

/// A row of resources/devices.csv.
struct GpuSheet {
    std::string name;
    std::string pattern;
    std::optional<int64_t> multiprocessors;
    Number mostGibibytes;
    /// Dense, in 10^12 operations a second. A MAC is two.
    std::array<Number, arithmeticCount> rates;
    Number gigabytesPerSecond;
};

const std::vector<GpuSheet> &knownGpus();
/// Null for one that is not known, and for a MIG slice, which has only a part of its GPU.
const GpuSheet *findGpu(const RecordedGpu &gpu);
/// For what a user typed: a sheet's own name, or a name as the driver gives it.
const GpuSheet *gpuCalled(std::string_view name);

/// The most that the run's device can do in a microsecond; or in a cycle, where the run is counted in those.
struct Peaks {
    /// Null where the figures, if any, were all typed in.
    const GpuSheet *sheet = nullptr;
    bool isComputeTyped = false;
    bool isBandwidthTyped = false;
    std::array<Number, arithmeticCount> macs = {};
    Number bytes;

    Number macsIn(Arithmetic arithmetic) const { return macs[static_cast<size_t>(arithmetic)]; }
    bool isKnown() const { return sheet || isComputeTyped || isBandwidthTyped; }
    /// "the H100 SXM", "the peaks that were typed in": to follow "of" or "on".
    std::string source() const;
};

/// What the user typed goes before the GPU that they named, and that before the recorded one.
Peaks peaksOf(const Analysis &analysis);

} // namespace layerscope
