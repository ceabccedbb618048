#pragma once

#include "core/io/inputfile.h"
#include "core/model/profile.h"

namespace layerscope::tensorrt {

/// Adds the times file as steps and as a timeline of its own. Gives the median latency.
Number readInferences(const InputFile &file, Profile &profile, const Task &task);

/// Adds one of trex's digests of the log to the run's facts. Gives the median latency, if it has that.
Number readRunFacts(const InputFile &file, Profile &profile, const Task &task);

} // namespace layerscope::tensorrt
