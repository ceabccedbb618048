#pragma once

#include "core/model/ids.h"
#include "core/support/number.h"

#include <array>
#include <string>

// How much arithmetic and memory traffic a run's calls or layers stand for. It follows from shapes, not from counters,
// except on an NPU.

namespace layerscope {

/// What decides a device's peak rate.
enum class Arithmetic : uint8_t { Fp32, Tf32, Fp16, Bf16, Fp8, Int8, Other };
inline constexpr size_t arithmeticCount = static_cast<size_t>(Arithmetic::Other) + 1;

std::string_view nameOf(Arithmetic arithmetic);
/// From a precision such as `FP16`. FP32 becomes TF32 where the kernel's name says so.
Arithmetic arithmeticOf(std::string_view precision, std::string_view kernel = {});
bool namesTf32(std::string_view kernel);

/// The work of one call.
struct Work {
    enum class Timing : uint8_t {
        OnHost,
        OnDevice,
        /// It ran on a device, but only its launch was timed, so it has no rate.
        LaunchOnly,
    };

    Number macs = {};
    /// As if each tensor moved once.
    Number bytes = {};
    Arithmetic arithmetic = Arithmetic::Other;
    Timing timing = Timing::OnHost;
    /// Of a product: a count of features or channels that is no multiple of 8.
    std::optional<int64_t> unalignedExtent = {};
    /// Of a convolution: it reads only the few channels of an image.
    bool hasFewChannels = false;
};

inline constexpr int64_t mostChannelsOfImage = 4;

/// The product of a tensor's extents, from this axis on.
double elementsOf(const std::vector<int64_t> &extents, size_t firstAxis = 0);
/// The first that is no multiple of 8. The few channels of an image or of a single score are not the user's to choose.
std::optional<int64_t> unalignedAmong(std::initializer_list<int64_t> extents);

/// All the work that a format can count. No call lies inside another.
struct RunWork {
    struct OfCall {
        OperatorCallId call;
        /// In `kinds`.
        uint32_t kind;
    };
    struct OfLayer {
        LayerId layer;
        Work work;
        /// Of one inference, in the unit of the run's first metric.
        Number cost;
    };

    /// Calls with equal arguments share one.
    std::vector<Work> kinds;
    std::vector<OfCall> calls;
    /// In place of the calls, for a run that holds only averages.
    std::vector<OfLayer> layers;
};

/// A GPU as a profile records it.
struct RecordedGpu {
    std::string name;
    std::optional<int64_t> multiprocessors = {};
    Number memoryBytes = {};
};

} // namespace layerscope
