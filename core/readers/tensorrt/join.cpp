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
    constexpr size_t longestName = 50;
    Names shortened;
    for (const std::string &name : names)
        shortened.push_back("“" + elideMiddle(name, longestName) + "”");
    return joinSome(shortened, 2);
}

/// Where each timing goes. A stray is a timing that no layer has the name of.
struct Matching {
    /// For each layer.
    std::vector<std::optional<Timing>> timingOf;
    /// For each layer, and once more for the end of the list.
    std::vector<std::vector<Timing>> straysBefore;
    Names strayNames;
    double matchedTime = 0;
    double strayTime = 0;
};

/// Layers of one name take its timings in order.
Matching matchByName(const std::vector<EngineLayer> &layers, const std::vector<Timing> &timings)
{
    // Filled backwards, so that the earliest layer of a name is at the back of its list.
    std::unordered_map<std::string, std::vector<size_t>> waiting;
    for (size_t count = layers.size(); count > 0; --count)
        waiting[layers[count - 1].name].push_back(count - 1);

    Matching matching;
    matching.timingOf.resize(layers.size());
    matching.straysBefore.resize(layers.size() + 1);
    size_t nextRow = 0;
    for (const Timing &timing : timings) {
        std::vector<size_t> &candidates = waiting[timing.name];
        if (candidates.empty()) {
            matching.strayTime += timing.totalUs.value_or(0);
            matching.straysBefore[nextRow].push_back(timing);
            matching.strayNames.push_back(timing.name);
        } else {
            matching.matchedTime += timing.totalUs.value_or(0);
            matching.timingOf[candidates.back()] = timing;
            nextRow = candidates.back() + 1;
            candidates.pop_back();
        }
    }
    return matching;
}

/// A sentence with a space before it, or nothing.
std::string_view causeOfStrays(const Matching &matching, const std::vector<EngineLayer> &layers,
                               const JoinSources &sources)
{
    const auto isForeignNode = [](const EngineLayer &layer) { return layer.name.starts_with("{ForeignNode["); };
    if (sources.layersAreVerboseBlock && std::ranges::any_of(layers, isForeignNode))
        return " The verbose log lists a ForeignNode where the timing table lists its kernels.";
    if (matching.matchedTime < matching.strayTime)
        return " Under half of the time matched, so the files seem to come from different builds: two builds of one "
               "model fuse differently.";
    return {};
}

} // namespace

bool JoinedLayer::isHidden() const
{
    return isAnyOf(layer.type(), {"NoOp", "Constant"}) && (!timing || timing->totalUs.value_or(0) == 0);
}

std::vector<JoinedLayer> joinByName(std::vector<EngineLayer> layers, const std::vector<Timing> &timings,
                                    const JoinSources &sources, Diagnostics &diagnostics)
{
    const Matching matching = matchByName(layers, timings);
    const bool bothSides = !layers.empty() && !timings.empty();
    if (bothSides && !matching.strayNames.empty()) {
        diagnostics.warn(sources.timingFile,
                         fmt::format("No layer was found for {}, shown without details: {}.{}",
                                     counted(matching.strayNames.size(), "timing"), someOf(matching.strayNames),
                                     causeOfStrays(matching, layers, sources)));
    }

    std::vector<JoinedLayer> rows;
    const auto addStrays = [&](const std::vector<Timing> &strays) {
        for (const Timing &stray : strays)
            rows.push_back({.layer = {.name = stray.name}, .timing = stray});
    };
    Names untimed;
    for (size_t i = 0; i < layers.size(); ++i) {
        addStrays(matching.straysBefore[i]);
        rows.push_back({.layer = std::move(layers[i]), .timing = matching.timingOf[i]});
        const JoinedLayer &row = rows.back();
        if (!row.timing && !row.isHidden())
            untimed.push_back(row.layer.name);
    }
    addStrays(matching.straysBefore.back());
    if (bothSides && sources.timingsAreComplete && !untimed.empty())
        diagnostics.warn(sources.timingFile, fmt::format("It has no timing for {}: {}.",
                                                         counted(untimed.size(), "layer"), someOf(untimed)));
    return rows;
}

} // namespace layerscope::tensorrt
