#include "core/readers/rknn/assemble.h"

#include "core/readers/common/averages.h"
#include "core/readers/common/calltreebuilder.h"
#include "core/readers/common/devices.h"
#include "core/readers/rknn/extension.h"
#include "core/readers/rknn/origins.h"
#include "core/support/containers.h"
#include "core/support/limits.h"

#include <fmt/format.h>

namespace layerscope::rknn {
namespace {

std::string_view precisionOf(std::string_view dataType)
{
    static const std::map<std::string_view, std::string_view> precisions = {
        {"FLOAT16", "FP16"}, {"FLOAT", "FP32"}, {"FLOAT32", "FP32"}, {"BFLOAT16", "BF16"}};
    return lookUp(precisions, dataType).value_or(dataType);
}

Layer layerOf(const TableRow &row)
{
    Layer layer{.name = row.fullName.empty() ? fmt::format("{} #{}", row.type, row.id) : row.fullName,
                .type = row.type,
                .precision = std::string(precisionOf(row.dataType)),
                .device = row.target,
                .processor = processorNamed(row.target),
                .evidence = Evidence::ReadFromName,
                .inserted = row.isEnd(),
                .movesData = isAnyOf(row.type, {"Transpose", "Reshape", "exDataConvert"}),
                .isBookkeeping = row.isEnd(),
                .inputs = tensorsIn(row.inputShapes),
                .outputs = tensorsIn(row.outputShapes),
                .fields = {{.name = "ID", .value = std::to_string(row.id)},
                           {.name = "InputShape", .value = row.inputShapes},
                           {.name = "OutputShape", .value = row.outputShapes}}};
    // The other inputs of a convolution are mostly its weights, which other runtimes do not list.
    if (row.isConvolution() && layer.inputs.size() > 1)
        layer.inputs.resize(1);
    return layer;
}

void addOrigins(const TableRows &rows, const std::optional<InputFile> &file, Profile &profile, const Task &task)
{
    if (!file) {
        makeOriginsOfNames(rows, profile);
        profile.network.originAdvice = "A fused layer names only its first node. The .onnx that was converted, beside "
                                       "the profile, gives the others and the graph.";
        return;
    }
    const ModelOrigins model(readOnnxModel(*file, profile.diagnostics, task), profile);
    findOriginsInModel(rows, model, profile.network);
    if (model.checkFit(*file))
        model.linkLayers();
}

/// Each table is a step, with its layers end to end on the track of their target.
void addInferences(const std::vector<TableRows> &tables, Profile &profile)
{
    profile.costModel.callsAreLaidEndToEnd = true;
    Timeline &timeline = profile.timeline;
    const AxisId axis = timeline.axes.add(
        {.title = "Layers, end to end",
         .caveat = "Measured times laid end to end, not a recording. Collecting them slows the run, and their sum is "
                   "not the latency.",
         .recorded = false});
    TrackIndex tracks(profile);
    CallTreeBuilder calls(profile);
    Nanos now = 0;
    for (const TableRows &rows : tables) {
        const Nanos start = now;
        for (const LayerId id : profile.network.layers.ids()) {
            const Layer &layer = profile.network.layers[id];
            const Nanos length = std::min(fromMicros(rows[id.index()].micros.value_or(0)), limits::timeNanos - now);
            const TrackId track =
                tracks.of({.name = layer.device, .axis = axis, .order = layer.processor == Processor::Cpu ? 2 : 1});
            const EventId event =
                timeline.events.add(track, profile.strings.intern(layer.name), Role::Layer, now, length);
            calls.addLayerCall(event, id, {}, CallTreeBuilder::LayerCost::HostTime);
            now += length;
        }
        const std::string name = fmt::format("Inference {}", timeline.steps.size());
        const EventId event = timeline.events.add(tracks.of({.name = "Inferences", .axis = axis}),
                                                  profile.strings.intern(name), Role::Step, start, now - start);
        // So that a last layer of no length still starts within its own step.
        now = std::min(now + 1, limits::timeNanos);
        timeline.steps.push_back({.name = name, .span = {.start = start, .end = now}, .event = event});
    }
    calls.finish();
    if (tables.size() == 1)
        profile.diagnostics.note(profile.info.files.front(),
                                 "One inference was profiled, so each layer's time is a single sample.");
}

void addEstimates(const Table &figures, Profile &profile)
{
    profile.costModel.figures = CostModel::Figures::StepAverages;
    layEndToEnd(figures, col::cycles,
                "The compiler's estimates laid end to end; nothing ran. Layers without an estimate are missing.",
                profile);
    profile.diagnostics.note(profile.info.files.front(),
                             "Nothing ran: the cycles are the compiler's estimates, and some layers have none. For "
                             "times, run on the board with RKNN_LOG_LEVEL=4.");
}

} // namespace

FormatExtensionPtr assemble(Recording recording, const std::optional<InputFile> &model, Profile &profile,
                            const Task &task)
{
    LAYERSCOPE_ASSERT(!recording.tables.empty());
    const TableRows &rows = recording.tables.back();
    for (const TableRow &row : rows)
        profile.network.layers.add(layerOf(row));
    markHandOvers(profile.network);
    addOrigins(rows, model, profile, task);

    Table figures = figuresOf(rows);
    profile.costModel.cyclesAreEstimates = true;
    if (recording.hasTimes)
        addInferences(recording.tables, profile);
    else
        addEstimates(figures, profile);
    for (const auto &[name, value] : recording.facts)
        profile.addFact("RKNN", name, value);
    return makeExtension(profile, std::move(recording), std::move(figures));
}

} // namespace layerscope::rknn
