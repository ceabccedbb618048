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
        if (!totalCycles || !idleCycles)
            return std::nullopt;
        return std::max(0.0, *totalCycles - *idleCycles);
    }
};

struct DriverLog {
    /// Whole passes only.
    std::vector<Block> blocks;
    size_t passLength = 0;
    /// Without them the log has only counters: no names and no times.
    bool hasHeaders = false;

    size_t passCount() const { return blocks.size() / passLength; }
};

/// Throws FileError if the text has neither headers nor counters.
DriverLog readDriverLog(const InputFile &file, Diagnostics &diagnostics, const Task &task);

} // namespace layerscope::netrans
