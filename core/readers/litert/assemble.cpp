#include "core/readers/litert/assemble.h"

#include "core/readers/common/averages.h"
#include "core/readers/common/devices.h"
#include "core/readers/litert/extension.h"
#include "core/readers/litert/innergraphs.h"
#include "core/readers/litert/kerasblocks.h"
#include "core/readers/litert/modelmatch.h"
#include "core/readers/litert/origins.h"
#include "core/support/errors.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

namespace layerscope::litert {
namespace {

using Kind = MainRow::Kind;

constexpr ColumnSpec callsPerRun{"calls_per_run", "Calls per inference", Unit::Count};

std::optional<ModelMatch> matchOf(const InputFile &file, size_t graph, const std::vector<MainRow> &rows,
                                  Diagnostics &diagnostics, const Task &task)
{
    std::optional<ModelGraph> model = readModelGraph(file, graph, diagnostics, task);
    if (!model)
        return std::nullopt;
    if (const MainRow *misfit = firstMisfit(rows, *model)) {
        constexpr size_t longestQuote = 80;
        diagnostics.warn(file.path(),
                         fmt::format("Not used: it is not the model that was profiled, whose operator {} "
                                     "writes “{}”.",
                                     misfit->number, elideMiddle(join(misfit->tensors, ", "), longestQuote)));
        return std::nullopt;
    }
    return ModelMatch(rows, std::move(*model));
}

void takeOriginsFromNames(const std::vector<MainRow> &rows, Profile &profile)
{
    std::vector<Writer> writers;
    writers.reserve(rows.size());
    for (const MainRow &row : rows)
        writers.push_back({.number = row.number, .tensors = row.tensors});
    std::vector<std::vector<OriginId>> origins = addOriginsOf(writers, profile);
    for (const LayerId id : profile.network.layers.ids()) {
        Layer &layer = profile.network.layers[id];
        layer.origins = std::move(origins[id.index()]);
        if (layer.isOpaque)
            layer.originAdvice = "A partition's name gives only its last nodes; the delegate ran many more.";
    }
}

/// A name that is a list of tensors makes no label.
void nameLayersWithoutOrigins(const std::vector<MainRow> &rows, Network &network)
{
    for (const LayerId id : network.layers.ids()) {
        Layer &layer = network.layers[id];
        if (const MainRow &row = rows[id.index()]; layer.origins.empty() && row.kind != Kind::Runtime) {
            // A GPU's inner rows all have one type, and say in their names what they do.
            const bool hasTellingName = row.kind == Kind::Inner && !contains(layer.name, layer.type);
            layer.alias =
                hasTellingName ? std::string(after(layer.name, "/")) : fmt::format("{}:{}", layer.type, row.number);
        }
    }
}

Table figuresOf(const std::vector<MainRow> &rows, Number inferences, const std::optional<ModelMatch> &model)
{
    TableBuilder builder;
    for (size_t i = 0; i < rows.size(); ++i) {
        const OperatorRow &row = rows[i].row;
        builder.addRow().set(col::calls.labelled("Inferences").onRequest().unsummed(), inferences);
        builder.set(callsPerRun, row.timesCalled).set(col::total.onRequest(), row.totalMicros);
        builder.set(col::avg.labelled(col::perInference.label), row.microsPerInference).set(col::percent, {});
        if (row.timesCalled == 1)
            builder.set(col::min, row.leastMicros).set(col::max, row.greatestMicros);
        if (model)
            model->setSizes(i, builder);
    }
    Table figures = builder.finish();
    addShareOf(col::avg, figures);
    return figures;
}

void adviseOnDelegates(const std::vector<MainRow> &rows, const Table &figures, bool hasModel, Profile &profile)
{
    const std::string &file = profile.info.files.front();
    Network &network = profile.network;
    Number unnamedPercent;
    size_t merged = 0;
    bool hasPartitionOfXnnpack = false;
    bool hasRowsOfXnnpack = false;
    for (const LayerId id : network.layers.ids()) {
        const MainRow &row = rows[id.index()];
        const Layer &layer = network.layers[id];
        if (layer.origins.empty())
            accumulate(unnamedPercent, figures.number(col::percent, id.index()));
        merged += row.kind == Kind::Inner && row.row.timesCalled > 1 ? 1 : 0;
        hasPartitionOfXnnpack = hasPartitionOfXnnpack || (layer.isOpaque && contains(layer.type, "XNNPack"));
        hasRowsOfXnnpack = hasRowsOfXnnpack || (row.kind == Kind::Inner && layer.processor == Processor::Cpu);
    }
    if (std::ranges::none_of(rows,
                             [](const MainRow &row) { return row.kind == Kind::Inner || row.kind == Kind::Partition; }))
        return;
    network.originAdvice =
        joinNonEmpty({hasModel ? "" : "The .tflite model beside the profile gives some names under a delegate.",
                      "With --use_xnnpack=false and no delegate, every operator keeps its name."},
                     " ");
    if (unnamedPercent > 50.0)
        profile.diagnostics.note(file,
                                 fmt::format("{} of the time is in layers that name no node of the model. {}",
                                             formatQuantity(unnamedPercent, Unit::Percent), network.originAdvice));
    if (merged > 0)
        profile.diagnostics.note(file, fmt::format("The tool adds up rows of one name across partitions, so {} with "
                                                   "several calls per inference may each be different operators.",
                                                   counted(merged, "layer")));
    if (hasPartitionOfXnnpack && hasRowsOfXnnpack)
        profile.diagnostics.warn(file, "It lists both a partition of XNNPACK and operators inside one. Their time may "
                                       "be in the sum twice.");
}

} // namespace

FormatExtensionPtr assemble(Recording recording, const std::optional<InputFile> &model, Profile &profile,
                            const Task &task)
{
    std::erase_if(recording.graphs, [](const GraphProfile &graph) { return graph.rows.empty(); });
    LAYERSCOPE_ASSERT(!recording.graphs.empty());
    GraphProfile &main = recording.graphs.front();
    const std::vector<MainRow> rows = mainRowsOf(std::move(main.rows));
    for (const MainRow &row : rows)
        profile.network.layers.add(row.toLayer());

    std::optional<ModelMatch> match;
    if (model)
        match = matchOf(*model, main.index.value_or(0), rows, profile.diagnostics, task);
    if (match)
        match->describeLayers(profile);
    else
        takeOriginsFromNames(rows, profile);
    groupByCommonStarts(profile.network);
    nameLayersWithoutOrigins(rows, profile.network);
    markHandOvers(profile.network);
    profile.costModel.figures = CostModel::Figures::StepAverages;
    profile.info.facts = std::move(recording.facts);

    const Table layers = figuresOf(rows, main.inferences, match);
    layEndToEnd(
        layers, col::avg,
        "Average times laid end to end, not a recording. Profiling slows a run, and their sum is not the latency.",
        profile);
    adviseOnDelegates(rows, layers, match.has_value(), profile);
    const Table items = addInnerGraphs(std::span(recording.graphs).subspan(1), main.inferences, profile);
    return makeExtension(profile, {.layers = layers,
                                   .items = items,
                                   .inferences = main.inferences,
                                   .initMicros = recording.initMicros,
                                   .meanMicros = recording.meanMicros});
}

} // namespace layerscope::litert
