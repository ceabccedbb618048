#pragma once

#include "core/readers/common/engine/layerfile.h"

// What trtexec's files say, before layers and timings are joined.
namespace layerscope::tensorrt {

/// trtexec gives all its times in milliseconds.
inline constexpr double microsPerMilli = 1000;

struct Timing {
    std::string name;
    Number totalUs;
    Number averageUs;
    Number medianUs;
};

struct Timings {
    std::vector<Timing> layers;
    std::optional<int64_t> iterations;
};

struct Log {
    LayerList dumped;
    std::vector<EngineLayer> verbose;
    std::optional<Timings> table;
    std::vector<Section> facts;
    Number medianLatencyUs;
    std::string firstError;
};

/// The file itself; or where a script has appended several exports to one file, each of those.
std::vector<InputFile> exportsIn(const InputFile &file);
Timings readTimings(const InputFile &file, Diagnostics &diagnostics, const Task &task);
Log readLog(const InputFile &file, Diagnostics &diagnostics, const Task &task);

} // namespace layerscope::tensorrt
