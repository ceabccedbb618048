#include "core/readers/pytorch/ranks.h"

#include <map>

namespace layerscope::pytorch {

std::string_view rankLabelOf(std::string_view pid)
{
    return pid.starts_with('[') ? pid.substr(0, pid.find(']') + 1) : std::string_view();
}

void mergeStepsOfRanks(const Recording &recording, Timeline &timeline)
{
    std::ranges::stable_sort(timeline.steps, {}, [](const Step &step) { return step.span.start; });
    if (recording.rankCount < 2)
        return;
    // A server gives many steps one name, so the n-th of a name goes with the others' n-th.
    std::map<std::pair<std::string, size_t>, size_t> countsInRanks;
    std::map<std::pair<std::string, size_t>, size_t> places;
    std::vector<Step> merged;
    for (const Step &step : timeline.steps) {
        const size_t nth = ++countsInRanks[{step.name, recording.ranks[timeline.events.track[step.event]]}];
        const auto [place, isNew] = places.try_emplace({step.name, nth}, merged.size());
        if (isNew)
            merged.push_back(step);
        merged[place->second].span.end = std::max(merged[place->second].span.end, step.span.end);
    }
    // A rank that lags must not make the steps look as if they ran side by side.
    for (size_t i = 1; i < merged.size(); ++i)
        merged[i - 1].span.end = std::min(merged[i - 1].span.end, merged[i].span.start);
    timeline.steps = std::move(merged);
}

} // namespace layerscope::pytorch
