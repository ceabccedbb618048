#include "core/readers/tensorrt/join.h"

#include "core/support/text.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace layerscope::tensorrt {
namespace {

std::string someOf(const Names &names)
{
    Names shortened;
    for (const std::string &name : names)
        shortened.push_back("“" + elideMiddle(name, 50) + "”");
    return joinSome(shortened, 2);
}

} // namespace

bool JoinedLayer::isHidden() const
{
    return isAnyOf(layer.type(), {"NoOp", "Constant"}) && (!timing || timing->totalUs.value_or(0) == 0);
}

std::vector<JoinedLayer> joinByName(std::vector<EngineLayer> layers, const std::vector<Timing> &timings,
                                    const JoinSources &sources, Diagnostics &diagnostics)
{
    std::unordered_map<std::string, std::vector<size_t>> waiting;
    for (size_t i = layers.size(); i-- > 0;)
        waiting[layers[i].name].push_back(i);

    std::vector<std::optional<Timing>> timingOf(layers.size());
    std::vector<std::vector<Timing>> straysBefore(layers.size() + 1);
    Names strayNames;
    double matchedTime = 0;
    double strayTime = 0;
    size_t nextRow = 0;
    for (const Timing &timing : timings) {
        std::vector<size_t> &candidates = waiting[timing.name];
        (candidates.empty() ? strayTime : matchedTime) += timing.totalUs.value_or(0);
        if (candidates.empty()) {
            straysBefore[nextRow].push_back(timing);
            strayNames.push_back(timing.name);
        } else {
            timingOf[candidates.back()] = timing;
            nextRow = candidates.back() + 1;
            candidates.pop_back();
        }
    }

    const bool bothSides = !layers.empty() && !timings.empty();
    const bool foreignNodesExplainIt =
        sources.layersAreVerboseBlock &&
        std::ranges::any_of(layers, [](const EngineLayer &layer) { return layer.name.starts_with("{ForeignNode["); });
    std::vector<JoinedLayer> rows;
    Names untimed;
    for (size_t i = 0; i <= layers.size(); ++i) {
        for (const Timing &stray : straysBefore[i])
            rows.push_back({{stray.name}, stray});
        if (i == layers.size())
            break;
        const JoinedLayer &row = rows.emplace_back(JoinedLayer{std::move(layers[i]), timingOf[i]});
        if (!row.timing && !row.isHidden())
            untimed.push_back(row.layer.name);
    }
    if (bothSides && !strayNames.empty()) {
        const std::string_view cause =
            foreignNodesExplainIt     ? " The verbose log lists a ForeignNode where the timing table lists its kernels."
            : matchedTime < strayTime ? " Under half of the time matched, so the files seem to come from different "
                                        "builds: two builds of one model fuse differently."
                                      : "";
        diagnostics.warn(sources.timingFile,
                         fmt::format("No layer was found for {}, shown without details: {}.{}",
                                     counted(strayNames.size(), "timing"), someOf(strayNames), cause));
    }
    if (bothSides && sources.timingsAreComplete && !untimed.empty())
        diagnostics.warn(sources.timingFile, fmt::format("It has no timing for {}: {}.",
                                                         counted(untimed.size(), "layer"), someOf(untimed)));
    return rows;
}

} // namespace layerscope::tensorrt
