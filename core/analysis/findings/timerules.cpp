#include "core/analysis/blocks/blockcosts.h"
#include "core/analysis/findings/rules.h"
#include "core/table/query.h"

#include <fmt/format.h>

namespace layerscope {

void findDeviceCopies(const Analysis &analysis, Findings &findings)
{
    constexpr double leastPercent = 25;
    constexpr double leastMicros = 1000;
    const Table &items = analysis.table(tables::deviceItems);
    const Table copies =
        items.select(filterRows(items, [&](size_t row) { return items.text(col::kind, row) == nameOf(Role::Memcpy); }));
    const Number micros = copies.total(items.rankedBy);
    const Number share = percentOf(micros, items.total(items.rankedBy));
    if (share < leastPercent || micros < leastMicros)
        return;
    const uint32_t worst = copies.greatestRow(col::total);
    findings.push_back({.rule = "device-copies",
                        .title = "Copies keep the device from computing",
                        .subject = copies.text(col::name, worst),
                        .cost = micros,
                        .saving = micros,
                        .evidence = fmt::format("Copies take {} of the device's time.", percentText(share)),
                        .advice = "Keep tensors on the device, pin host memory, and overlap copies with kernels.",
                        .subjects = copies.subjectsOf(worst)});
}

void findRecompute(const Analysis &analysis, Findings &findings)
{
    constexpr double leastPercent = 10;
    // Only layers show a recomputation.
    if (!analysis.hasPasses() || analysis.profile().network.layers.empty() || analysis.metric().unit != Unit::Micros)
        return;
    const Number micros = analysis.blockCosts().ofPasses[static_cast<size_t>(Pass::Recompute)];
    const Number share = percentOf(micros, analysis.runCost());
    if (share < leastPercent)
        return;
    const Table &blocks = analysis.table(tables::blocks);
    // A block includes those inside it, so the last with all of the greatest figure is the innermost.
    const uint32_t outermost = blocks.greatestRow(col::recompute);
    const uint32_t row = filterRows(blocks, [&](size_t other) {
                             return blocks.number(col::recompute, other) == blocks.number(col::recompute, outermost);
                         }).back();
    findings.push_back(
        {.rule = "costly-recompute",
         .title = "Recomputation costs much",
         .subject = formatValue(blocks.columns.front().shown(row), Unit::Text),
         .cost = micros,
         .saving = micros,
         .evidence = fmt::format("Running checkpointed blocks again in the backward pass takes {} of the {}.",
                                 percentText(share), inSentence(analysis.metric().label)),
         .advice = "If memory allows, checkpoint fewer blocks, or only their cheap operators.",
         .subjects = blocks.subjectsOf(row)});
}

bool isColdRun(const Analysis &analysis)
{
    return analysis.profile().timeline.startsCold && analysis.table(tables::steps).rowCount == 1 &&
           analysis.showsStep(0);
}

void findColdRun(const Analysis &analysis, Findings &findings)
{
    if (!isColdRun(analysis))
        return;
    const Table &steps = analysis.table(tables::steps);
    findings.push_back({.rule = coldRunRule,
                        .title = "Only a cold step was recorded",
                        .subject = steps.text(col::name, 0),
                        .cost = {},
                        .evidence = "This run is cold: its only step is the first after loading, which also allocates "
                                    "memory and chooses or compiles kernels.",
                        .advice = "Later steps may be many times faster, and rank the layers differently. Record more "
                                  "steps, and leave the first out with --skip-steps 1.",
                        .subjects = steps.subjectsOf(0),
                        .leads = true});
}

void findWarmUp(const Analysis &analysis, Findings &findings)
{
    constexpr size_t leastSteps = 3;
    constexpr double leastPercent = 10;
    const Table &steps = analysis.table(tables::steps);
    const Numbers lengths = steps.numbers(col::wall);
    if (lengths.size() < leastSteps || analysis.profile().costModel.lacksCalls())
        return;
    const double first = lengths.front();
    const double usual = median({lengths.begin() + 1, lengths.end()}).value_or(0);
    if (usual <= 0 || first <= 2 * usual || percentOf(first - usual, steps.total(col::wall)) < leastPercent)
        return;
    findings.push_back({.rule = warmUpRule,
                        .title = "The first step is warm-up",
                        .subject = steps.text(col::name, 0),
                        .cost = first - usual,
                        .evidence = fmt::format(
                            "The first step takes {}, against a median of {} for the others, and skews every average.",
                            timeText(first), timeText(usual)),
                        .advice = "Leave it out: choose the steps in the toolbar, or pass --skip-steps 1.",
                        .subjects = steps.subjectsOf(0),
                        .leads = true});
}

} // namespace layerscope
