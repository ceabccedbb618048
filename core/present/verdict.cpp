#include "core/present/verdict.h"

#include "core/analysis/findings/findings.h"
#include "core/analysis/findings/rules.h"
#include "core/analysis/precision/precision.h"
#include "core/analysis/statistics.h"
#include "core/analysis/steps.h"
#include "core/present/advice.h"
#include "core/present/captions.h"
#include "core/present/runlimit.h"
#include "core/support/containers.h"

#include <fmt/format.h>

namespace layerscope {
namespace {

using Statement = Verdict::Statement;

std::string rateText(Number micros)
{
    return formatQuantity(quotient(microsInSecond, micros), Unit::Ratio);
}

Statement speedOfFrames(const Table &summary)
{
    Statement speed{.figure = formatQuantity(summary.number(col::frameRate, 0), Unit::Ratio) + " frames/s",
                    .note = "The rate at which frames left the graph.",
                    .dock = "frames"};
    if (const Number latency = summary.number(col::latencyMedian, 0))
        speed.lines.push_back(formatQuantity(latency, Unit::Micros) + " median latency");
    return speed;
}

Statement speedInCycles(const Analysis &analysis, const Table &summary)
{
    const auto unmeasured =
        static_cast<size_t>(std::ranges::count_if(analysis.profile().network.layers, &Layer::unmeasured));
    Statement speed{.figure = (unmeasured ? "≥ " : "") + formatAmount(analysis.timeCost(), Unit::Cycles),
                    .lines = {"per inference (Device… gives ms)"},
                    .note = "The sum over the layers of each one's busiest core. For time and frames/s, give the clock "
                            "rate under Device.",
                    .dock = "layers-chart"};
    if (const Number rate = summary.number(col::estimatedRate, 0)) {
        speed.lines = {fmt::format("{} {}, {} {} frames/s", unmeasured ? "≥" : "≈",
                                   formatQuantity(summary.number(col::estimatedTime, 0), Unit::Micros),
                                   unmeasured ? "≤" : "≈", formatQuantity(rate, Unit::Ratio))};
        speed.lines.push_back(
            fmt::format("estimated at {} MHz", exactNumber(analysis.scope().device.clockMegahertz.value_or(0))));
    } else if (unmeasured) {
        speed.lines.push_back(counted(unmeasured, "layer") + " not measured");
    }
    return speed;
}

Statement speedInEstimatedCycles(const Analysis &analysis)
{
    const Table &layers = analysis.layerCosts();
    return {
        .figure = "≈ " + formatAmount(analysis.timeCost(), Unit::Cycles),
        .lines = {"the compiler's estimate,",
                  fmt::format("for {} of {}", layers.numbers(col::cycles).size(), counted(layers.rowCount, "layer"))},
        .note = joinNonEmpty(
            {"Nothing ran, and the sum is no measure of the model.", analysis.format().howToFill(tables::steps)}, " "),
        .dock = "layers-chart"};
}

Statement speedOfSummedSteps(const Analysis &analysis)
{
    const Numbers sums = analysis.table(tables::steps).numbers(col::wall);
    const size_t count = sums.size();
    return {.figure = formatQuantity(median(sums), Unit::Micros),
            .lines = {count > 1 ? "per inference, median of " + withThousands(static_cast<int64_t>(count))
                                : "for one inference,",
                      "as the sum of layers"},
            .note = "The latency was not recorded. Timing each layer slows a run.",
            .dock = count > 1 ? "steps" : "layers-chart"};
}

/// A profiler that is stopped just after step() leaves a last step with next to nothing in it.
bool endsInStub(const Numbers &lengths)
{
    constexpr double mostOfUsual = 0.05;
    return lengths.size() > 1 &&
           lengths.back() < scaled(median(Numbers(lengths.begin(), lengths.end() - 1)), mostOfUsual);
}

Statement speedOfSteps(const Analysis &analysis, Number usual, std::string_view noun, std::string_view method = {})
{
    const Table &steps = analysis.table(tables::steps);
    const bool isOfAverages = analysis.profile().costModel.lacksCalls();
    size_t count = steps.rowCount;
    const Number throughput = analysis.table(tables::summary).number(col::throughput, 0);
    std::string note = throughput ? "Wall time. The rate is as recorded, over all requests that ran side by side."
                                  : "Wall time. The rate is its inverse, as if one ran right after another.";
    std::string lead = fmt::format("per {}{}", noun, method);
    if (isOfAverages) {
        note += " It was timed apart from the layers, whose sum differs from it.";
    } else if (Numbers lengths = steps.numbers(col::wall); endsInStub(lengths)) {
        note +=
            fmt::format(" The last step, of only {}, is left out here.", formatQuantity(lengths.back(), Unit::Micros));
        lead += " (stub left out)";
        lengths.pop_back();
        count = lengths.size();
        usual = median(std::move(lengths));
    }
    Statement speed{.figure = formatQuantity(usual, Unit::Micros),
                    .lines = {lead + (count > 1 ? ", median of " + withThousands(static_cast<int64_t>(count)) : "")},
                    .note = note,
                    .dock = steps.rowCount > 1 ? "steps" : "facts"};
    if (isColdRun(analysis))
        speed.lines = {"for one cold step"};
    else if (StepFinder(analysis.profile()).stepsOverlap())
        speed.lines.emplace_back("steps overlap");
    else if (throughput)
        speed.lines.push_back(formatQuantity(throughput, Unit::Ratio) + " frames/s, recorded");
    else
        speed.lines.push_back(fmt::format("{} {}s/s", rateText(usual), noun));
    return speed;
}

Statement speedOf(const Analysis &analysis)
{
    const Table &summary = analysis.table(tables::summary);
    const CostModel &model = analysis.profile().costModel;
    if (summary.number(col::frameRate, 0))
        return speedOfFrames(summary);
    if (analysis.isInCycles() && analysis.timeCost())
        return analysis.countsCycles() ? speedInCycles(analysis, summary) : speedInEstimatedCycles(analysis);
    if (model.callsAreLaidEndToEnd)
        return speedOfSummedSteps(analysis);
    if (const Number latency = summary.number(col::latencyMean, 0))
        return speedOfSteps(analysis, latency, "inference", ", mean");
    if (const Number latency = summary.number(col::latencyMedian, 0))
        return speedOfSteps(analysis, latency, "inference", summary.number(col::throughput, 0) ? ", median" : "");
    // A range cuts steps short, so their median would not be that of a step.
    if (const Number step = summary.number(col::stepMedian, 0); step && !analysis.scope().range)
        return speedOfSteps(analysis, step, "step");
    if (model.lacksCalls() && analysis.timeCost()) {
        const bool isOfOne = model.figures == CostModel::Figures::StepAverages;
        return {.figure = formatQuantity(analysis.timeCost(), Unit::Micros),
                .lines = {isOfOne ? "per inference," : "in the whole run,",
                          fmt::format("as the sum of {}s", analysis.kindOf(analysis.mainTable()).noun)},
                .note =
                    joinNonEmpty({"The latency was not recorded.", analysis.format().howToFill(tables::steps)}, " "),
                .dock = "layers-chart"};
    }
    const Number duration = summary.number(col::duration, 0);
    if (!duration)
        return {.figure = "No timings",
                .lines = {"in these files"},
                .note = whyEmpty(analysis, tables::events),
                .dock = "timeline"};
    return {.figure = formatQuantity(duration, Unit::Micros),
            .lines = analysis.scope().range ? Names{"in the chosen range"}
                                            : Names{"in the whole run,", analysis.profile().timeline.steps.empty()
                                                                             ? "which marks no steps"
                                                                             : "as its steps are not timed"},
            .note = analysis.scope().range ? "" : analysis.format().howToFill(tables::steps),
            .dock = "timeline"};
}

std::string busyText(const Analysis &analysis)
{
    const Table &summary = analysis.table(tables::summary);
    if (!summary.number(col::deviceBusyPercent, 0))
        return {};
    return fmt::format("{}{} busy {}", analysis.format().recordedGpu() ? "GPU" : "Device",
                       summary.number(col::deviceCount, 0) ? "s" : "",
                       formatQuantity(summary.number(col::deviceBusyPercent, 0), Unit::Percent));
}

} // namespace

Verdict verdictOf(const Analysis &analysis)
{
    Verdict verdict{.speed = speedOf(analysis), .limit = {}, .advice = {}};
    if (analysis.depth() == Depth::Quick)
        return verdict;
    verdict.limit = limitOf(analysis);
    if (const std::string busy = busyText(analysis); !busy.empty()) {
        // A wait is a share of the steps, and this one of the whole run, so side by side they would not add up.
        if (verdict.limit.lines.size() == 1)
            verdict.limit.lines.push_back(busy);
        verdict.limit.note = joinNonEmpty({verdict.limit.note, busyNote(analysis)}, " ");
    }

    const Advice advice = adviceOnFindings(analysis);
    verdict.findingCount = advice.groups.size();
    if (advice.groups.empty()) {
        verdict.advice = {.figure = "No findings", .lines = {advice.lead}, .dock = "findings"};
        return verdict;
    }
    const AdviceGroup &first = advice.groups.front();
    const AdviceGroup::Entry &entry = first.entries.front();
    // "It takes half of the time" needs its subject.
    const bool needsName = startsWithAny(entry.detail, {"It ", "This ", "One call "});
    const std::string evidence = needsName ? entry.name + ": " + inSentence(entry.detail) : entry.detail;
    verdict.priority = first.priority;
    verdict.advice = {.figure = first.title,
                      .lines = {evidence, first.remedy},
                      .note = evidence + " " + first.remedy,
                      .dock = "findings",
                      .subjects = entry.subjects};
    return verdict;
}

Fields headlineFiguresOf(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const Table &summary = analysis.table(tables::summary);
    Fields figures;
    const auto addColumn = [&](ColumnId id) {
        if (const Column *column = summary.find(id); column && column->number(0) > 1.0)
            figures.push_back({.name = std::string(column->spec.label),
                               .value = formatQuantity(column->number(0), column->spec.unit)});
    };
    if (analysis.runCost())
        figures.push_back({.name = std::string(analysis.metric().label) + periodOf(analysis),
                           .value = formatQuantity(analysis.runCost(), analysis.metric().unit)});
    const TableKind &main = analysis.kindOf(analysis.mainTable());
    if (const size_t count = analysis.table(main.id).rowCount) {
        const size_t origins = profile.network.origins.size();
        figures.push_back({.name = std::string(main.title) + (origins ? ", from " + counted(origins, "origin") : ""),
                           .value = withThousands(static_cast<int64_t>(count))});
    }
    addColumn(col::deviceBusyPercent);
    if (const std::string precision = precisionUseOf(analysis).main; !precision.empty())
        figures.push_back({.name = "Main precision", .value = precision});
    for (const ColumnSpec &column :
         {col::sumMacs, col::macs, col::peakDeviceBytes, col::weightBytes, col::readBytes, col::writeBytes,
          col::commExposed, col::frameCount, col::stepCount, col::eventCount})
        addColumn(column);
    constexpr size_t mostFigures = 6;
    figures.resize(std::min(figures.size(), mostFigures));
    return figures;
}

} // namespace layerscope
