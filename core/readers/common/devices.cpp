#include "core/readers/common/devices.h"

#include <algorithm>

namespace layerscope {

Role itemRoleOf(std::string_view name)
{
    const std::string start = lowerCase(name.substr(0, 6));
    if (start == "memcpy")
        return Role::Memcpy;
    if (start == "memset")
        return Role::Memset;
    return Role::Kernel;
}

Processor processorNamed(std::string_view device)
{
    if (device.empty())
        return Processor::Unknown;
    if (contains(device, "CPU"))
        return Processor::Cpu;
    if (containsAny(lowerCase(device), {"gpu", "cuda", "rocm", "dml", "tensorrt"}))
        return Processor::Gpu;
    return Processor::OtherAccelerator;
}

void markAsDevice(Track &track, std::string device, int64_t number)
{
    track.group = std::move(device);
    track.groupOrder = INT64_MIN / 2 + std::clamp<int64_t>(number, 0, INT32_MAX);
}

std::vector<Metric> metricsOfOperators(const Profile &profile)
{
    Nanos onDevice = 0;
    std::optional<Span> extent;
    for (const ItemCall &item : profile.calls.items) {
        addTime(onDevice, profile.timeline.events.duration[item.event]);
        extend(extent, profile.timeline.events.span(item.event));
    }
    if (!extent)
        return {Metric::hostTime()};
    // A device that idles for most of the time between its first and last work is waiting for the host.
    if (onDevice < extent->length() / 2 && !profile.calls.operators.empty())
        return {Metric::hostTime(), Metric::deviceTime()};
    return {Metric::deviceTime(), Metric::hostTime()};
}

std::vector<Metric> metricsOfLayers(const Profile &profile)
{
    if (profile.calls.items.empty())
        return {Metric::layerTime()};
    return {Metric::layerTime(), Metric::hostTime(), Metric::deviceTime()};
}

} // namespace layerscope
