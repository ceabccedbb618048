#pragma once

#include "core/readers/netrans/files.h"

#include <algorithm>

namespace layerscope::netrans {

/// One operation in one pass.
struct Block {
    int64_t layerId = 0;
    std::string layerName = {};
    int64_t index = 0;
    std::string op = {};
    Engine engine = Engine::None;
    std::optional<int64_t> uid = {};
    std::optional<int64_t> operationId = {};
    std::string kernel = {};
    Number micros = {};
    Number readBytes = {};
    Number writeBytes = {};
    Number totalCycles = {};
    Number idleCycles = {};

    /// The total runs on while the host works, so only the busy part counts.
    Number cycles() const
    {
        return totalCycles && idleCycles ? Number(std::max(0.0, *totalCycles - *idleCycles)) : std::nullopt;
    }
};

struct DriverLog {
    /// Whole passes only.
    std::vector<Block> blocks;
    size_t passLength = 0;
    bool hasHeaders = false;
};

/// Throws FileError if the text has neither headers nor counters.
DriverLog readDriverLog(const InputFile &file, Diagnostics &diagnostics, const Task &task);

} // namespace layerscope::netrans
