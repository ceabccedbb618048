#pragma once

#include "core/runs/runset.h"
#include "tests/support/support.h"

namespace layerscope::test {

/// Writes the PyTorch traces of a job. In each step of 1000 µs, a rank computes from 10 µs on and then begins an NCCL
/// all-reduce of 4000 bytes, which ends on all ranks at 900 µs.
struct MadeJob {
    int ranks = 4;
    int steps = 5;
    /// When a rank begins the all-reduce of a step.
    std::function<int(int rank, int step)> arrival = [](int, int) { return 300; };
    /// How far a rank's clock is ahead, in microseconds.
    std::function<int(int rank)> skew = [](int) { return 0; };
    bool isOnOneHost = false;
    /// By default the number of ranks.
    std::optional<int> worldSize = {};

    /// Rank 2 arrives 400 µs after the others.
    static MadeJob withStraggler();

    std::string traceOf(int rank) const;
    /// As `rank0.json` and so on. Gives the folder's path.
    std::string writeInto(const Scratch &folder, const std::string &subfolder = "job") const;
    RunSetPtr runs(std::optional<StepRange> chosenSteps = {}) const;
};

/// Ranks 0 and 1 of one job as the runs `a` and `b`, of which `b` is the straggler; and `c`, which cannot be read.
void writeRanks(const Scratch &folder);

} // namespace layerscope::test
