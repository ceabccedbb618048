#pragma once

#include "core/analysis/scope.h"
#include "core/readers/discovery.h"

namespace layerscope {

/// One of `count` parts of the runs: every `count`-th, in order of name. Processes that are given the same paths agree
/// on it without knowing of each other.
struct Shard {
    size_t index = 0;
    size_t count = 1;
};

struct DigestRequest {
    std::string folder;
    Shard shard = {};
    std::optional<StepRange> steps = {};
    /// As in DigestOrigin.
    std::string_view release = {};
};

struct DigestOutcome {
    enum class Result : uint8_t { Written, UpToDate, Failed };

    Result result;
    std::string file;
    /// The run's, or why it failed.
    Diagnostics warnings = {};
};

/// Writes a digest for each run of the shard, unless it is up to date. The digests lie in subfolders as the runs do, so
/// they form the same jobs. `report` is called as each run is done, by one thread at a time.
///
/// A run that cannot be read gets a digest that says why, and is tried again the next time.
void writeDigests(const Discovery &discovery, const DigestRequest &request,
                  const std::function<void(const DigestOutcome &)> &report);

} // namespace layerscope
