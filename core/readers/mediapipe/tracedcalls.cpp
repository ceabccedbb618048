#include "core/readers/mediapipe/tracedcalls.h"

#include "core/support/containers.h"

#include <tuple>
#include <unordered_set>

namespace layerscope::mediapipe {

namespace {

using Producers = std::map<PacketId, const Record *>;
/// A node, a frame and a thread.
using CallKey = std::tuple<int32_t, int64_t, int32_t>;

CallKey keyOf(const Record &record)
{
    return {record.node, record.frame, record.thread};
}

/// The earliest time upstream of a call. As in MediaPipe's Reporter, each node is passed only once.
Nanos originOf(const Record &call, const Producers &producers)
{
    Nanos origin = INT64_MAX;
    std::unordered_set<int32_t> passed;
    std::vector<const Record *> toVisit = {&call};
    while (!toVisit.empty()) {
        const Record &record = *toVisit.back();
        toVisit.pop_back();
        origin = std::min(origin, record.start.value_or(record.finish.value_or(INT64_MAX)));
        if (passed.contains(record.node))
            continue;
        passed.insert(record.node);
        for (auto input = record.inputs.rbegin(); input != record.inputs.rend(); ++input) {
            if (const auto producer = lookUp(producers, *input))
                toVisit.push_back(*producer);
        }
    }
    return origin;
}

void addFile(const std::vector<Record> &file, std::map<StringId, TracedCalls> &all)
{
    // A call that spans two of the profiler's intervals is written as two records: its start, and its finish.
    std::map<CallKey, Nanos> unfinished;
    Producers producers;
    for (const Record &record : file) {
        if (record.kind != Record::Kind::Process)
            continue;
        if (record.start && !record.finish)
            unfinished[keyOf(record)] = *record.start;
        for (const PacketId &packet : record.outputs)
            producers[packet] = &record;
    }

    for (const Record &record : file) {
        if (record.kind != Record::Kind::Process)
            continue;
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
            calls.latencies.push_back(toMicros(*record.start - originOf(record, producers)));
        } else if (const auto start = lookUp(unfinished, keyOf(record))) {
            calls.times.push_back(toMicros(*record.finish - *start));
            calls.latencies.push_back(0); // The Reporter's answer: the second record has no inputs to follow.
        }
    }
}

} // namespace

std::map<StringId, TracedCalls> tracedCallsOf(const Log &log)
{
    std::map<StringId, TracedCalls> all;
    for (const std::vector<Record> &file : log.files)
        addFile(file, all);
    return all;
}

} // namespace layerscope::mediapipe
