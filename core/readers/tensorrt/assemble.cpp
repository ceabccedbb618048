#include "core/readers/common/averages.h"
#include "core/readers/common/devices.h"
#include "core/readers/common/engine/layers.h"
#include "core/readers/common/engine/measures.h"
#include "core/readers/common/engine/origins.h"
#include "core/readers/tensorrt/extension.h"
#include "core/readers/tensorrt/inferences.h"
#include "core/readers/tensorrt/join.h"
#include "core/readers/tensorrt/runs.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <unordered_set>

namespace layerscope::tensorrt {
namespace {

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
        appendAll(profile.info.facts, log.facts);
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

/// Gives the layers' figures.
Table addLayers(const std::vector<JoinedLayer> &rows, const Timings &timings, const Names &bindings,
                const std::optional<OnnxModel> &model, Profile &profile)
{
    Number wholeTime;
    for (const JoinedLayer &row : rows) {
        if (row.timing)
            accumulate(wholeTime, row.timing->totalUs);
    }
    OriginFinder origins(profile, model);
    GraphBuilder graph(profile.network.graph);
    const std::unordered_set<std::string> bindingSet(bindings.begin(), bindings.end());
    TableBuilder builder;
    for (const JoinedLayer &row : rows) {
        Layer layer = toLayer(row.layer);
        origins.describe(row.layer, layer);
        if (row.isHidden()) {
            connect(graph, layer, std::nullopt, bindingSet);
            continue;
        }
        connect(graph, layer, Ref(profile.id, LayerId(profile.network.layers.size())), bindingSet);
        const Timing timing = row.timing.value_or(Timing());
        builder.addRow().set(col::calls.onRequest().unsummed(), row.timing ? timings.iterations : std::nullopt);
        builder.set(col::total.onRequest(), timing.totalUs)
            .set(col::avg, timing.averageUs)
            .set(col::median, timing.medianUs);
        builder.set(col::percent, percentOf(timing.totalUs, wholeTime));
        addMeasures(row.layer, builder);
        builder.set(col::originSource, originSourceOf(layer));
        profile.network.layers.add(std::move(layer));
    }
    return builder.finish();
}

void addAdvice(const std::string &file, const Timings &timings, Profile &profile)
{
    if (timings.layers.empty())
        profile.diagnostics.note(file,
                                 "This run has no timings. Add the file that trtexec writes with --exportProfile.");
    else if (timings.iterations == 1)
        profile.diagnostics.note(file, "One inference was profiled, so each layer's time is a single sample.");
    if (std::ranges::all_of(profile.network.layers, [](const Layer &layer) { return layer.type.empty(); }))
        profile.diagnostics.note(file,
                                 "Only the layers' names are known. For types, shapes and tactics, build the engine "
                                 "with --profilingVerbosity=detailed and add the file of --exportLayerInfo.");
    profile.network.originAdvice =
        "TensorRT 8.6 and later record the origins when the engine is built with --profilingVerbosity=detailed. "
        "The .onnx beside the profile adds their types and the nodes that vanished.";
}

/// A DLA's subgraph is named in braces, and has a `finish` or copies to its memory (`nvm`) around it. Its own time is
/// only that of submitting it.
void markDlaSubgraphs(const std::string &file, bool hasTimings, Profile &profile)
{
    auto &layers = profile.network.layers;
    std::unordered_set<std::string_view> finished;
    bool hasDlaCopies = false;
    for (const Layer &layer : layers) {
        if (std::string_view name = layer.name; stripSuffix(name, " finish"))
            finished.insert(name);
        hasDlaCopies = hasDlaCopies || endsWithAny(layer.name, {" to nvm", " from nvm"});
    }
    Names subgraphs;
    for (Layer &layer : layers) {
        const bool isInBraces = layer.name.starts_with('{') && layer.name.ends_with('}');
        if (isInBraces && layer.device.empty() &&
            (finished.contains(layer.name) || (hasDlaCopies && !contains(layer.name, "ForeignNode")))) {
            layer.device = "DLA";
            layer.isOpaque = false;
            layer.processor = processorNamed(layer.device);
        }
        if (layer.device == "DLA")
            subgraphs.push_back(elideMiddle(layer.name, 60));
    }
    if (hasTimings && !subgraphs.empty())
        profile.diagnostics.warn(
            file, fmt::format("The time of a DLA subgraph ({}) is only that of submitting it. The wait for its result "
                              "is charged to the next copy or reformatter, which is not slow itself.",
                              joinSome(subgraphs, 2)));
}

Inferences readInferencesOf(const RunSource &run, const Log &log, Profile &profile, const Task &task)
{
    Number digestedLatency;
    for (const InputFile &file : run.files.all(Kind::Facts)) {
        if (const Number latency = readRunFacts(file, profile, task))
            digestedLatency = latency;
    }
    const std::vector<InputFile> times = run.files.all(Kind::Times);
    for (size_t i = 1; i < times.size(); ++i)
        profile.diagnostics.warn(times[i].path(),
                                 "A run has one times file; " + times[0].name() + " was taken instead of this.");

    Inferences inferences;
    if (!times.empty())
        inferences = readInferences(times.front(), profile, task);
    // The log's figure is rounded, and trex's digest is a copy of the log's.
    if (!inferences.medianLatency)
        inferences.medianLatency = log.medianLatencyUs;
    if (!inferences.medianLatency)
        inferences.medianLatency = digestedLatency;
    return inferences;
}

/// The file that messages about the whole run name.
std::string mainFileOf(const RunSource &run)
{
    for (const Kind kind : {Kind::Timings, Kind::Log, Kind::LayerFile}) {
        if (const auto file = run.files.first(kind))
            return file->path();
    }
    LAYERSCOPE_ASSERT(!run.files.empty());
    return run.files.front().file.path();
}

std::string emptyRunMessage(const Log &log)
{
    constexpr size_t longestQuote = 200;
    std::string quote;
    if (!log.firstError.empty())
        quote = " (its first error: " + elideMiddle(log.firstError, longestQuote) + ")";
    return fmt::format("it holds neither layers nor per-layer timings{}. Record them with:\n{}", quote, recipe);
}

} // namespace

FormatExtensionPtr readRun(const RunSource &run, Profile &profile, const Task &task)
{
    Log log = mergedLogs(run, profile, task);
    const auto layerFile = run.files.first(Kind::LayerFile);
    const auto timingFile = run.files.first(Kind::Timings);
    const std::string mainFile = mainFileOf(run);

    LayerList list = layerFile ? readLayerFile(*layerFile, profile.diagnostics, task) : std::move(log.dumped);
    const bool fromVerboseBlock = list.layers.empty();
    if (fromVerboseBlock)
        list.layers = log.verbose;
    fillBareNames(list.layers, log.verbose);
    Timings timings = timingFile ? readTimings(*timingFile, profile.diagnostics, task) : log.table.value_or(Timings());
    keepPart(list.layers, run.part);
    keepPart(timings.layers, run.part);
    std::erase_if(list.bindings, [](const std::string &name) { return optimisationProfile(name) != 0; });
    if (list.layers.empty() && timings.layers.empty())
        throw FileError(mainFile, emptyRunMessage(log));

    std::optional<OnnxModel> model;
    if (const auto modelFile = run.files.first(Kind::Model))
        model = readOnnxModel(*modelFile, profile.diagnostics, task);
    const JoinSources sources{.timingFile = mainFile,
                              .timingsAreComplete = timingFile.has_value(),
                              .layersAreVerboseBlock = fromVerboseBlock};
    const std::vector<JoinedLayer> rows =
        joinByName(std::move(list.layers), timings.layers, sources, profile.diagnostics);
    Figures figures;
    figures.layers = addLayers(rows, timings, list.bindings, model, profile);
    markDlaSubgraphs(mainFile, !timings.layers.empty(), profile);
    layEndToEnd(figures.layers, col::avg,
                "Average times laid end to end, not a recording. Profiling waits after each layer, so they add up to "
                "more than the latency.",
                profile);
    addAdvice(mainFile, timings, profile);
    if (!list.bindings.empty())
        profile.addFact("Engine", "Bindings", join(list.bindings, ", "));

    profile.costModel.figures = CostModel::Figures::StepAverages;

    figures.hasTimings = !timings.layers.empty();
    if (figures.hasTimings)
        figures.iterations = timings.iterations;
    figures.inferences = readInferencesOf(run, log, profile, task);
    return makeExtension(profile, std::move(figures));
}

} // namespace layerscope::tensorrt
