#pragma once

#include "core/io/inputfile.h"
#include "core/model/profile.h"
#include "core/table/table.h"

namespace layerscope::tensorrt {

/// What is known about whole inferences, which trtexec times apart from the layers.
struct Inferences {
    /// None without a times file.
    std::optional<Table> steps;
    std::vector<ColumnId> stageColumns;
    Number medianLatency;
};

/// Adds the times file as steps and as a timeline of its own.
Inferences readInferences(const InputFile &file, Profile &profile, const Task &task);

/// Adds one of trex's digests of the log to the run's facts. Gives the median latency, if it has that.
Number readRunFacts(const InputFile &file, Profile &profile, const Task &task);

} // namespace layerscope::tensorrt
