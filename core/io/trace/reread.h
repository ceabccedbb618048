#pragma once

#include "core/io/trace/tracestream.h"
#include "core/model/fields.h"

namespace layerscope {

// Events keep only their offset in the file. These go back for their arguments, and throw FileError if the file has
// changed since.

/// All the arguments of one event.
Fields traceArgumentsAt(const InputFile &file, uint64_t offset, const TraceDialect &dialect, const Task &task);

/// Visits the events at these ascending offsets, each with its place among them, and with the arguments that the
/// dialect names. It passes through the file once, and parses nothing else.
void rereadEvents(const InputFile &file, const std::vector<uint64_t> &offsets, const TraceDialect &dialect,
                  const Task &task, const std::function<void(size_t place, const TraceEvent &)> &visit);

} // namespace layerscope
