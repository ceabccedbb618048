#include "core/readers/xla/findings.h"

#include "core/analysis/deviceactivity.h"
#include "core/analysis/findings/layerset.h"
#include "core/analysis/findings/rules.h"
#include "core/analysis/statistics.h"
#include "core/analysis/steps.h"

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

/// The host's time in the compiler: within the steps, or without any between the first call and the last.
void findCompilation(const Analysis &analysis, Findings &findings)
{
    const Profile &profile = analysis.profile();
    const Events &events = profile.timeline.events;
    IdVector<StringId, bool> compiles;
    for (const StringId name : profile.strings.ids())
        compiles.push_back(startsWithAny(profile.strings[name], {"backend_compile", "XlaCompile"}));
    Spans spans;
    Refs subjects;
    std::optional<Span> ofWork;
    for (const EventId event : events.ids()) {
        if (isExecution(events.role[event]) && events.role[event] != Role::Call)
            extend(ofWork, events.span(event));
        if (compiles[events.name[event]] && analysis.filter().touches(event)) {
            spans.push_back(events.span(event));
            subjects.emplace_back(profile.id, event);
        }
    }
    Spans judged = timeOfSteps(analysis);
    if (profile.timeline.steps.empty() && ofWork)
        judged = {cut(*ofWork, analysis.scope().range.value_or(*ofWork))};
    const double micros = toMicros(overlapOf(merged(spans), judged));
    const Number share = percentOf(micros, toMicros(lengthOf(judged)));
    if (share < leastPercent)
        return;
    const Ref longest = std::ranges::max(subjects, {}, [&](Ref event) { return events.duration[event.event()]; });
    const std::optional<size_t> step = analysis.filter().steps().stepOf(longest.event());
    findings.push_back({.rule = "compilation",
                        .title = "Compiling takes much of the time",
                        .subject = step ? profile.timeline.steps[*step].name : "The host",
                        .cost = micros,
                        .saving = micros,
                        .evidence = fmt::format("The compiler runs for {}, which is {} of the wall time.",
                                                timeText(micros), percentText(share)),
                        .advice = "Call each function once before recording, and keep its arguments' shapes fixed.",
                        .subjects = subjects,
                        .leads = true});
}

void findMissedWork(const Analysis &analysis, Findings &findings)
{
    const Number missed = percentMissedBySteps(analysis.profile());
    if (!missed)
        return;
    std::erase_if(findings, [](const Finding &finding) { return finding.rule == warmUpRule; });
    findings.push_back({.rule = "work-outside-steps",
                        .title = "The steps miss their work",
                        .subject = "The steps",
                        .cost = {},
                        .evidence = adviceOnMissedWork(missed),
                        .advice = "Until then, do not go by the steps' lengths.",
                        .leads = true});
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

Number percentMissedBySteps(const Profile &profile)
{
    constexpr double most = 50;
    if (profile.timeline.steps.empty())
        return std::nullopt;
    const StepFinder steps(profile);
    Nanos all = 0;
    Nanos outside = 0;
    for (const LayerCall &call : profile.calls.layers) {
        if (profile.timeline.events.start[call.event] < profile.timeline.steps.front().span.start)
            continue;
        addTime(all, call.cost);
        addTime(outside, steps.stepOf(call.event) ? 0 : call.cost);
    }
    const Number percent = percentOf(toMicros(outside), toMicros(all));
    return percent > most ? percent : Number();
}

std::string adviceOnMissedWork(Number percent)
{
    return fmt::format("{} of the work runs between or after the steps. End each step with jax.block_until_ready().",
                       percentText(percent));
}

void addCompilerFindings(const Analysis &analysis, const Layers &layers, Findings &findings)
{
    findMissedWork(analysis, findings);
    findCompilation(analysis, findings);
    findRecompilation(analysis, layers, findings);
    findCollectives(analysis, findings);
    adviseOnTransfers(analysis, findings);
    findInsertedWork(analysis, findings);
}

} // namespace layerscope::xla
