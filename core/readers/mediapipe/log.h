#pragma once

#include "core/io/inputfile.h"
#include "core/model/profile.h"

#include <map>

namespace layerscope::mediapipe {

/// A stream and a packet's timestamp. Timestamps are identities: some are markers, so none is computed with.
using PacketId = std::pair<int32_t, int64_t>;

struct Record {
    enum class Kind : uint8_t { Process, Lifecycle, Scheduler, Throttle, Queued, Other };
    struct QueueSample {
        int32_t stream;
        std::optional<Nanos> time;
        int64_t size;
    };

    Kind kind;
    std::string_view typeName;
    /// None for the graph itself.
    StringId calculator;
    int32_t node;
    int32_t thread;
    int64_t frame;
    std::optional<Nanos> start;
    std::optional<Nanos> finish;
    std::vector<PacketId> inputs = {};
    std::vector<PacketId> outputs = {};
    std::vector<QueueSample> queues = {};
};

struct Histogram {
    double calls = 0;
    double totalMicros = 0;
    Number openMicros;
    Number closeMicros;
};

/// All the files of a run.
struct Log {
    /// Each file's records, with instant events merged.
    std::vector<std::vector<Record>> files;
    std::map<StringId, Histogram> histograms;
    Names streams;
    /// A calculator's class.
    std::map<StringId, std::string> classes;
    size_t recordCount = 0;
    std::optional<Span> extent;
};

/// Also fills the profile's graph and facts.
Log readLog(const std::vector<InputFile> &files, Profile &profile, const Task &task);
/// That of the file's first GraphTrace, which tells runs apart.
std::optional<int64_t> baseTimeOf(const InputFile &file);

} // namespace layerscope::mediapipe
