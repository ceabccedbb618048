#include "core/readers/xla/findings.h"

#include "core/analysis/findings/layerset.h"
#include "core/analysis/findings/rules.h"

#include <fmt/format.h>

namespace layerscope::xla {

namespace {

constexpr double leastPercent = 10;

bool isCollectiveOperation(const Layer &layer)
{
    return startsWithAny(
        layer.type, {"all-reduce", "all-gather", "all-to-all", "ragged-all-to-all", "reduce-scatter", "collective-"});
}

void findRecompilation(const Analysis &analysis, const Layers &layers, Findings &findings)
{
    for (const auto &[module, count] : layers.recompiled) {
        const LayerSet set =
            layersWhere(analysis, [later = module + "#"](const Layer &layer) { return layer.name.starts_with(later); });
        if (!set.cost)
            continue; // They ran outside the scope.
        findings.push_back(
            {.rule = "recompilation",
             .title = "A function was compiled again",
             .subject = module,
             .cost = {},
             .evidence = fmt::format("{} ran as {}, as it does when the shapes or types of its arguments change.",
                                     module, counted(count, "program")),
             .advice = "Pad inputs to a few fixed shapes. In JAX, jax_explain_cache_misses says what changed.",
             .subjects = set.subjects});
    }
}

void findCollectives(const Analysis &analysis, Findings &findings)
{
    const LayerSet set = layersWhere(analysis, isCollectiveOperation);
    if (set.share < leastPercent)
        return;
    findings.push_back(
        {.rule = "costly-collectives",
         .title = "Collectives take much of the time",
         .subject = set.name,
         .cost = set.cost,
         .evidence = fmt::format("{} goes to {} that exchange data between devices, waiting included.", set.shareText(),
                                 set.count()),
         .advice = "Look at the sharding of their operands, and give each device more work between them.",
         .subjects = set.subjects});
}

/// Copies have a rule of their own.
void findInsertedWork(const Analysis &analysis, Findings &findings)
{
    const LayerSet set = layersWhere(analysis, [](const Layer &layer) {
        return layer.inserted && !layer.movesData && !isCollectiveOperation(layer);
    });
    if (set.share < leastPercent)
        return;
    findings.push_back(
        {.rule = "compiler-inserted",
         .title = "Much of the time is in work that the compiler added",
         .subject = set.name,
         .cost = set.cost,
         .evidence = fmt::format("{} goes to {} without an origin in your code.", set.shareText(), set.count()),
         .advice = "The graph shows which layers they serve. Look there for changes of layout, type or sharding.",
         .subjects = set.subjects});
}

/// The time of a `copy-done` is the wait for a transfer, which no change of layout would spare.
void adviseOnTransfers(const Analysis &analysis, Findings &findings)
{
    const auto movement = std::ranges::find(findings, dataMovementRule, &Finding::rule);
    const LayerSet waits = layersWhere(analysis, [](const Layer &layer) { return layer.type == "copy-done"; });
    if (movement != findings.end() && waits.cost > scaled(movement->cost, 0.5))
        movement->advice = "Most of that is waiting for asynchronous copies, as between host and device memory: move "
                           "less, or give the device work meanwhile.";
}

} // namespace

void addCompilerFindings(const Analysis &analysis, const Layers &layers, Findings &findings)
{
    findRecompilation(analysis, layers, findings);
    findCollectives(analysis, findings);
    adviseOnTransfers(analysis, findings);
    findInsertedWork(analysis, findings);
}

} // namespace layerscope::xla
