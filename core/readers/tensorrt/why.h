#pragma once

#include "core/analysis/analysis.h"

// What an engine's files say about why it is slow.

namespace layerscope::tensorrt {

/// Row n of `figures` is layer n.
RunWork workOfEngine(const Network &network, const Table &figures);
std::optional<RecordedGpu> gpuOfEngine(const RunInfo &info);

/// The findings about the engine as a whole.
void addEngineFindings(const Analysis &analysis, Findings &findings);

} // namespace layerscope::tensorrt
