#pragma once

#include "core/io/inputfile.h"
#include "core/model/network.h"
#include "core/support/text.h"

#include <map>

namespace layerscope::netrans {

// The JSON files of an export. Three kinds of id occur in them, and are never mixed.

/// A layer of the imported model.
enum class OriginUid : int64_t {};
/// A layer of the graph that the exporter wrote.
enum class FusedUid : int64_t {};
/// A unit that the driver compiled.
enum class NodeNumber : uint64_t {};

enum class Engine : uint8_t { None, Shader, Nn, Tp, Software, Scaler, Nbg };
/// The distinct engines, as `SHADER+NN`.
std::string engineNames(std::vector<Engine> engines);

/// Sets the layer's device and processor.
void setEngines(Layer &layer, const std::vector<Engine> &engines);

struct ModelLayer {
    std::string lid;
    std::optional<OriginUid> uid;
    std::string op;
    /// The lids that it reads.
    Names inputs;
    Fields parameters;
};

struct Model {
    std::string name;
    std::vector<ModelLayer> layers;
    Fields metadata;
    /// Only in a report.
    Fields totals;
};

struct FusedTrace {
    struct Entry {
        std::vector<FusedUid> became;
        std::vector<OriginUid> partners;
        Shapes shapes;
    };
    std::vector<FusedUid> fusedUids;
    std::map<OriginUid, Entry> entries;
};

struct NodeTraceEntry {
    std::optional<FusedUid> uid;
    std::vector<FusedUid> sharers;
    std::vector<std::pair<NodeNumber, Engine>> nodes;
};

/// None for -1, in either of its spellings.
std::optional<FusedUid> fusedUidOf(std::optional<int64_t> number);

Model readModel(const InputFile &file, Diagnostics &diagnostics, const Task &task);
FusedTrace readFusedTrace(const InputFile &file, Diagnostics &diagnostics, const Task &task);
std::vector<NodeTraceEntry> readNodeTrace(const InputFile &file, Diagnostics &diagnostics, const Task &task);

} // namespace layerscope::netrans
