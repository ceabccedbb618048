#include "core/model/profile.h"

#include <algorithm>
#include <array>
#include <atomic>

namespace layerscope {
namespace {

RunId nextRunId()
{
    static std::atomic<size_t> count = 0;
    return RunId(count++);
}

} // namespace

std::string_view nameOf(NodeKind kind)
{
    constexpr std::array names = {"layer", "operator", "device-item", "group", "block"};
    return names[static_cast<size_t>(kind)];
}

Profile::Profile() : id(nextRunId()) {}

void Profile::finish()
{
    network.link();
    std::ranges::stable_sort(timeline.steps, {}, [](const Step &step) { return step.span.start; });
    for (Counter &counter : timeline.counters) {
        if (!std::ranges::is_sorted(counter.samples, {}, &Counter::Sample::time))
            std::ranges::stable_sort(counter.samples, {}, &Counter::Sample::time);
    }
}

void Profile::addFact(std::string_view section, std::string key, std::string value)
{
    auto found = std::ranges::find(info.facts, section, &Section::title);
    if (found == info.facts.end())
        found = info.facts.insert(found, {.title = std::string(section), .fields = {}});
    found->fields.push_back({.name = std::move(key), .value = std::move(value)});
}

std::string_view Profile::shownName(NodeId node) const
{
    const Node &entry = calls.nodes[node];
    if (entry.kind == NodeKind::Layer)
        return network.layers[entry.layer].shownName();
    return strings[entry.name];
}

} // namespace layerscope
