#include "core/io/protobuf/wiremessage.h"
#include "core/readers/litert/recording.h"
#include "core/support/quantities.h"
#include "core/support/unicode.h"

#include <algorithm>

namespace layerscope::litert {
namespace {

using WireField = WireMessage::Field;

// Field numbers of profiling_info.proto.
enum : uint8_t { FileInitialisation = 2, FileRegularRuns = 3 };
enum : uint8_t { ProfileGraphs = 1, ProfileDelegates = 2 };
enum : uint8_t { GraphIndex = 2, GraphRows = 3, DelegateRows = 2 };
enum : uint8_t { RowType = 1, RowTime = 2, RowTimesCalled = 4, RowName = 5, RowRunOrder = 6 };
enum : uint8_t { TimeLeast = 6, TimeGreatest = 7, TimeTotal = 8, TimeCount = 9 };

Number amountIn(const WireMessage &message, uint32_t field)
{
    const int64_t amount = message[field].integer();
    return amount >= 0 ? Number(static_cast<double>(amount)) : std::nullopt;
}

OperatorRow rowIn(const WireMessage &message)
{
    const WireMessage time(message[RowTime].bytes);
    return {.type = validUtf8(message[RowType].bytes),
            .name = validUtf8(message[RowName].bytes),
            .timesCalled = std::max<int64_t>(0, message[RowTimesCalled].integer()),
            .totalMicros = amountIn(time, TimeTotal),
            .count = amountIn(time, TimeCount),
            .leastMicros = amountIn(time, TimeLeast),
            .greatestMicros = amountIn(time, TimeGreatest),
            .runOrder = message[RowRunOrder].integer()};
}

GraphProfile graphOf(std::optional<size_t> index, const std::vector<WireField> &rows)
{
    GraphProfile graph{.index = index};
    for (const WireField &field : rows) {
        if (field.isCut)
            continue;
        const OperatorRow &row = graph.rows.emplace_back(rowIn(WireMessage(field.bytes)));
        if (!graph.inferences)
            graph.inferences = quotient(row.count, static_cast<double>(row.timesCalled));
    }
    for (OperatorRow &row : graph.rows)
        row.microsPerInference = quotient(row.totalMicros, graph.inferences);
    return graph;
}

std::vector<GraphProfile> graphsIn(const WireMessage &profile)
{
    std::vector<GraphProfile> graphs;
    for (const WireField &field : profile.all(ProfileGraphs)) {
        const WireMessage graph(field.bytes);
        graphs.push_back(graphOf(graph[GraphIndex].value, graph.all(GraphRows)));
    }
    for (const WireField &field : profile.all(ProfileDelegates))
        graphs.push_back(graphOf(std::nullopt, WireMessage(field.bytes).all(DelegateRows)));
    return graphs;
}

} // namespace

bool isProtoForm(const Probe &probe)
{
    WireMessage file(probe.head());
    while (const std::optional<WireField> field = file.next()) {
        if (!field->hasBytes || field->number > FileRegularRuns)
            return false;
        if (field->number != FileRegularRuns)
            continue;
        for (const GraphProfile &graph : graphsIn(WireMessage(field->bytes))) {
            if (std::ranges::any_of(graph.rows,
                                    [](const OperatorRow &row) { return !row.name.empty() && row.count > 0.0; }))
                return true;
        }
    }
    return false;
}

Recording readProtoForm(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    const std::string bytes = file.readAll(diagnostics, task);
    const WireMessage message(bytes);
    const WireField regular = message[FileRegularRuns];
    if (regular.isCut)
        diagnostics.warn(file.path(), "It is cut short, so later operators may be missing.");

    Recording recording;
    recording.graphs = graphsIn(WireMessage(regular.bytes));
    Section initialisation{.title = "Initialisation", .fields = {}};
    for (const GraphProfile &graph : graphsIn(WireMessage(message[FileInitialisation].bytes))) {
        for (const OperatorRow &row : graph.rows)
            initialisation.fields.push_back({.name = row.name, .value = formatQuantity(row.totalMicros, Unit::Micros)});
    }
    if (!initialisation.fields.empty())
        recording.facts.push_back(std::move(initialisation));
    return recording;
}

} // namespace layerscope::litert
