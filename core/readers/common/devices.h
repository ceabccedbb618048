#pragma once

#include "core/analysis/metric.h"
#include "core/model/profile.h"

// What formats with a host and a device have in common.

namespace layerscope {

/// For formats that tell a copy or a fill from a kernel only by how its name starts.
Role itemRoleOf(std::string_view name);
/// ROCm may file its copies and fills as kernels.
Role roleOfFiledKernel(std::string_view name);

/// From a word such as `CPU:0`, `CUDA` or `QNN`.
Processor processorNamed(std::string_view device);

/// Marks the layers on the CPU that run between two of an accelerator, which has to stop for them.
void markHandOvers(Network &network);

/// A device track stands under its device's heading, above the host's, whose deep stacks would push it out of sight.
void markAsDevice(Track &track, std::string device, int64_t number);

// Where kernels were recorded, device time comes first.

/// For a trace of operators.
std::vector<Metric> metricsOfOperators(const Profile &profile);

/// For a runtime that executes layers.
std::vector<Metric> metricsOfLayers(const Profile &profile);

} // namespace layerscope
