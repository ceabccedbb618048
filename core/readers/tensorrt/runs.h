#pragma once

#include "core/readers/reader.h"
#include "core/readers/tensorrt/engine.h"

namespace layerscope::tensorrt {

enum class Kind : uint8_t { LayerFile, Timings, Times, Log, Facts, Model };

/// Decides which files describe the same engine, and makes a run of each of its optimisation profiles.
std::vector<RunSource> formRuns(const std::string &folderName, const RunFiles &files, Diagnostics &diagnostics);

/// Reads one of those runs.
FormatExtensionPtr readRun(const RunSource &run, Profile &profile, const Task &task);

inline constexpr std::string_view recipe =
    "trtexec --onnx=m.onnx --saveEngine=m.engine --profilingVerbosity=detailed\n"
    "trtexec --loadEngine=m.engine --profilingVerbosity=detailed --separateProfileRun \\\n"
    "        --exportLayerInfo=m.graph.json --exportProfile=m.profile.json --exportTimes=m.timing.json > m.log 2>&1";

} // namespace layerscope::tensorrt
