#pragma once

#include "core/model/fields.h"
#include "core/readers/probe.h"
#include "core/support/number.h"

// What benchmark_model reports, in any of its three forms.
namespace layerscope::litert {

struct OperatorRow {
    std::string type;
    std::string name;
    /// In one inference.
    int64_t timesCalled = 0;
    Number microsPerInference = {};
    /// Over all inferences; absent if their number is.
    Number totalMicros = {};
    Number count = {};

    // Only the proto has these.
    Number leastMicros = {};
    Number greatestMicros = {};
    int64_t runOrder = 0;
};

struct GraphProfile {
    /// Its place in the model; none for the inside of a delegate.
    std::optional<size_t> index = 0;
    /// The inferences in which it ran.
    Number inferences = {};
    std::vector<OperatorRow> rows = {};
};

struct Recording {
    std::vector<GraphProfile> graphs;
    Number initMicros;
    Number meanMicros;
    /// The options, and what the initialisation took.
    std::vector<Section> facts;
};

inline constexpr std::string_view regularRunsHeading = "Operator-wise Profiling Info for Regular Benchmark Runs";

/// The console's output, or the CSV.
Recording readTextForm(const InputFile &file, Diagnostics &diagnostics, const Task &task);

bool isProtoForm(const Probe &probe);
Recording readProtoForm(const InputFile &file, Diagnostics &diagnostics, const Task &task);

} // namespace layerscope::litert
