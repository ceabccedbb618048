#include "core/analysis/analysis.h"
#include "core/readers/tensorrt/inferences.h"
#include "core/readers/tensorrt/join.h"
#include "core/readers/tensorrt/lint.h"
#include "core/readers/tensorrt/measures.h"
#include "core/readers/tensorrt/origins.h"
#include "core/readers/tensorrt/runs.h"
#include "core/support/containers.h"
#include "core/support/limits.h"

#include <fmt/core.h>
#include <unordered_set>

namespace layerscope::tensorrt {
namespace {

constexpr ColumnSpec iterations{"iterations", "Profiled inferences", Unit::Count, Sums::No, Shown::Main};

template <class Named>
void keepPart(std::vector<Named> &list, size_t part)
{
    std::erase_if(list, [&](const Named &entry) { return optimisationProfile(entry.name) != part; });
    for (Named &entry : list)
        entry.name = withoutProfileMark(entry.name);
}

Log mergedLogs(const RunSource &run, Profile &profile, const Task &task)
{
    Log merged;
    for (const InputFile &file : run.files.all(Kind::Log)) {
        Log log = readLog(file, profile.diagnostics, task);
        appendAll(profile.facts, log.facts);
        if (!log.dumped.layers.empty())
            merged.dumped = std::move(log.dumped);
        if (!log.verbose.empty())
            merged.verbose = std::move(log.verbose);
        if (log.table)
            merged.table = std::move(log.table);
        if (log.medianLatencyUs)
            merged.medianLatencyUs = log.medianLatencyUs;
        if (merged.firstError.empty())
            merged.firstError = log.firstError;
    }
    return merged;
}

void fillBareNames(std::vector<EngineLayer> &layers, const std::vector<EngineLayer> &verbose)
{
    std::unordered_map<std::string_view, const EngineLayer *> byName;
    for (const EngineLayer &layer : verbose)
        byName.try_emplace(layer.name, &layer);
    for (EngineLayer &layer : layers) {
        if (const auto detailed = lookUp(byName, layer.name); detailed && !layer.detailed)
            layer = **detailed;
    }
}

Layer toLayer(const EngineLayer &source)
{
    Layer layer{.name = source.name,
                .type = source.type(),
                .tactic = source.field("TacticName"),
                .inputs = source.inputs,
                .outputs = source.outputs,
                .fields = source.fields};
    layer.precision = source.inputs.empty() ? "" : source.inputs.front().precision;
    layer.outputPrecision = source.outputs.empty() ? "" : source.outputs.front().precision;
    layer.device = source.field("LayerType") == "DLA" ? "DLA" : layer.type.empty() ? "" : "GPU";
    layer.movesData =
        isAnyOf(layer.type, {"Reformat", "MyelinReformat"}) || source.name.starts_with("Reformatting CopyNode");
    for (auto *tensors : {&layer.inputs, &layer.outputs}) {
        for (Tensor &tensor : *tensors)
            tensor.name = withoutProfileMark(tensor.name);
    }
    return layer;
}

void connect(GraphBuilder &graph, const Layer &layer, std::optional<Ref> subject,
             const std::unordered_set<std::string> &bindings)
{
    for (const Tensor &input : layer.inputs) {
        if (bindings.contains(input.name) && !graph.isWritten(input.name))
            graph.write(graph.addVertex(input.name), input.name);
    }
    if (subject) {
        const size_t vertex = graph.addVertex(layer.name, subject);
        for (const Tensor &input : layer.inputs)
            graph.read(vertex, input);
        for (const Tensor &output : layer.outputs)
            graph.write(vertex, output.name);
    } else if (!layer.inputs.empty() && !layer.outputs.empty()) {
        graph.passThrough(layer.inputs.front().name, layer.outputs.front().name);
    }
    for (const Tensor &output : layer.outputs) {
        if (bindings.contains(output.name))
            graph.read(graph.addVertex(output.name), output);
    }
}

/// No file holds a layer's start, so the layers are laid end to end: once in a row, and once more by type.
void addTreeAndTimeline(Profile &profile)
{
    NodeMerger nodes(profile);
    TrackIndex tracks(profile);
    AxisId axis;
    Nanos now = 0;
    for (const LayerId id : profile.layers.ids()) {
        const Layer &layer = profile.layers[id];
        const NodeId node = nodes.layer({}, id);
        if (!layer.tactic.empty())
            profile.nodes[nodes.child(node, NodeKind::DeviceItem, profile.strings.intern(layer.tactic))].detail = true;
        const Number average = profile.layerMeasures.number(col::avg, id.index());
        if (!average)
            continue;
        if (!axis) {
            axis = profile.axes.add({.title = "Layers, end to end",
                                     .caveat = "Average times laid end to end, not a recording. Profiling waits after "
                                               "each layer, so they add up to more than the latency.",
                                     .recorded = false});
        }
        const Nanos length = fromMicros(*average);
        profile.events.add(tracks.of({.name = "All layers", .axis = axis}), profile.nodes[node].name, Role::Layer, now,
                           length, node);
        if (!layer.type.empty())
            profile.events.add(tracks.of({.name = layer.type, .group = "By type", .axis = axis, .groupOrder = 1}),
                               profile.nodes[node].name, Role::Layer, now, length, node);
        now = std::min(now + length, limits::timeNanos);
    }
}

void addLayers(const std::vector<JoinedLayer> &rows, const Timings &timings, const Names &bindings,
               const std::optional<OnnxModel> &model, Profile &profile)
{
    Number wholeTime;
    for (const JoinedLayer &row : rows)
        accumulate(wholeTime, row.timing ? row.timing->totalUs : std::nullopt);
    OriginFinder origins(profile, model);
    GraphBuilder graph(profile.graph);
    const std::unordered_set<std::string> bindingSet(bindings.begin(), bindings.end());
    Sheet sheet;
    for (const JoinedLayer &row : rows) {
        Layer layer = toLayer(row.layer);
        origins.describe(row.layer, layer);
        connect(graph, layer,
                row.isHidden() ? std::nullopt : std::optional(Ref(profile.id, LayerId(profile.layers.size()))),
                bindingSet);
        if (row.isHidden())
            continue;
        const Timing timing = row.timing.value_or(Timing());
        sheet.addRow().set(col::calls.onRequest().unsummed(), row.timing ? timings.iterations : std::nullopt);
        sheet.set(col::total.onRequest(), timing.totalUs)
            .set(col::avg, timing.averageUs)
            .set(col::median, timing.medianUs);
        sheet.set(col::percent, percentOf(timing.totalUs, wholeTime));
        addMeasures(row.layer, sheet);
        sheet.set(col::originSource,
                  layer.origins.empty() ? Value() : Value(layer.evidence == Evidence::Recorded ? "metadata" : "name"));
        profile.layers.add(std::move(layer));
    }
    profile.layerMeasures = sheet.finish();
}

void addAdvice(const std::string &file, const Timings &timings, Profile &profile)
{
    if (timings.layers.empty())
        profile.diagnostics.note(file,
                                 "This run has no timings. Add the file that trtexec writes with --exportProfile.");
    else if (timings.iterations == 1)
        profile.diagnostics.note(file, "One inference was profiled, so each layer's time is a single sample.");
    if (std::ranges::all_of(profile.layers, [](const Layer &layer) { return layer.type.empty(); }))
        profile.diagnostics.note(file,
                                 "Only the layers' names are known. For types, shapes and tactics, build the engine "
                                 "with --profilingVerbosity=detailed and add the file of --exportLayerInfo.");
    profile.originAdvice =
        "TensorRT 8.6 and later record the origins when the engine is built with --profilingVerbosity=detailed. "
        "The .onnx beside the profile adds their types and the nodes that vanished.";
    profile.hooks.emptyReasons[TableId::Operators] = profile.hooks.emptyReasons[TableId::DeviceItems] =
        "TensorRT reports whole layers only; a layer's kernel is its tactic.";
    profile.hooks.emptyReasons[TableId::Steps] = profile.hooks.emptyReasons[TableId::Events] =
        "Add the file that trtexec writes with --exportTimes.";
}

Number readLatency(const RunSource &run, const Log &log, Profile &profile, const Task &task)
{
    Number latency;
    for (const InputFile &file : run.files.all(Kind::Facts)) {
        if (const Number fromFacts = readRunFacts(file, profile, task))
            latency = fromFacts;
    }
    const std::vector<InputFile> times = run.files.all(Kind::Times);
    for (size_t i = 1; i < times.size(); ++i)
        profile.diagnostics.warn(times[i].path(),
                                 "A run has one times file; " + times[0].name() + " was taken instead of this.");
    const Number recorded = times.empty() ? std::nullopt : readInferences(times.front(), profile, task);
    return recorded ? recorded : log.medianLatencyUs ? log.medianLatencyUs : latency;
}

} // namespace

void readRun(const RunSource &run, Profile &profile, const Task &task)
{
    Log log = mergedLogs(run, profile, task);
    const auto layerFile = run.files.first(Kind::LayerFile);
    const auto timingFile = run.files.first(Kind::Timings);
    const std::string mainFile =
        timingFile.value_or(run.files.first(Kind::Log).value_or(layerFile.value_or(run.files.front().file))).path();

    LayerList list = layerFile ? readLayerFile(*layerFile, profile.diagnostics, task) : std::move(log.dumped);
    const bool fromVerboseBlock = list.layers.empty();
    if (fromVerboseBlock)
        list.layers = log.verbose;
    fillBareNames(list.layers, log.verbose);
    Timings timings = timingFile ? readTimings(*timingFile, profile.diagnostics, task) : log.table.value_or(Timings());
    keepPart(list.layers, run.part);
    keepPart(timings.layers, run.part);
    std::erase_if(list.bindings, [](const std::string &name) { return optimisationProfile(name) != 0; });
    if (list.layers.empty() && timings.layers.empty()) {
        throw FileError(
            mainFile,
            fmt::format("it holds neither layers nor per-layer timings{}. Record them with:\n{}",
                        log.firstError.empty() ? "" : " (its first error: " + elideMiddle(log.firstError, 200) + ")",
                        recipe));
    }

    std::optional<OnnxModel> model;
    if (const auto modelFile = run.files.first(Kind::Model))
        model = readOnnxModel(*modelFile, profile.diagnostics, task);
    addLayers(joinByName(std::move(list.layers), timings.layers, {mainFile, timingFile.has_value(), fromVerboseBlock},
                         profile.diagnostics),
              timings, list.bindings, model, profile);
    addTreeAndTimeline(profile);
    addAdvice(mainFile, timings, profile);
    if (!list.bindings.empty())
        profile.addFact("Engine", "Bindings", join(list.bindings, ", "));

    profile.averagesOnly = true;
    if (!timings.layers.empty())
        profile.metrics.push_back(Metric::of(col::avg, "Layer time"));
    for (const ColumnSpec &column : {col::macs, col::weightBytes, col::outputBytes}) {
        if (profile.layerMeasures.sum(column.id) > 0.0)
            profile.metrics.push_back(Metric::of(column, column.unit == Unit::Macs          ? "MACs"
                                                         : column.id == col::weightBytes.id ? "Weight bytes"
                                                                                            : "Output bytes"));
    }
    profile.hooks.findingRules.emplace_back(addLintFindings);
    profile.hooks.amendments[TableId::Layers] = addRates;
    profile.hooks.amendments[TableId::Summary] = [count = timings.layers.empty() ? std::nullopt : timings.iterations,
                                                  latency = readLatency(run, log, profile, task)](const Analysis &,
                                                                                                  Table &summary) {
        summary.add(iterations, std::vector<Value>{count});
        summary.add(col::latencyMedian, std::vector<Value>{latency});
    };
}

} // namespace layerscope::tensorrt
