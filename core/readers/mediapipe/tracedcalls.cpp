#include "core/readers/mediapipe/tracedcalls.h"

#include "core/readers/mediapipe/upstream.h"
#include "core/support/containers.h"

#include <tuple>

namespace layerscope::mediapipe {

namespace {

/// A node, a frame and a thread.
using CallKey = std::tuple<int32_t, int64_t, int32_t>;

CallKey keyOf(const Record &record)
{
    return {record.node, record.frame, record.thread};
}

void addFile(const std::vector<Record> &file, std::map<StringId, TracedCalls> &all, const Task &task)
{
    // A call that spans two of the profiler's intervals is written as two records: its start, and its finish.
    std::map<CallKey, Nanos> unfinished;
    for (const Record &record : file) {
        if (record.kind == Record::Kind::Process && record.start && !record.finish)
            unfinished[keyOf(record)] = *record.start;
    }
    Upstream upstream(file);

    for (const Record &record : file) {
        if (record.kind != Record::Kind::Process)
            continue;
        task.check();
        TracedCalls &calls = all[record.calculator];
        calls.threads.insert(record.thread);
        calls.last = std::max(calls.last, record.finish);
        if (record.start) {
            ++calls.started;
            calls.first = std::min(calls.first.value_or(INT64_MAX), *record.start);
        }
        if (!record.finish)
            continue;
        if (record.start) {
            calls.times.push_back(toMicros(*record.finish - *record.start));
            calls.latencies.push_back(toMicros(*record.start - upstream.earliestTime(record)));
        } else if (const auto start = lookUp(unfinished, keyOf(record))) {
            calls.times.push_back(toMicros(*record.finish - *start));
            calls.latencies.push_back(0); // The Reporter's answer: the second record has no inputs to follow.
        }
    }
}

} // namespace

std::map<StringId, TracedCalls> tracedCallsOf(const Log &log, const Task &task)
{
    std::map<StringId, TracedCalls> all;
    for (const std::vector<Record> &file : log.files)
        addFile(file, all, task);
    return all;
}

} // namespace layerscope::mediapipe
