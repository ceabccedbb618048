#include "core/readers/openedrun.h"

#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace layerscope {
namespace {

/// Reads the first of these runs that can be read.
OpenedRun openFirst(const Discovery &discovery, const std::vector<size_t> &candidates, const Task &task)
{
    LAYERSCOPE_ASSERT(!candidates.empty() && candidates.front() < discovery.runs.size());
    Diagnostics skipped;
    for (const size_t i : candidates) {
        try {
            RunPtr run = loadRun(discovery.runs[i], task);
            Diagnostics diagnostics = run->profile.diagnostics;
            appendAll(diagnostics, skipped);
            appendAll(diagnostics, discovery.diagnostics);
            return {.index = i, .run = std::move(run), .diagnostics = std::move(diagnostics)};
        } catch (const FileError &failure) {
            skipped.warn(failure.file(), failure.cause());
        }
    }
    throw FileError(skipped.front().file, skipped.front().message);
}

std::vector<size_t> allIndexes(const Discovery &discovery)
{
    std::vector<size_t> indexes(discovery.runs.size());
    std::iota(indexes.begin(), indexes.end(), 0);
    return indexes;
}

} // namespace

size_t findRun(const Discovery &discovery, std::string_view name)
{
    Names all;
    Names matching;
    size_t match = 0;
    for (size_t i = 0; i < discovery.runs.size(); ++i) {
        all.push_back(discovery.runs[i].name);
        if (all.back() == name)
            return i;
        if (contains(all.back(), name)) {
            matching.push_back(all.back());
            match = i;
        }
    }
    if (matching.size() == 1)
        return match;
    constexpr size_t runsShown = 20;
    if (matching.empty())
        throw UsageError(fmt::format("no run is called “{}”. The runs are: {}", name, joinSome(all, runsShown)));
    throw UsageError(fmt::format("“{}” fits several runs: {}", name, joinSome(matching, runsShown)));
}

OpenedRun openRun(const Discovery &discovery, std::optional<size_t> index, const Task &task)
{
    return openFirst(discovery, index ? std::vector{*index} : allIndexes(discovery), task);
}

OpenedRun openMainRun(const Discovery &discovery, const Task &task)
{
    std::vector<size_t> candidates = allIndexes(discovery);
    std::ranges::stable_partition(candidates, [&](size_t i) { return !discovery.runs[i].servesAnother; });
    return openFirst(discovery, candidates, task);
}

} // namespace layerscope
