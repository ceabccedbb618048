#pragma once

#include "core/io/inputfile.h"
#include "core/io/json/jsonrepair.h"
#include "core/io/trace/traceevent.h"
#include "core/support/parallel.h"

namespace layerscope {

/// How one producer writes its traces.
struct TraceDialect {
    /// The keys of `args` to pull out; at most 32.
    std::span<const std::string_view> arguments = {};
    /// The key with which it starts an event.
    std::string_view firstKey = "ph";
    std::vector<LooseString> loose = {{"name", "pid"}};
    /// The array form may lack its bracket, unless the producer always writes it.
    bool closesItsList = false;
};

/// Takes windows' events in two steps, so that a sink can do most of its work on all threads. It gets one window after
/// another, but not every one, and a window may be prepared and then never stored.
class TraceBatch
{
public:
    virtual ~TraceBatch() = default;
    /// Runs beside everything else, so it must not touch the sink.
    virtual void prepare(std::span<const TraceEvent> events) = 0;
    /// In place of TraceSink::take(), for the events that were prepared last.
    virtual void store(double progress) = 0;
};

/// Gets a trace's contents in file order, on one thread at a time.
class TraceSink
{
public:
    virtual ~TraceSink() = default;
    /// `progress` is the part of the file that has been read.
    virtual void take(std::span<const TraceEvent> events, double progress) = 0;
    /// A top-level key other than `traceEvents`, with its value as valid JSON.
    virtual void takeMember(std::string_view, std::string_view) {}
    /// Null for a sink that has nothing to prepare. Any thread may ask, at any time.
    virtual std::unique_ptr<TraceBatch> newBatch() { return nullptr; }
};

struct StreamOptions {
    /// Small enough for a window and its index to stay in a core's cache.
    size_t windowBytes = size_t(256) << 10;
    size_t threads = coreCount();
};

/// Reads a JSON trace in windows, on several threads. A window is cut at a guessed boundary between events and parsed
/// strictly; one that fails is repaired event by event. The result depends on neither option.
JsonFaults streamTrace(const InputFile &file, const TraceDialect &dialect, TraceSink &sink, Diagnostics &diagnostics,
                       const Task &task, const StreamOptions &options = {});

} // namespace layerscope
