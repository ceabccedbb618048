#include "core/analysis/findings/layerset.h"
#include "core/analysis/findings/rules.h"
#include "core/analysis/precision/networkends.h"

#include <fmt/format.h>

#include <set>

namespace layerscope {

namespace {

bool isQuantised(const Layer &layer)
{
    return layer.isQuantisedOperator ||
           containsAny(layer.precision + layer.outputPrecision, {"INT8", "FP8", "INT4", "FP4"});
}

bool isNamedAfterQuantisation(const Layer &layer)
{
    return containsAny(lowerCase(layer.name + layer.type), {"quantiz", "quantis", "fakequant", "fake_quant"});
}

bool runsOnAccelerator(const Layer &layer)
{
    return layer.processor == Processor::Gpu || layer.processor == Processor::OtherAccelerator;
}

std::string_view adviceOnMovers(const Analysis &analysis, const LayerSet &movers)
{
    const Network &network = analysis.profile().network;
    const NetworkEnds ends(network);
    std::set<const Layer *> outer;
    for (const Ref mover : movers.subjects) {
        // Without any product, a layer would count as being at both ends.
        if (ends.isAtInput(mover.layer()) != ends.isAtOutput(mover.layer()))
            outer.insert(&network.layers[mover.layer()]);
    }
    const LayerSet atEnds = layersWhere(analysis, [&](const Layer &layer) { return outer.contains(&layer); });
    if (atEnds.cost > scaled(movers.cost, 0.5))
        return "Most of that is at the network's input or output: feed and read it in the precision and layout that "
               "it runs in.";
    return "Keep neighbouring layers in one precision, layout and device.";
}

} // namespace

Refs subjectsOfGreatest(const Table &table, ColumnId column)
{
    if (table.rowCount == 0)
        return {};
    return table.subjectsOf(table.greatestRow(column));
}

void findFakeQuantisation(const Analysis &analysis, Findings &findings)
{
    const auto &layers = analysis.profile().network.layers;
    const bool knowsPrecision = !std::ranges::all_of(layers, &std::string::empty, &Layer::precision);
    if (!knowsPrecision)
        return;
    // A first layer that only converts an 8-bit image says nothing about the arithmetic.
    if (std::any_of(layers.begin() + (isProduct(layers.front()) ? 0 : 1), layers.end(), isQuantised))
        return;
    const LayerSet set = layersWhere(analysis, isNamedAfterQuantisation);
    if (set.subjects.size() < 2)
        return;
    findings.push_back(
        {.rule = fakeQuantisationRule,
         .title = "Quantisation is only imitated",
         .subject = set.name,
         .cost = set.cost,
         .saving = set.cost,
         .evidence = fmt::format("{} only imitate quantisation, and take {}; no layer runs in INT8 or FP8.",
                                 set.count(), set.shareText()),
         .advice = "Export with real QuantizeLinear and DequantizeLinear nodes, and build with INT8 enabled. As they "
                   "are, these layers only add time.",
         .subjects = set.subjects,
         .leads = true});
}

void findDataMovement(const Analysis &analysis, Findings &findings)
{
    constexpr double leastPercent = 10;
    const LayerSet set = layersWhere(analysis, &Layer::movesData);
    if (set.share < leastPercent)
        return;
    findings.push_back({.rule = dataMovementRule,
                        .title = "Layers that only move data",
                        .subject = set.name,
                        .cost = set.cost,
                        .saving = set.cost,
                        .evidence = fmt::format("{} goes to {} that only reformat, convert or copy data.",
                                                set.shareText(), set.count()),
                        .advice = std::string(adviceOnMovers(analysis, set)),
                        .subjects = set.subjects});
}

void findCpuFallback(const Analysis &analysis, Findings &findings)
{
    constexpr double leastPercent = 10;
    const auto &layers = analysis.profile().network.layers;
    if (std::ranges::none_of(layers, runsOnAccelerator))
        return;
    const LayerSet set = layersWhere(analysis, [](const Layer &layer) {
        return layer.processor == Processor::Cpu && (!layer.inserted || layer.belongsOnAccelerator) &&
               !layer.isBookkeeping;
    });
    // Even a cheap layer matters if the accelerator has to stop for it, and one without a figure may not be cheap.
    const bool matters =
        !set.share || set.share >= leastPercent || std::ranges::any_of(layers, &Layer::handsOverToHost);
    if (set.subjects.empty() || !matters)
        return;
    const std::string_view verb = analysis.isInCycles() && !analysis.countsCycles() ? "will run" : "ran";
    const std::string share = set.share ? fmt::format(" ({})", set.shareText()) : "";
    findings.push_back(
        {.rule = "cpu-fallback",
         .title = "Layers fall back to the CPU",
         .subject = set.name,
         .cost = set.cost,
         .saving = set.cost,
         .evidence =
             fmt::format("{0} {2} on the CPU{1}, while the rest {2} on the accelerator.", set.count(), share, verb),
         .advice = "Each also makes the device wait for copies. Replace them with operators, types or shapes that the "
                   "accelerator supports.",
         .subjects = set.subjects});
}

void findLaunchTimes(const Analysis &analysis, Findings &findings)
{
    const CallTree &calls = analysis.profile().calls;
    if (calls.layers.empty() || !calls.items.empty())
        return;
    const LayerSet set = layersWhere(
        analysis, [](const Layer &layer) { return layer.processor == Processor::Gpu && !layer.waitsForDevice; });
    if (set.subjects.empty())
        return;
    findings.push_back(
        {.rule = launchTimesRule,
         .title = "Only launch times were recorded",
         .subject = set.name,
         .cost = {},
         .evidence = fmt::format(
             "{} ran on a GPU, but no kernel was recorded: their times are only those of launching.", set.count()),
         .advice = joinNonEmpty({"Do not rank by them.", analysis.format().howToFill(tables::deviceItems)}, " "),
         .subjects = set.subjects,
         .leads = true});
}

void findOpaqueLayers(const Analysis &analysis, std::string_view advice, Findings &findings)
{
    constexpr double leastPercent = 10;
    const LayerSet set = layersWhere(analysis, &Layer::isOpaque);
    if (set.share < leastPercent)
        return;
    findings.push_back({.rule = "opaque-layers",
                        .title = "Much of the time is inside opaque layers",
                        .subject = set.name,
                        .cost = set.cost,
                        .evidence = fmt::format(
                            "{} is in {} that the profile does not break down: each is a whole subgraph with one time.",
                            set.shareText(), set.count()),
                        .advice = std::string(advice),
                        .subjects = set.subjects});
}

} // namespace layerscope
