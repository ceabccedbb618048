#include "core/present/runlimit.h"

#include "core/analysis/deviceactivity.h"
#include "core/analysis/families.h"
#include "core/analysis/findings/findings.h"
#include "core/analysis/findings/rules.h"
#include "core/analysis/labels.h"
#include "core/analysis/ranking.h"
#include "core/analysis/work/worksums.h"
#include "core/present/whytext.h"
#include "core/support/containers.h"

#include <array>
#include <fmt/format.h>
#include <map>

namespace layerscope {
namespace {

struct Candidate {
    Number percent;
    Verdict::Statement statement;
};

/// What a rule's time is a share of.
enum class Whole : uint8_t {
    Cost,
    /// The time that passed, since it is spent waiting.
    WallTime,
    /// All layers' time, on the host too.
    LayerTime,
};

/// A rule whose finding says what holds the run back, rather than what to improve.
struct LimitingRule {
    std::string_view rule;
    std::string_view name;
    std::string_view dock;
    Whole whole = Whole::Cost;
};

constexpr std::array<LimitingRule, 13> limitingRules = {{
    {.rule = "compilation", .name = "Compilation", .dock = "timeline", .whole = Whole::WallTime},
    {.rule = "whole-graphs", .name = "Untraced graphs", .dock = "findings"},
    {.rule = "launch-bound", .name = "Launch-bound", .dock = "idle", .whole = Whole::WallTime},
    {.rule = "device-idle", .name = "Host-bound", .dock = "idle", .whole = Whole::WallTime},
    {.rule = "idle-gaps", .name = "Idle gaps", .dock = "idle", .whole = Whole::WallTime},
    {.rule = "sync-stall", .name = "Synchronisation", .dock = "idle", .whole = Whole::WallTime},
    {.rule = "data-loader-stall", .name = "Data loader", .dock = "steps", .whole = Whole::WallTime},
    {.rule = "exposed-communication", .name = "Communication", .dock = "timeline", .whole = Whole::WallTime},
    {.rule = "memory-bound", .name = "Memory-bound", .dock = "roofline"},
    {.rule = "device-copies", .name = "Copies", .dock = "findings"},
    {.rule = "data-movement", .name = "Data movement", .dock = "findings", .whole = Whole::LayerTime},
    {.rule = "cpu-fallback", .name = "CPU fallback", .dock = "findings", .whole = Whole::LayerTime},
    {.rule = "unbalanced-cores", .name = "Uneven cores", .dock = "cores"},
}};

std::string shareOfCost(const Analysis &analysis, Number percent)
{
    const std::string whole = analysis.countsCycles() ? "cycles" : inSentence(analysis.run()->metrics.front().label);
    return fmt::format("{} of {}", formatQuantity(percent, Unit::Percent), whole);
}

/// As the findings take it, so that both give the same share.
Number wallTimeOf(const Analysis &analysis)
{
    if (analysis.profile().timeline.steps.empty())
        return analysis.table(tables::summary).number(col::duration, 0);
    return toMicros(lengthOf(timeOfSteps(analysis)));
}

void addFindings(const Analysis &analysis, std::vector<Candidate> &candidates)
{
    for (const FindingGroup &group : groupsOf(analysis.findings())) {
        const Finding &first = group.findings.front();
        const auto *limit = std::ranges::find(limitingRules, first.rule, &LimitingRule::rule);
        if (limit == limitingRules.end() || first.priority == Priority::Low)
            continue;
        // Uneven layers still do useful work, so only the waiting counts.
        const Number amount = limit->dock == "cores" ? group.saving : group.cost;
        Number ofAll = percentOf(amount, judgedTime(analysis));
        Names share = {shareOfCost(analysis, percentOf(amount, analysis.timeCost()))};
        if (limit->whole == Whole::WallTime) {
            ofAll = percentOf(amount, wallTimeOf(analysis));
            share = {"waiting takes", formatQuantity(ofAll, Unit::Percent) + " of the wall time"};
        } else if (const Column *time = layerTimeColumn(analysis); time && limit->whole == Whole::LayerTime) {
            ofAll = percentOf(amount, analysis.layerCosts().total(time->spec));
            share = {formatQuantity(ofAll, Unit::Percent) + " of all layers' time"};
        }
        candidates.push_back(
            {.percent = ofAll,
             .statement = {
                 .figure = std::string(limit->name), .lines = share, .note = first.evidence, .dock = limit->dock}});
    }
}

void addBounds(const Analysis &analysis, std::vector<Candidate> &candidates)
{
    const WorkSums &work = analysis.work();
    for (const auto &[name, time] :
         {std::pair("Memory-bound", work.memoryBound), {"Compute-bound", work.computeBound}}) {
        candidates.push_back({.percent = percentOf(time, judgedTime(analysis)),
                              .statement = {.figure = name,
                                            .lines = {shareOfCost(analysis, percentOf(time, analysis.timeCost()))},
                                            .note = verdictOnWork(analysis),
                                            .dock = "roofline"}});
    }
}

std::string titleOf(Family family)
{
    const std::string_view name = nameOf(family);
    return upperCase(name.substr(0, 1)) + std::string(name.substr(1));
}

/// A runtime's own word, such as `kgen` or `_MklNativeFusedConv2D`, is the last resort. Empty if there is none.
std::string kindOf(const Network &network, const Layer &layer)
{
    if (layer.isOpaque)
        return "Opaque subgraphs";
    // The name of a copy holds that of the layer which it serves.
    if (layer.movesData && layer.type.empty())
        return titleOf(Family::Copy);
    const std::string_view type = before(layer.type, " + ");
    Family family = familyOfOperator(type);
    if (family == Family::Other)
        family = familyOfKernel(type.empty() || type == "kgen" ? layer.name : type);
    if (family != Family::Other)
        return titleOf(family);
    for (const OriginId origin : layer.origins) {
        if (const Family within = familyOfOperator(network.origins[origin].type); isProduct(within))
            return titleOf(within);
    }
    return type.empty() ? "" : std::string(type) + " layers";
}

/// The time of each kind of layer, kernel family, or operator.
std::map<std::string, Number> timeByKind(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    std::map<std::string, Number> times;
    const Column *layerTime = layerTimeColumn(analysis);
    if (layerTime && !profile.network.layers.empty() && !profile.costModel.layersAreModules()) {
        for (const LayerId id : profile.network.layers.ids()) {
            if (const std::string kind = kindOf(profile.network, profile.network.layers[id]); !kind.empty())
                accumulate(times[kind], layerTime->number(id.index()));
        }
    } else if (analysis.run()->metrics.front().ofItems && !profile.calls.items.empty()) {
        const Families families(profile);
        const Table &items = analysis.table(tables::deviceItems);
        for (size_t row = 0; row < items.rowCount; ++row) {
            if (const Family family = families.of(items.subjectsOf(row).front().name()); family != Family::Other)
                accumulate(times[titleOf(family) + " kernels"], items.number(items.rankedBy, row));
        }
    } else {
        const Table &table = analysis.table(profile.network.layers.empty() ? analysis.mainTable() : tables::operators);
        const std::vector<ColumnId> &own = analysis.run()->metrics.front().own;
        const auto time = std::ranges::find_if(own, [&](ColumnId id) { return table.find(id); });
        for (size_t row = 0; row < table.rowCount && time != own.end(); ++row) {
            // The own time of a step or an annotation is only what no operator in it accounts for.
            if (analysis.format().hasLandmarks() && table.text(col::category, row) != nameOf(Role::Operator))
                continue;
            if (containsIgnoringCase(table.text(col::name, row), "profiler"))
                continue;
            // Without its subgraph, a calculator's name is its kind.
            if (const Refs subjects = table.subjectsOf(row); !subjects.empty())
                accumulate(times[std::string(before(analysis.run()->labels().of(subjects.front()), " ("))],
                           table.number(*time, row));
        }
    }
    return times;
}

Verdict::Statement costliestKind(const Analysis &analysis)
{
    const std::map<std::string, Number> times = timeByKind(analysis);
    const auto greatest = std::ranges::max_element(times, {}, [](const auto &entry) { return entry.second; });
    // Beside a device, layers on the host count too, so together they can hold more than the run's cost.
    Number all;
    for (const auto &[kind, time] : times)
        accumulate(all, time);
    constexpr double beyondRounding = 1.001;
    const bool exceedsCost = all > scaled(analysis.timeCost(), beyondRounding);
    const Number whole = exceedsCost ? all : analysis.timeCost();
    const Number percent = greatest == times.end() ? Number() : percentOf(greatest->second, whole);
    if (!percent)
        return {.figure = "Not known",
                .lines = {"The files do not say", "what the layers do"},
                .note = analysis.profile().network.originAdvice,
                .dock = "layers-chart"};
    const bool hasTypes = std::ranges::count(analysis.categoryColumns(), col::type.id, &ColumnSpec::id) > 0;
    const bool isOfLayers = hasTypes && !analysis.profile().costModel.layersAreModules();
    const std::string share =
        exceedsCost ? formatQuantity(percent, Unit::Percent) + " of all layers' time" : shareOfCost(analysis, percent);
    constexpr double leastToBlame = 5;
    if (percent < leastToBlame)
        return {.figure = "No single cause", .lines = {"No operator has over", share}, .dock = "layers-chart"};
    return {.figure = greatest->first,
            .lines = {share},
            .note = joinNonEmpty(
                {"No one cause stands out, so this is the costliest kind of work.", verdictOnWork(analysis)}, " "),
            .dock = isOfLayers ? "types" : "layers-chart"};
}

} // namespace

Verdict::Statement limitOf(const Analysis &analysis)
{
    if (analysis.timeCost().value_or(0) <= 0)
        return {};
    if (analysis.isInCycles() && !analysis.countsCycles())
        return {.figure = "Not known",
                .lines = {"Nothing ran"},
                .note = "The compiler estimates only some kinds of layer.",
                .dock = "layers-chart"};
    const Findings &findings = analysis.findings();
    if (const auto launches = std::ranges::find(findings, launchTimesRule, &Finding::rule); launches != findings.end())
        return {.figure = "Not known",
                .lines = {"No kernel", "was recorded"},
                .note = launches->evidence,
                .dock = "findings"};
    constexpr double leastPercent = 20;
    constexpr double mostlyIdle = 40;
    std::vector<Candidate> candidates;
    addFindings(analysis, candidates);
    addBounds(analysis, candidates);
    const Candidate &greatest = *std::ranges::max_element(candidates, {}, &Candidate::percent);
    if (greatest.percent >= leastPercent)
        return greatest.statement;
    // Too few launches for a finding, or none recorded. Still, no kernel holds such a run back.
    if (const Number busy = analysis.table(tables::summary).number(col::deviceBusyPercent, 0);
        busy && *busy < mostlyIdle)
        return {.figure = "Idle device",
                .lines = {formatQuantity(100 - *busy, Unit::Percent) + " of the time"},
                .dock = "timeline"};
    return costliestKind(analysis);
}

} // namespace layerscope
