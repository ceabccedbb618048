#pragma once

#include "core/analysis/formatextension.h"
#include "core/io/inputfile.h"
#include "core/io/protobuf/protobuf.h"
#include "core/model/builders.h"

#include <unordered_set>

namespace layerscope::tensorflow {

struct GraphNode {
    std::string name;
    std::string op;
    /// As written: `name`, `name:slot` or `^name`.
    Names inputs;
};

/// Executions and device items, from whichever kind of file. Their events are in the profile already.
struct Recording {
    struct Execution {
        EventId event;
        /// Which layer: its device and node.
        StringId key;
        Nanos opTime;
        size_t step;
    };
    struct Item {
        EventId event;
        /// The key that its layer would have.
        StringId key;
        size_t step;
        /// Where correlations tell: the host event that launched it, and the execution around that.
        EventId launch = {};
        EventId execution = {};
    };
    struct Node {
        /// As its last execution has it.
        Layer layer;
        Number outputBytes = {};
        Nanos lastStart = INT64_MIN;
        /// What it read as executed, from its label.
        Names inputs = {};
    };

    explicit Recording(Profile &run) : profile(run), tracks(run) { run.timeline.axes.add({.title = "Recorded"}); }
    /// Keys count from 0, and each has its entry in `nodes`.
    StringId keyOf(std::string_view device, std::string_view node);

    Profile &profile;
    TrackIndex tracks;
    IdVector<StringId, Node> nodes;
    std::vector<Execution> executions;
    std::vector<Item> items;
    std::unordered_set<std::string> devicesWithItems;
    /// One for each RunMetadata.
    Names stepNames;
    /// Types from the graphs as executed.
    std::unordered_map<std::string, std::string> partitionTypes;
    /// The graph as the author built it.
    std::optional<std::vector<GraphNode>> graph;

private:
    StringPool m_keys;
};

/// A RunMetadata, or with `isBare` a StepStats, as one more step.
void readStep(std::string_view bytes, ProtobufForm form, bool isBare, std::string name, const std::string &file,
              Recording &recording);
/// Most event files hold only summaries. It reads up to the first record that has timings.
bool holdsRunMetadata(const InputFile &eventFile, const Task &task);
void readEventFile(const InputFile &file, Recording &recording, const Task &task);
void readXSpace(const InputFile &file, Recording &recording, const Task &task);
std::vector<GraphNode> readGraph(std::string_view bytes, ProtobufForm form, const std::string &file,
                                 Diagnostics &diagnostics);

/// Each node's innermost frame outside a library.
using Positions = std::unordered_map<std::string, SourcePosition>;
Positions readOpLog(const InputFile &file, Diagnostics &diagnostics, const Task &task);
Positions readDebugInfo(const InputFile &file, Diagnostics &diagnostics, const Task &task);

/// Makes layers, calls, steps, origins and the graph.
FormatExtensionPtr assemble(Recording &recording, const Positions &positions);

} // namespace layerscope::tensorflow
