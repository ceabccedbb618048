#include "core/readers/litert/findings.h"

#include "core/analysis/findings/layerset.h"
#include "core/analysis/findings/rules.h"
#include "core/readers/litert/rownames.h"
#include "core/support/containers.h"

#include <fmt/format.h>

namespace layerscope::litert {
namespace {

std::string_view adviceOnPartitions(const Network &network)
{
    if (std::ranges::count(network.layers, "Vx Delegate", &Layer::type) > 0)
        return "For the layers on the NPU, run with VIV_VX_DEBUG_LEVEL=1 CNN_PERF=1 VIV_VX_PROFILE=1, and open that "
               "log.";
    return "A delegate reports a partition as one. To see which of its operators are heavy, profile on the CPU with "
           "--use_xnnpack=false and no delegate.";
}

/// Only a delegate's own operators have a tactic.
bool isDelegated(const Layer &layer)
{
    return layer.isOpaque || !layer.tactic.empty();
}

/// The types of the operators on the CPU that come right before or after an accelerator's work.
Names typesBesideAccelerator(const Network &network)
{
    Names types;
    for (size_t i = 1; i < network.layers.size(); ++i) {
        const Layer &first = network.layers[LayerId(i - 1)];
        const Layer &second = network.layers[LayerId(i)];
        const bool isFirstOnCpu = first.processor == Processor::Cpu;
        const Layer &onCpu = isFirstOnCpu ? first : second;
        if (isFirstOnCpu != (second.processor == Processor::Cpu) && !isDelegated(onCpu) && !onCpu.isBookkeeping)
            appendUnique(types, onCpu.type);
    }
    return types;
}

std::string adviceOnFallback(const Network &network)
{
    const Names types = typesBesideAccelerator(network);
    return joinNonEmpty(
        {"One operator that a delegate lacks can keep all beyond it on the CPU too.",
         types.empty() ? "" : fmt::format("Its work starts or ends at {}: replace that.", joinSome(types, 3)),
         "Or raise --max_delegated_partitions."},
        " ");
}

void findOperatorsOutsideXnnpack(const Analysis &analysis, Findings &findings)
{
    constexpr double leastPercent = 5;
    const auto &layers = analysis.profile().network.layers;
    const auto isOnCpu = [](const Layer &layer) { return layer.processor == Processor::Cpu; };
    if (!std::ranges::all_of(layers, isOnCpu) || std::ranges::none_of(layers, isDelegated))
        return;
    const LayerSet set = layersWhere(analysis, [](const Layer &layer) {
        return !isDelegated(layer) && !layer.isBookkeeping && !runsSubgraphs(layer);
    });
    if (set.share < leastPercent)
        return;
    Names types;
    for (const Ref subject : set.subjects)
        appendUnique(types, layers[subject.layer()].type);
    findings.push_back({.rule = "outside-delegate",
                        .title = "Operators run outside the delegate",
                        .subject = set.name,
                        .cost = set.cost,
                        .evidence = fmt::format("{} goes to {} that the delegate left to LiteRT's own kernels: {}.",
                                                set.shareText(), set.count(), joinSome(types, 3)),
                        .advice = "Replace them with operators or types that the delegate has. Each may also split its "
                                  "work into more partitions.",
                        .subjects = set.subjects});
}

void findCostlyLoops(const Analysis &analysis, Findings &findings)
{
    constexpr double leastPercent = 20;
    const LayerSet set = layersWhere(analysis, runsSubgraphs);
    if (set.share < leastPercent)
        return;
    const Table &items = analysis.table(tables::deviceItems);
    Number inside;
    for (size_t row = 0; row < items.rowCount; ++row) {
        if (items.text(col::name, row).starts_with("subgraph "))
            accumulate(inside, items.number(col::perInference, row));
    }
    std::string evidence = fmt::format("{} is in loops or branches.", set.shareText());
    if (inside && inside <= set.cost)
        evidence += fmt::format(" The operators inside take {} of their {}; the rest is their own overhead and the "
                                "profiler's.",
                                timeText(inside), timeText(set.cost));
    findings.push_back({.rule = "costly-loop",
                        .title = "Much of the time is in a loop",
                        .subject = set.name,
                        .cost = set.cost,
                        .evidence = std::move(evidence),
                        .advice = "The device items list what is inside. Unroll a short loop, or use a layer that "
                                  "converts to one fused operator, as Keras's LSTM does.",
                        .subjects = set.subjects});
}

} // namespace

void addFindings(const Analysis &analysis, Findings &findings)
{
    const Network &network = analysis.profile().network;
    // LiteRT's quantisers are real, as are the dequantisers of a model with FP16 weights.
    std::erase_if(findings, [](const Finding &finding) { return finding.rule == fakeQuantisationRule; });
    if (const auto fallback = std::ranges::find(findings, "cpu-fallback", &Finding::rule); fallback != findings.end())
        fallback->advice = adviceOnFallback(network);
    findOpaqueLayers(analysis, adviceOnPartitions(network), findings);
    findOperatorsOutsideXnnpack(analysis, findings);
    findCostlyLoops(analysis, findings);
}

} // namespace layerscope::litert
