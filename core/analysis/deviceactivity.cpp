#include "core/analysis/deviceactivity.h"

#include "core/support/containers.h"

#include <unordered_map>

namespace layerscope {

bool isCollective(std::string_view kernel)
{
    const std::string name = lowerCase(kernel);
    return containsAny(
        name, {"nccl", "rccl", "xccl", "cross_device_reduce", "deep_ep::", "dpsk::ep::", "all_reduce", "allreduce"});
}

Spans timeOfSteps(const Analysis &analysis)
{
    Spans spans;
    for (size_t step = 0; step < analysis.wallSpans().size(); ++step) {
        const Span wall = analysis.wallSpans()[step];
        if (analysis.scope().hasStep(step))
            spans.push_back(cut(wall, analysis.scope().range.value_or(wall)));
    }
    return merged(std::move(spans));
}

ItemClassifier::ItemClassifier(const Profile &profile) : m_profile(profile), m_workOfKernel(profile.strings.size())
{
    // The streams of one device stand under one heading.
    std::unordered_map<std::string_view, size_t> byHeading;
    for (const Track &track : profile.timeline.tracks)
        m_devices.push_back(byHeading.try_emplace(track.group, byHeading.size()).first->second);
}

size_t ItemClassifier::deviceCount() const
{
    std::vector<bool> ranItems(m_devices.size());
    for (const ItemCall &item : m_profile.calls.items)
        ranItems[deviceOf(item.event)] = true;
    return static_cast<size_t>(std::ranges::count(ranItems, true));
}

ItemClassifier::Work ItemClassifier::workOf(EventId item)
{
    const Events &events = m_profile.timeline.events;
    if (events.role[item] != Role::Kernel)
        return Work::Copy;
    std::optional<Work> &work = m_workOfKernel[events.name[item]];
    if (!work)
        work = isCollective(m_profile.strings[events.name[item]]) ? Work::Communication : Work::Computation;
    return *work;
}

void DeviceActivity::add(EventId item, Span span, ItemClassifier &classifier)
{
    Device &device = m_devices[classifier.deviceOf(item)];
    switch (classifier.workOf(item)) {
    case ItemClassifier::Work::Computation:
        device.computation.push_back(span);
        break;
    case ItemClassifier::Work::Communication:
        device.communication.push_back(span);
        m_communicates = true;
        break;
    case ItemClassifier::Work::Copy:
        device.copies.push_back(span);
        break;
    }
    extend(m_extent, span);
}

DeviceActivity::Lengths DeviceActivity::measure()
{
    Lengths lengths;
    for (auto &[number, device] : m_devices) {
        const Spans communication = merged(std::move(device.communication));
        Spans covered = merged(std::move(device.computation));
        addTime(lengths.communication, lengthOf(communication));
        addTime(lengths.computation, lengthOf(covered));
        addTime(lengths.overlap, overlapOf(communication, covered));

        appendAll(covered, communication);
        covered = merged(std::move(covered));
        addTime(lengths.kernels, lengthOf(covered));

        appendAll(covered, device.copies);
        addTime(lengths.busy, lengthOf(merged(std::move(covered))));
    }
    return lengths;
}

} // namespace layerscope
