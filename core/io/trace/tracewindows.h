#pragma once

#include "core/io/inputfile.h"
#include "core/io/trace/traceparser.h"

namespace layerscope {

/// A stretch of a trace's file, cut where an event seems to start. A spare byte before it and padding after it let it
/// be parsed in place as a JSON array.
struct TraceWindow {
    std::string buffer;
    /// In the buffer.
    size_t start = 1;
    size_t length = 0;
    /// In the file.
    uint64_t offset = 0;
    /// Its place among the windows.
    size_t number = 0;
    /// The comma after its last event, where it seems to end between two.
    std::optional<size_t> comma;
    bool isLast = false;
    double progress = 0;

    std::string_view text() const { return {buffer.data() + start, length}; }
    /// False unless it is a valid list of events.
    bool parse(TraceParser &parser);
};

/// Cuts a file into windows. Several threads may ask at once.
class TraceWindows
{
public:
    virtual ~TraceWindows() = default;
    /// Fills in the next window. False if there is none.
    virtual bool read(TraceWindow &window) = 0;
};

/// Threads read a plain file side by side, and anything that must be decoded in turns. `storedSize` is for progress.
std::unique_ptr<TraceWindows> windowsOf(ByteSource &source, uint64_t storedSize, size_t windowBytes);

} // namespace layerscope
