#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/host/gaps.h"
#include "core/model/fields.h"

// The sentences about work, idle time and latency. They may need a pass over the run, so ask off the GUI thread.

namespace layerscope {

/// How much of the time is bound by memory; or what it would take to say. Empty for a run whose work is not counted.
std::string verdictOnWork(const Analysis &analysis);
/// What to know when reading one of these tables. Empty for most.
std::string noteOnMethod(const Analysis &analysis, TableId id);
/// Its length and cause, and what the host was doing.
Fields describeGap(const Run &run, const Gap &gap);

/// False for a run on a CPU, even where its machine had a GPU.
bool usesDevice(const Run &run);
/// What the user's settings for a device are remembered under: the recorded GPU, or else the format and the kind of
/// processor. Quick.
std::string deviceKeyOf(const Run &run);

} // namespace layerscope
