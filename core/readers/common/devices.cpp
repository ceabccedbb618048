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
    return roleOfFiledKernel(name);
}

Role roleOfFiledKernel(std::string_view name)
{
    if (name.starts_with("Copy") && startsWithAny(name, {"CopyHostTo", "CopyDeviceTo", "CopyBufferTo", "CopyImage"}))
        return Role::Memcpy;
    return name == "FillBuffer" || name == "FillImage" ? Role::Memset : Role::Kernel;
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

void markHandOvers(Network &network)
{
    bool hasAcceleratorRun = false;
    std::vector<Layer *> sinceThen;
    for (Layer &layer : network.layers) {
        if (layer.processor == Processor::Cpu) {
            if (hasAcceleratorRun && !layer.isBookkeeping)
                sinceThen.push_back(&layer);
        } else if (layer.processor != Processor::Unknown) {
            for (Layer *between : sinceThen)
                between->handsOverToHost = true;
            sinceThen.clear();
            hasAcceleratorRun = true;
        }
    }
}

void markAsDevice(Track &track, std::string device, int64_t number)
{
    track.group = std::move(device);
    track.groupOrder = INT64_MIN / 2 + std::clamp<int64_t>(number, 0, INT32_MAX);
}

std::vector<Metric> metricsOfOperators(const Profile &profile)
{
    if (profile.calls.items.empty())
        return {Metric::hostTime()};
    return {Metric::deviceTime(), Metric::hostTime()};
}

std::vector<Metric> metricsOfLayers(const Profile &profile)
{
    if (profile.calls.items.empty())
        return {Metric::layerTime()};
    return {Metric::deviceTime(), Metric::layerTime(), Metric::hostTime()};
}

} // namespace layerscope
